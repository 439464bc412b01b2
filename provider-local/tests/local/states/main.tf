resource "local_file" "text" {
  filename = "out/text"
  content  = "text\n"
}

resource "local_file" "empty" {
  filename = "empty"
  content  = ""
}

resource "local_file" "binary" {
  filename             = "out/deep/binary"
  content_base64       = "AP8QAA=="
  file_permission      = "644"
  directory_permission = "0750"
}

resource "local_file" "hidden" {
  filename          = "hidden"
  sensitive_content = "not a real secret"
}

resource "local_file" "copy" {
  filename = "copy"
  source   = "from"
}

resource "local_sensitive_file" "key" {
  filename = "key"
  content  = "not a real key"
}
