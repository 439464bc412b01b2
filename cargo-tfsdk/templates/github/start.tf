# The release workflow has Terraform start each binary here, on the system that it was built for.
terraform {
  required_providers {
    __NAME__ = { source = "__SOURCE__" }
  }
}
