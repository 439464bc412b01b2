provider "local" {
  plan_checksums = true
  detect_drift   = true
}
