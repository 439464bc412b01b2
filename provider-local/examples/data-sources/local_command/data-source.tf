data "local_command" "example" {
  command   = "git"
  arguments = ["rev-parse", "HEAD"]
}

output "commit" {
  value = trimspace(data.local_command.example.stdout)
}
