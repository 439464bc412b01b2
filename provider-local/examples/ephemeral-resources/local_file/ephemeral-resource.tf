ephemeral "local_file" "example" {
  filename = "/run/secrets/token"
}
