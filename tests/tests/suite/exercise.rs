//! `exercise`, on a sound resource and on planted mistakes.

use crate::fixture;
use std::fs;
use tfsdk_test::{Report, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, run_under};

const ITEM: &str = "fx_item.it";
const EXAMPLE: &str = r#"
    resource "terraform_data" "zone" { input = "north" }

    resource "fx_item" "it" {
      name = "first" # kept as written
      zone = terraform_data.zone.output
    }
"#;
const ARGUMENTS: [&str; 10] = [
    "name", "zone", "size", "note", "code", "enabled", "hosts", "tags", "rule", "owner",
];

fn workspace(host: Host, mistakes: &str) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "planted").env("FX_MISTAKES", mistakes);
    tf
}

fn items_left(tf: &Workspace) -> usize {
    let files = fs::read_dir(tf.path(""))
        .unwrap()
        .map(|it| it.unwrap().path());
    files
        .filter(|it| it.extension().is_some_and(|it| it == "item"))
        .count()
}

/// Exercises only these arguments, to keep the runs few.
fn exercise(mistakes: &str, arguments: &[&str]) -> Report {
    let mut tf = workspace(Host::TERRAFORM, mistakes);
    let mut exercise = tf.exercise(ITEM, EXAMPLE).import_id("${self.name}");
    for other in ARGUMENTS.iter().filter(|it| !arguments.contains(it)) {
        exercise = exercise.skip(other);
    }
    let report = exercise.try_run();
    assert_eq!(
        items_left(&tf),
        usize::from(mistakes.contains("delete-does-nothing")),
        "{report}"
    );
    report
}

/// Each failure is its step, argument and handler, and a part of its remedy.
#[track_caller]
fn assert_failures(report: &Report, expected: &[[&str; 4]]) {
    assert_eq!(report.failures.len(), expected.len(), "{report}");
    for (failure, [step, argument, handler, remedy]) in report.failures.iter().zip(expected) {
        let found = [
            &*failure.step,
            failure.argument.as_deref().unwrap_or_default(),
            failure.handler,
        ];
        assert_eq!(found, [*step, argument, handler], "{report}");
        assert!(failure.remedy.contains(remedy), "{report}");
    }
}

fn a_sound_resource_passes_and_every_argument_is_tried(host: Host) {
    let mut tf = workspace(host, "");
    let report = tf
        .exercise(ITEM, EXAMPLE)
        .import_id("${self.name}")
        .values("zone", ["south"])
        .run();
    let tried = report.tried.join("\n");
    let nested = ["rule.port", "rule.protocol"];
    for optional in ARGUMENTS[2..].iter().chain(&nested) {
        for verb in ["set", "change", "remove"] {
            assert_contains(&tried, &format!("{verb} `{optional}`"));
        }
    }
    for step in [
        "change `name`",
        "change `zone`",
        "change `rule.label`",
        "generated configuration",
        "second delete",
    ] {
        assert_contains(&tried, step);
    }
    let lacks_identity =
        (host == Host::TOFU).then_some("import by identity: this CLI has no resource identity");
    assert_eq!(report.skipped, Vec::from_iter(lacks_identity));
    assert_eq!(items_left(&tf), 0);
}

#[test]
fn mistakes_in_update_are_all_reported() {
    let mistakes = "update-skips cannot-clear update-only-adds update-skips-nested update-fails";
    let report = exercise(mistakes, &["enabled", "note", "tags", "rule", "owner"]);
    assert_failures(
        &report,
        &[
            ["set `enabled`", "enabled", "update", "Send it in `update`"],
            ["change `tags`", "tags", "update", "remove the old ones"],
            [
                "change `rule.port`",
                "rule.port",
                "update",
                "Send it in `update`",
            ],
            ["set `owner`", "owner", "update", "mark the field `replace`"],
            ["remove `note`", "note", "update", "Clear it in `update`"],
        ],
    );
}

