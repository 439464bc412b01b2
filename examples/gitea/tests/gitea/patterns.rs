//! The resources that are unlike the usual object at a path, and the types beside resources.

use crate::exercises::{exercise, exercise_in_repository, organization, user};
use crate::workspace;
use tfsdk_rest::json;
use tfsdk_test::unique_name;
use tfsdk_tests::host::Host;

/// Made of nothing secret: each is one byte, repeated.
const SSH_KEYS: [&str; 2] = [
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMD one",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQE two",
];
const IN_PARENT: &str =
    "owner = gitea_repository.parent.owner\nrepository = gitea_repository.parent.name";
const AFTER_WORKFLOW: &str = "depends_on = [gitea_file.workflow]";

fn block(type_and_label: &str, body: &str) -> String {
    let (type_name, label) = type_and_label.split_once('.').unwrap();
    format!("resource \"{type_name}\" \"{label}\" {{\n{body}\n}}\n")
}

fn repository() -> String {
    organization()
        + &block(
            "gitea_repository.parent",
            "owner = gitea_organization.parent.name\nname = \"parent\"",
        )
}

/// It also gives the repository its first commit.
fn workflow() -> String {
    let text = r"on: workflow_dispatch\njobs: {a: {runs-on: none, steps: [{run: 'true'}]}}\n";
    block(
        "gitea_file.workflow",
        &format!(
            "{IN_PARENT}\npath = \".gitea/workflows/a.yml\"\ncontent_base64 = base64encode(\"{text}\")"
        ),
    )
}

fn issue() -> String {
    block("gitea_issue.parent", &format!("{IN_PARENT}\ntitle = \"a\""))
}

#[test]
fn files() {
    let body = format!("path = \"docs/a b.md\"\ncontent_base64 = \"b25l\"\n{AFTER_WORKFLOW}");
    exercise_in_repository("gitea_file", "path", &workflow(), &body, |it| {
        it.values("content_base64", ["dHdv"])
    });
}

#[test]
fn branches() {
    let body = format!("name = \"release/1\"\n{AFTER_WORKFLOW}");
    exercise_in_repository("gitea_branch", "name", &workflow(), &body, |it| {
        it.values("start", ["main", "refs/heads/main"])
    });
}

#[test]
fn git_hooks() {
    exercise_in_repository(
        "gitea_git_hook",
        "name",
        "",
        "name = \"update\"\ncontent = \"true\"",
        |it| it,
    );
}

#[test]
fn disabled_workflows() {
    let body = format!("workflow = \"a.yml\"\n{AFTER_WORKFLOW}");
    exercise_in_repository(
        "gitea_disabled_workflow",
        "workflow",
        &workflow(),
        &body,
        |it| it.skip("workflow"),
    );
}

#[test]
fn forks() {
    let other = block(
        "gitea_organization.other",
        &format!("name = \"{}\"", unique_name("other")),
    );
    let body = format!(
        "source_owner = gitea_repository.parent.owner\nsource_name = gitea_repository.parent.name\norganization = gitea_organization.other.name\nname = \"copy\"\n{AFTER_WORKFLOW}"
    );
    exercise(
        "gitea_fork",
        &(repository() + &workflow() + &other),
        &body,
        |it| it.import_id("${self.organization}/${self.name}"),
    );
}

#[test]
fn issues() {
    exercise_in_repository("gitea_issue", "number", "", "title = \"one\"", |it| it);
}

#[test]
fn comments() {
    exercise_in_repository(
        "gitea_issue_comment",
        "id",
        &issue(),
        "issue = gitea_issue.parent.number\nbody = \"one\"",
        |it| it,
    );
}

fn attachments(type_name: &str, parent: &str, around: &str, value: &str) {
    let body = format!("{parent} = {value}\nname = \"a.txt\"\ncontent_base64 = \"b25l\"");
    exercise_in_repository(
        type_name,
        &format!("{parent}}}/${{self.id"),
        around,
        &body,
        |it| {
            it.values("name", ["b \"c\".txt"])
                .values("content_base64", ["dHdv"])
        },
    );
}

#[test]
fn attachments_of_issues() {
    attachments(
        "gitea_issue_attachment",
        "issue",
        &issue(),
        "gitea_issue.parent.number",
    );
}

#[test]
fn attachments_of_comments() {
    let comment = block(
        "gitea_issue_comment.parent",
        &format!("{IN_PARENT}\nissue = gitea_issue.parent.number\nbody = \"a\""),
    );
    attachments(
        "gitea_comment_attachment",
        "comment_id",
        &(issue() + &comment),
        "gitea_issue_comment.parent.id",
    );
}

#[test]
fn all_members_of_a_team() {
    let team = block(
        "gitea_team.parent",
        "organization = gitea_organization.parent.name\nname = \"team\"\nunits = { \"repo.code\" = \"read\" }",
    );
    let around = organization() + &team + &user("one") + &user("two");
    let body = "team_id = gitea_team.parent.id\nmembers = [gitea_user.one.username]\ndepends_on = [gitea_user.one, gitea_user.two]";
    exercise("gitea_team_members", &around, body, |it| {
        it.import_id("${self.team_id}")
            .values("members", [json!(["${gitea_user.two.username}"])])
            .outlives_delete()
    });
}

