resource "gitea_label" "bug" {
  owner      = "acme"
  repository = "site"
  name       = "bug"
  color      = "#ee0701"
}
