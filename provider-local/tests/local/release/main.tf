provider "local" {
  detect_drift = true
}

resource "local_file" "imported" {
  filename = "imported"
  content  = "imported"
  lifecycle { ignore_changes = [content] }
}

resource "local_sensitive_file" "sealed" {
  filename   = "sealed"
  content_wo = "sealed"
}

resource "local_file" "drifted" {
  filename = "drifted"
  content  = "drifted"
}

resource "local_file" "spared" {
  filename = "spared"
  content  = "spared"
}

resource "local_directory" "plain" {
  path = "plain"
}