#[test]
fn public_keys() {
    let body = format!(
        "username = gitea_user.one.username\ntitle = \"a\"\nkey = \"{}\\n\"",
        SSH_KEYS[0]
    );
    exercise("gitea_public_key", &user("one"), &body, |it| {
        it.import_id("${self.username}/${self.id}")
            .values("key", SSH_KEYS)
    });
}

#[test]
fn gpg_keys() {
    let body = format!(
        "armored_public_key = {}",
        json!(include_str!("key-one.asc"))
    );
    exercise("gitea_gpg_key", "", &body, |it| {
        it.values("armored_public_key", [include_str!("key-two.asc")])
    });
}

#[test]
fn tokens() {
    let token = block(
        "gitea_token.it",
        "username = gitea_user.one.username\nname = \"ci\"\nscopes = [\"read:user\"]",
    );
    let mut tf = workspace(Host::TERRAFORM);
    tf.env("GITEA_USERNAME", "root1")
        .env("GITEA_PASSWORD", "test-only-1");
    let exercise = tf.exercise("gitea_token.it", &(user("one") + &token));
    exercise
        .import_id("${self.username}/${self.id}")
        .skip_import("token")
        .values("scopes", [json!(["write:issue"])])
        .run();
}

#[test]
fn applications() {
    let body = "name = \"app\"\nredirect_uris = [\"http://127.0.0.1:1/a\"]";
    exercise("gitea_oauth2_application", "", body, |it| {
        it.skip_import("client_secret")
    });
}

#[test]
fn secrets_and_variables_of_organizations() {
    for type_name in ["gitea_organization_secret", "gitea_organization_variable"] {
        let body =
            "organization = gitea_organization.parent.name\nname = \"KEY\"\nvalue = \"hush\"";
        exercise(type_name, &organization(), body, |it| {
            it.import_id("${self.organization}/${self.name}")
        });
    }
}

#[test]
fn secrets_and_variables_of_the_user() {
    let body = "name = \"KEY\"\nvalue = \"hush\"";
    exercise("gitea_user_variable", "", body, |it| {
        it.import_id("${self.name}")
    });
    // Nothing can show that it is gone.
    exercise("gitea_user_secret", "", body, |it| {
        it.import_id("${self.name}").outlives_delete()
    });
}

#[test]
fn data_sources_find_one_label_or_all() {
    let labels = block(
        "gitea_label.it",
        &format!(
            "count = 3\n{IN_PARENT}\nname = count.index == 0 ? \"bug\" : \"twice\"\ncolor = \"00aab${{count.index}}\""
        ),
    );
    let made = repository() + &labels;
    let data = |type_name: &str, filter: &str| {
        format!("data \"{type_name}\" \"it\" {{\n{IN_PARENT}\n{filter}\n}}\n")
    };
    let mut tf = workspace(Host::TERRAFORM);
    tf.apply(&made);
    let outputs = "data \"gitea_version\" \"it\" {}\noutput \"all\" { value = \"${data.gitea_label.it.color} ${length(data.gitea_labels.it.items)} ${data.gitea_version.it.version}\" }";
    tf.apply(
        &[
            &*made,
            &data("gitea_label", "name = \"bug\""),
            &data("gitea_labels", "name = \"twice\""),
            outputs,
        ]
        .concat(),
    )
    .assert_output("all", format!("00aab0 2 {}", tfsdk_tests::gitea::VERSION));
    for (name, error) in [
        ("twice", "Several objects match"),
        ("none", "no such gitea_label"),
    ] {
        tf.try_plan(&(made.clone() + &data("gitea_label", &format!("name = \"{name}\""))))
            .assert_error(error);
    }
    tf.apply(&made);
    tf.destroy();
}

#[test]
fn an_action_and_an_ephemeral_resource_are_one_request_each() {
    let types = format!(
        r#"
action "gitea_dispatch" "it" {{
  config {{
    {IN_PARENT}
    workflow = var.workflow
    branch   = "main"
  }}
}}
ephemeral "gitea_runner_token" "it" {{
  organization = gitea_organization.parent.name
  lifecycle {{
    postcondition {{
      condition     = length(self.token) == 40
      error_message = "That is no token."
    }}
  }}
}}
resource "terraform_data" "trigger" {{
  input = var.workflow
  {AFTER_WORKFLOW}
  lifecycle {{
    action_trigger {{
      events  = [after_create, after_update]
      actions = [action.gitea_dispatch.it]
    }}
  }}
}}
"#
    );
    let repository = repository();
    let hcl = repository.clone() + &workflow() + &types;
    let with =
        |workflow: &str| format!("{hcl}variable \"workflow\" {{ default = \"{workflow}\" }}");
    let mut tf = workspace(Host::TERRAFORM);
    // An ephemeral resource is opened in the plan too.
    tf.apply(&repository);
    tf.apply(&with("a.yml"));
    tf.try_apply(&with("none.yml"))
        .assert_error("/none.yml/dispatches answered");
    tf.apply(&repository);
    tf.destroy();
}
