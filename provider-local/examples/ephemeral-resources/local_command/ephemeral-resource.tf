ephemeral "local_command" "example" {
  command   = "pass"
  arguments = ["show", "deploy/token"]
}
