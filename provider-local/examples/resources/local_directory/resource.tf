resource "local_directory" "example" {
  path       = "${path.module}/shared"
  permission = "2770"
}
