//! Each resource, exercised from one example.

use crate::workspace;
use tfsdk_rest::json;
use tfsdk_test::{Exercise, unique_name};
use tfsdk_tests::host::Host;

/// Made of nothing secret: each is one byte, repeated.
const KEYS: [&str; 2] = [
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB one",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC two",
];
const IN_REPOSITORY: &str = "${self.owner}/${self.repository}";

/// `adjust` says what the exercise cannot know.
pub(crate) fn exercise(
    type_name: &str,
    around: &str,
    body: &str,
    adjust: impl FnOnce(Exercise<'_>) -> Exercise<'_>,
) {
    let example = format!("{around}\nresource \"{type_name}\" \"it\" {{\n{body}\n}}\n");
    let mut tf = workspace(Host::TERRAFORM);
    adjust(tf.exercise(&format!("{type_name}.it"), &example)).run();
}

pub(crate) fn organization() -> String {
    format!(
        "resource \"gitea_organization\" \"parent\" {{ name = \"{}\" }}\n",
        unique_name("org")
    )
}

pub(crate) fn user(label: &str) -> String {
    let name = unique_name(label);
    format!(
        "resource \"gitea_user\" \"{label}\" {{\nusername = \"{name}\"\nemail = \"{name}@example.com\"\npassword = \"test-only-2\"\n}}\n"
    )
}

/// For something in a repository, whose ID there is `own_id`.
pub(crate) fn exercise_in_repository(
    type_name: &str,
    own_id: &str,
    around: &str,
    body: &str,
    adjust: impl FnOnce(Exercise<'_>) -> Exercise<'_>,
) {
    let repository = "resource \"gitea_repository\" \"parent\" {\nowner = gitea_organization.parent.name\nname = \"parent\"\n}\n";
    let body = format!(
        "owner = gitea_repository.parent.owner\nrepository = gitea_repository.parent.name\n{body}"
    );
    let id = format!("{IN_REPOSITORY}/${{self.{own_id}}}");
    exercise(
        type_name,
        &(organization() + repository + around),
        &body,
        |it| adjust(it.import_id(&id)),
    );
}

#[test]
fn users() {
    let name = unique_name("user");
    let body = format!(
        "username = \"{name}\"\nemail = \"{name}@example.com\"\npassword = \"test-only-2\""
    );
    exercise("gitea_user", "", &body, |it| {
        it.import_id("${self.username}")
    });
}

#[test]
fn organizations() {
    let body = format!("name = \"{}\"", unique_name("org"));
    exercise("gitea_organization", "", &body, |it| {
        it.import_id("${self.name}")
    });
}

#[test]
fn teams() {
    let body = "organization = gitea_organization.parent.name\nname = \"team\"\nunits = { \"repo.code\" = \"read\", \"repo.wiki\" = \"read\" }";
    let other_units = json!({"repo.code": "write", "repo.issues": "read"});
    exercise("gitea_team", &organization(), body, |it| {
        it.values("units", [other_units])
    });
}

#[test]
fn team_members() {
    let team = "resource \"gitea_team\" \"parent\" {\norganization = gitea_organization.parent.name\nname = \"team\"\nunits = { \"repo.code\" = \"read\" }\n}\n";
    let around = organization() + team + &user("one") + &user("two");
    let body = "team_id = gitea_team.parent.id\nusername = gitea_user.one.username";
    exercise("gitea_team_member", &around, body, |it| {
        it.values("username", ["${gitea_user.two.username}"])
    });
}

#[test]
fn repositories() {
    let body = "owner = gitea_organization.parent.name\nname = \"code\"";
    exercise("gitea_repository", &organization(), body, |it| {
        it.import_id("${self.owner}/${self.name}")
    });
}

#[test]
fn collaborators() {
    let body = "username = gitea_user.one.username";
    exercise_in_repository("gitea_collaborator", "username", &user("one"), body, |it| {
        it
    });
}

#[test]
fn branch_protections() {
    exercise_in_repository(
        "gitea_branch_protection",
        "pattern",
        "",
        r#"pattern = "release/*""#,
        |it| it,
    );
}

#[test]
fn deploy_keys() {
    let body = format!("title = \"ci\"\nkey = \"{}\\n\"", KEYS[0]);
    exercise_in_repository("gitea_deploy_key", "id", "", &body, |it| {
        it.values("key", KEYS)
    });
}

#[test]
fn labels() {
    exercise_in_repository(
        "gitea_label",
        "id",
        "",
        "name = \"bug\"\ncolor = \"#FF00AA\"",
        |it| it,
    );
}

#[test]
fn milestones() {
    exercise_in_repository("gitea_milestone", "id", "", r#"title = "one""#, |it| it);
}

#[test]
fn webhooks() {
    let body = "url = \"http://127.0.0.1:1/a\"\nevents = [\"push\", \"issues\"]";
    exercise_in_repository("gitea_webhook", "id", "", body, |it| {
        it.values("url", ["http://127.0.0.1:1/b"])
    });
}

#[test]
fn secrets() {
    exercise_in_repository(
        "gitea_actions_secret",
        "name",
        "",
        "name = \"KEY\"\nvalue = \"hush\"",
        |it| it,
    );
}

#[test]
fn variables() {
    exercise_in_repository(
        "gitea_actions_variable",
        "name",
        "",
        "name = \"STAGE\"\nvalue = \"test\"",
        |it| it,
    );
}
