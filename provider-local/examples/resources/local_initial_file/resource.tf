resource "local_initial_file" "settings" {
  filename = "${path.module}/settings.ini"
  content  = "# Edit this as you like.\n"
}
