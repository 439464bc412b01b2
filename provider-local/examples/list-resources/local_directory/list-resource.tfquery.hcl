list "local_directory" "example" {
  provider = local

  config {
    path = "projects"
  }
}
