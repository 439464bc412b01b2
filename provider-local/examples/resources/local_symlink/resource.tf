resource "local_symlink" "current" {
  path   = "${path.module}/releases/current"
  target = "1.4.0"
}