#[test]
fn the_printed_hcl_reproduces_the_failure() {
    let report = exercise("update-erases", &["note", "owner"]);
    assert_failures(
        &report,
        &[["set `owner`", "note", "update", "send every field"]],
    );
    let failure = &report.failures[0];
    assert_contains(&failure.problem, r#"`note` is null, not "note"#);
    let (first, resource) = failure.hcl.split_once("# Then").unwrap();
    let surroundings = first.split("resource \"fx_item\"").next().unwrap();
    let second = format!("{surroundings}#{resource}");
    let mut tf = workspace(Host::TERRAFORM, "update-erases");
    tf.apply(first);
    tf.try_apply(&second).assert_success();
    tf.plan(&second).assert_drift(ITEM);
}

#[test]
fn what_the_api_does_to_values_is_reported() {
    let report = exercise(
        "api-rewrites api-sorts create-ignores second-delete-fails",
        &["code", "hosts", "owner"],
    );
    assert_failures(
        &report,
        &[
            ["set `code`", "code", "read", "`equal`"],
            ["set `hosts`", "hosts", "read", "`unordered`"],
            ["second delete", "", "delete", "Succeed when"],
            [
                "create with every argument set",
                "owner",
                "create",
                "Send it in `create`",
            ],
        ],
    );
}

#[test]
fn mistakes_in_reading_and_importing_are_reported() {
    let mistakes = "import-misses identity-finds-nothing config-is-wrong read-fails-when-gone";
    assert_failures(
        &exercise(mistakes, &["enabled"]),
        &[
            ["import by ID", "enabled", "import or read", "Fill it in"],
            [
                "import by identity",
                "",
                "import_by_identity",
                "whole object",
            ],
            [
                "generated configuration",
                "size",
                "import or complete_config",
                "need no change",
            ],
            [
                "plan after a delete behind Terraform's back",
                "",
                "read",
                "Return `Ok(None)`",
            ],
        ],
    );
    assert_failures(
        &exercise("read-repeats-state read-is-blind", &["note"]),
        &[
            [
                "refresh of outdated state",
                "note",
                "read",
                "drift would never show",
            ],
            [
                "plan after a delete behind Terraform's back",
                "",
                "read",
                "still returns it",
            ],
        ],
    );
}

#[test]
fn mistakes_in_planning_and_deleting_are_reported() {
    assert_failures(
        &exercise("hook-replaces", &["size"]),
        &[["set `size`", "size", "plan", "`planned_by_hook`"]],
    );
    assert_failures(
        &exercise("hook-never-settles delete-does-nothing", &[]),
        &[
            ["create", "", "plan", "must plan no change"],
            [
                "plan after a delete behind Terraform's back",
                "",
                "delete or read",
                "must remove the object",
            ],
        ],
    );
    assert_failures(
        &exercise("stale-computed", &["size"]),
        &[["set `size`", "summary", "create or update", "drop `stable`"]],
    );
}

#[test]
fn a_reference_is_left_alone_and_a_wrong_id_is_explained() {
    let mut tf = workspace(Host::TERRAFORM, "");
    let others = ARGUMENTS.iter().filter(|it| **it != "zone");
    let report = others
        .fold(tf.exercise(ITEM, EXAMPLE), |exercise, it| exercise.skip(it))
        .try_run();
    assert_contains(
        &report,
        "skipped  change `zone`: it refers to another object",
    );
    assert_failures(&report, &[["import by ID", "", "import", "`import_id`"]]);
}

#[test]
#[should_panic(expected = "fx_item has no `nots`; it has name, zone")]
fn a_misspelt_argument_is_refused() {
    workspace(Host::TERRAFORM, "")
        .exercise(ITEM, EXAMPLE)
        .skip("nots")
        .run();
}

run_under!(both_clis: a_sound_resource_passes_and_every_argument_is_tried);

#[test]
fn each_apply_refreshes_a_resource_that_has_private_state() {
    let mut tf = workspace(Host::TERRAFORM, "");
    let exercise = tf.exercise("fx_guarded.it", r#"resource "fx_guarded" "it" {}"#);
    let report = exercise.outlives_delete().run();
    assert_contains(report.tried.join("\n"), "remove `note`");
}

#[test]
fn a_type_that_only_another_file_names_is_served() {
    let mut tf = workspace(Host::TERRAFORM, "");
    tf.write(
        "other.tf",
        "resource \"fx_item\" \"other\" {\nname = \"a\"\nzone = \"north\"\n}",
    );
    let exercise = tf.exercise("fx_guarded.it", r#"resource "fx_guarded" "it" {}"#);
    assert!(exercise.outlives_delete().try_run().failures.is_empty());
}
