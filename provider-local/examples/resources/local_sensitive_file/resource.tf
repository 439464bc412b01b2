variable "token" {
  type      = string
  ephemeral = true
}

resource "local_sensitive_file" "example" {
  filename           = "${path.module}/token"
  file_permission    = "0600"
  content_wo         = var.token
  content_wo_version = 1
}
