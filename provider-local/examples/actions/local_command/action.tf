action "local_command" "reload" {
  config {
    command   = "nginx"
    arguments = ["-s", "reload"]
  }
}

resource "local_file" "site" {
  filename = "site.conf"
  content  = "server { listen 8080; }\n"

  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.reload]
    }
  }
}
