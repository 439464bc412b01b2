//! What hooks and validators see, identities that change, and what authors are told of a schema.

use crate::{FIXTURE, finish, fixture, late, resource, take_calls};
use std::process::Command;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

fn authoring(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "authoring");
    tf
}

/// The exit code of the `schema` command, and all that it printed.
fn schema_of(release: &str) -> (i32, String) {
    let mut command = Command::new(FIXTURE);
    finish(command.arg("schema").env("FX_RELEASE", release))
}

fn a_validator_sees_defaults(host: Host) {
    let mut tf = authoring(host);
    tf.try_validate(&resource("fx_observed", "pool {}"))
        .assert_success();
    tf.try_validate(&resource("fx_observed", "pool { size = 10 }"))
        .assert_error("The pool is too large");
}

fn an_absent_block_is_not_configured(host: Host) {
    let mut tf = authoring(host);
    tf.try_validate(&resource("fx_observed", ""))
        .assert_warning("configured: false false false");
    tf.try_validate(&resource("fx_observed", "label {}\ngroup {\nlabel {}\n}"))
        .assert_warning("configured: true true true");
}

fn only_a_configured_unknown_hides_its_parent(host: Host) {
    let mut tf = authoring(host);
    let observed = |body| late(r#""a""#) + &resource("fx_observed", body);
    tf.plan(&observed("placement { zone = terraform_data.late.output }"))
        .assert_warning("known: false true");
    tf.plan(&observed("placement {}\ntier = terraform_data.late.output"))
        .assert_warning("known: true false");
}

fn an_update_of_a_fixed_identity_warns(host: Host) {
    let mut tf = authoring(host);
    tf.apply(&resource("fx_fixed", r#"name = "a""#));
    let noted = tf.apply(&resource("fx_fixed", "name = \"a\"\nnote = \"n\""));
    assert_lacks(&noted, "identity changed");
    tf.apply(&resource("fx_fixed", r#"name = "b""#))
        .assert_change("fx_fixed.it", Change::Update)
        .assert_warning("changed `name`");
}

fn a_mutable_identity_is_updated_in_place(host: Host) {
    let mut tf = authoring(host);
    let movable = |name: &str, region: &str| {
        let body = format!("name = {name:?}\nregion = {region:?}");
        resource("fx_movable", &body)
            + r#"resource "terraform_data" "user" { input = fx_movable.it.id }"#
    };
    tf.apply(&movable("a", "north"));
    let renamed = tf.apply(&movable("b", "north"));
    renamed
        .assert_change("fx_movable.it", Change::Update)
        .assert_change("terraform_data.user", Change::None);
    assert_lacks(&renamed, "identity changed");
    assert_lacks(&renamed, "block named");
    tf.plan(&movable("b", "south"))
        .assert_change("fx_movable.it", Change::Replace);
}

fn an_action_takes_an_ephemeral_value(host: Host) {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "authoring-action");
    tf.env("TF_VAR_password", "hunter2-hunter2");
    let hcl = r#"
        variable "password" {
          type      = string
          ephemeral = true
        }
        action "fx_login" "it" {
          config { password = var.password }
        }"#;
    let invoke = "-invoke=action.fx_login.it";
    let invoked = tf
        .configure(hcl)
        .run(&["apply", "-json", "-auto-approve", invoke]);
    invoked.assert_success();
    assert_eq!(take_calls(&tf), ["hunter2-hunter2"]);
    assert_contains(&invoked, "logging in with");
    assert_lacks(&invoked, "hunter2");
}

#[test]
fn the_author_is_warned_of_blocks_that_terraform_keeps() {
    let (code, said) = schema_of("authoring");
    assert_eq!(code, 0, "{said}");
    assert_contains(&said, "warning: Movable::locals: Terraform takes a block");
    assert_contains(&said, "warning: Movable::escape: Terraform takes a block");
    assert_contains(&said, "warning: Nested::dynamic: Terraform takes a block");
    assert_eq!(said.matches("Terraform takes a block").count(), 3);
}

#[test]
fn a_recursive_newtype_is_refused_by_name() {
    let (code, said) = schema_of("authoring-flawed");
    assert_eq!(code, 1, "{said}");
    assert_contains(&said, "Flawed::nest: ");
    assert_contains(&said, "Nest` contains itself");
}

#[test]
fn a_computed_block_is_told_to_be_an_attribute() {
    let (_, said) = schema_of("authoring-computed-block");
    assert_contains(&said, "remove `block`");
    assert_lacks(&said, "mark its fields");
}

/// The README's provider.
#[expect(dead_code, reason = "its `main` is not called here")]
mod notes {
    include!("../../minimal/src/bin/notes.rs");

    #[test]
    fn deleting_a_note_that_is_gone_succeeds() {
        let folder = tempfile::tempdir().unwrap();
        let note = Note {
            path: folder.path().join("note"),
            text: "text".into(),
        };
        let cx = tfsdk_test::TestContext::<Notes>::new(());
        fs::write(&note.path, &note.text).unwrap();
        for _ in 0..2 {
            tfsdk_test::block_on(note.delete(&cx)).unwrap();
            assert!(!note.path.exists());
        }
    }
}

run_under!(both_clis:
    a_validator_sees_defaults,
    an_absent_block_is_not_configured,
    only_a_configured_unknown_hides_its_parent,
    an_update_of_a_fixed_identity_warns,
    a_mutable_identity_is_updated_in_place,
);
run_under!(terraform_only("OpenTofu 1.11 has no actions"): an_action_takes_an_ephemeral_value);
