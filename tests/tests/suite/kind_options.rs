//! `never_updated`, and `timeouts` for some operations and for data sources.

use crate::{by_hand, finish, fixture, resource, take_calls};
use serde_json::{Value, json};
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, run_under};

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "kind-options");
    tf
}

fn snapshots(bodies: [&str; 6]) -> String {
    let named = |(index, body): (usize, &str)| {
        resource("fx_snapshot", body).replace("\"it\"", &format!("\"s{index}\""))
    };
    bodies.into_iter().enumerate().map(named).collect()
}

fn every_argument_replaces_what_is_never_updated(host: Host) {
    let mut tf = workspace(host);
    let before = tf.apply(&snapshots(["name = \"a\"\ndisk { size = 1 }"; 6]));
    let edited = snapshots([
        "name = \"b\"\ndisk { size = 1 }",
        "name = \"a\"\ndisk { size = 2 }",
        "name = \"a\"\ndisk { size = 1 }\nregion = \"south\"",
        "name = \"a\"\ndisk { size = 1 }\ntimeouts { delete = \"1m\" }",
        "name = \"a\"\ndisk { size = 1 }\ntags = []",
        "name = \"a\"\ndisk { size = 1 }\npassword = \"another\"",
    ]);
    let id = before.value("fx_snapshot.s4", "id");
    tf.plan(&edited).assert_value("fx_snapshot.s4", "id", id);
    tf.apply(&edited)
        .assert_change("fx_snapshot.s0", Change::Replace)
        .assert_change("fx_snapshot.s1", Change::Replace)
        .assert_change("fx_snapshot.s2", Change::Replace)
        .assert_change("fx_snapshot.s3", Change::Update)
        .assert_change("fx_snapshot.s4", Change::Update)
        .assert_change("fx_snapshot.s5", Change::None);
}

fn each_operation_gets_its_own_limit(host: Host) {
    let mut tf = workspace(host);
    let hcl = r#"
        resource "fx_snapshot" "it" {
          name = "a"
          timeouts { create = "2m" }
        }
        resource "fx_forgetful" "plain" { name = "a" }
        resource "fx_forgetful" "patient" {
          name = "b"
          timeouts { default = "9m" }
        }
        data "fx_report" "plain" { is_ready = true }
        data "fx_report" "patient" {
          is_ready = true
          timeouts { read = "1h" }
        }
        output "limit" { value = data.fx_report.patient.timeouts.read }"#;
    tf.apply(hcl).assert_output("limit", "1h");
    let mut calls = take_calls(&tf);
    calls.sort();
    calls.dedup();
    let expected = [
        "create Some(2.0)",
        "create Some(3.0)",
        "lookup Some(5.0)",
        "lookup Some(60.0)",
        "read None",
        "read Some(7.0)",
        "read Some(9.0)",
    ];
    assert_eq!(calls, expected);
    tf.try_plan("data \"fx_report\" \"it\" {\ntimeouts { read = \"50ms\" }\n}")
        .assert_error("did not finish within 50ms");
}

run_under!(both_clis: every_argument_replaces_what_is_never_updated, each_operation_gets_its_own_limit);

#[test]
fn the_block_has_only_the_chosen_arguments() {
    let tf = fixture(Host::TERRAFORM);
    let printed = by_hand(&tf, &["schema"])
        .env("FX_RELEASE", "kind-options")
        .output();
    let schema: Value = serde_json::from_slice(&printed.unwrap().stdout).unwrap();
    let provider = &schema["provider_schemas"]["registry.terraform.io/tests/fx"];
    let arguments = |kind: &str, name: &str| {
        let timeouts = &provider[kind][name]["block"]["block_types"]["timeouts"];
        assert_eq!(timeouts["nesting_mode"], "single");
        let attributes = timeouts["block"]["attributes"].as_object().unwrap();
        Value::from_iter(attributes.keys().cloned())
    };
    assert_eq!(
        arguments("resource_schemas", "fx_snapshot"),
        json!(["create", "delete"])
    );
    assert_eq!(
        arguments("resource_schemas", "fx_forgetful"),
        json!(["create", "default"])
    );
    assert_eq!(
        arguments("data_source_schemas", "fx_report"),
        json!(["read"])
    );
}

#[test]
fn exercise_finds_a_forgotten_update() {
    let example = resource("fx_forgetful", r#"name = "a""#);
    let report = workspace(Host::TERRAFORM)
        .exercise("fx_forgetful.it", &example)
        .try_run();
    let of_size = report.failures.iter().find(|it| it.step == "set `size`");
    assert_contains(&of_size.unwrap().problem, "it must implement `update`");
}

#[test]
fn contradictory_options_are_refused() {
    let tf = fixture(Host::TERRAFORM);
    let (code, said) = finish(by_hand(&tf, &["schema"]).env("FX_RELEASE", "kind-options-flawed"));
    assert_eq!(code, 1, "{said}");
    assert_contains(&said, "Contradictory: `delete` has a timeout, so add it to");
    assert_contains(&said, "NoOperation: name an operation");
}
