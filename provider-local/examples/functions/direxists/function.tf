output "has_overrides" {
  value = provider::local::direxists("${path.module}/overrides")
}
