data "local_file" "example" {
  filename = "${path.module}/VERSION"
}

output "release" {
  value = trimspace(data.local_file.example.content)
}
