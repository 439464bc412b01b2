resource "local_file" "example" {
  filename        = "${path.module}/out/settings.json"
  content         = jsonencode({ port = 8080 })
  file_permission = "0644"
}
