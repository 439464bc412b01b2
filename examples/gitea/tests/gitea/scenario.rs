//! What an administrator would do, from start to end.

use crate::workspace;
use tfsdk_test::{Change, unique_name};
use tfsdk_tests::gitea::Gitea;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::run_under;

/// More than a page.
const LABELS: usize = 60;

fn project(name: &str, description: &str) -> String {
    format!(
        r#"
        resource "gitea_organization" "it" {{ name = "{name}" }}
        resource "gitea_user" "it" {{
          username = "{name}-u"
          email    = "{name}@example.com"
          password = "test-only-2"
        }}
        resource "gitea_team" "it" {{
          organization = gitea_organization.it.name
          name         = "developers"
          units        = {{ "repo.code" = "write" }}
        }}
        resource "gitea_team_member" "it" {{
          team_id  = gitea_team.it.id
          username = gitea_user.it.username
        }}
        resource "gitea_repository" "it" {{
          owner       = gitea_organization.it.name
          name        = "site"
          description = {description}
          has_wiki    = false
        }}
        resource "gitea_branch_protection" "it" {{
          for_each   = toset(["release/*", "a/../b", "100%?"])
          owner      = gitea_repository.it.owner
          repository = gitea_repository.it.name
          pattern    = each.key
        }}
        resource "gitea_label" "it" {{
          count      = {LABELS}
          owner      = gitea_repository.it.owner
          repository = gitea_repository.it.name
          name       = "label ${{count.index}}"
          color      = "00AABB"
        }}
        data "gitea_team" "it" {{ id = gitea_team.it.id }}
        output "team" {{ value = "${{data.gitea_team.it.organization}}/${{data.gitea_team.it.name}}" }}
        "#
    )
}

fn a_project_from_start_to_end(host: Host) {
    let name = unique_name("");
    let mut tf = workspace(host);
    tf.apply(&project(&name, r#""The site""#))
        .assert_output("team", format!("{name}/developers"));
    let hcl = project(&name, "null");
    tf.try_apply(&hcl)
        .assert_success()
        .assert_change("gitea_repository.it", Change::Update);

    tf.env("TF_LOG_PROVIDER", "debug").env("TF_LOG_PATH", "log");
    tf.plan(&hcl).assert_no_changes();
    let log = read(&tf, "log");
    assert_eq!(
        log.lines()
            .filter(|it| it.contains("HTTP request") && it.contains("/labels"))
            .count(),
        4 + 2,
        "four labels by themselves, and two pages"
    );
    tf.env("TF_LOG_PROVIDER", "off");

    if host.name == "terraform" {
        let list = format!(
            "list \"gitea_label\" \"all\" {{\nprovider = gitea\nconfig {{\nowner = \"{name}\"\nrepository = \"site\"\n}}\n}}"
        );
        assert_eq!(tf.query(&list).listed().len(), LABELS);
    }

    let url = &Gitea::shared().url;
    tf.env("GITEA_URL", format!("{url}/api/v1"))
        .try_plan(&hcl)
        .assert_error("not taken to be gone");
    tf.env("GITEA_URL", url).destroy();
}

#[test]
fn a_refusal_points_at_its_argument() {
    let hcl = format!(
        "resource \"gitea_organization\" \"it\" {{\nname = \"{}\"\nwebsite = \"nowhere\"\n}}",
        unique_name("")
    );
    workspace(Host::TERRAFORM)
        .try_apply(&hcl)
        .assert_error_at("422 Unprocessable Entity: [Website]: Url", "website");
}

run_under!(both_clis: a_project_from_start_to_end);
