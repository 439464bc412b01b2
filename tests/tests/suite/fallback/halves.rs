//! One provider of two halves, under the real CLIs.

use super::{half_ported, take_children};
use crate::{resource, take_calls};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, state};
use tfsdk_tests::{assert_contains, run_under};

const WITH_META: &str = r#"
    terraform {
      required_providers {
        fx = { source = "tests/fx" }
      }
      provider_meta "fx" { module = "vpc" }
    }
    provider "fx" {
      region  = "south"
      retries = 3
    }
    data "fx_info" "it" {}
"#;

fn each_half_serves_its_types_from_one_provider_block(host: Host) {
    let mut tf = half_ported(host);
    let hcl = WITH_META.to_owned()
        + &resource("fx_account", "ported = true")
        + &resource("fx_zone", "name = \"a.test\"")
        + r#"data "fx_zone" "it" {}
             ephemeral "fx_lease" "it" { name = "key" }
             output "greeting" { value = provider::fx::greet() }
             output "sum" { value = provider::fx::sum(1, 2) }"#;
    tf.apply(&hcl)
        .assert_value(
            "data.fx_info.it",
            "summary",
            "south Some(3) None Some(\"vpc\")",
        )
        .assert_value(
            "data.fx_zone.it",
            "summary",
            "Some(\"south\") Some(3) false Some(\"vpc\")",
        )
        .assert_value("fx_account.it", "ported", true)
        .assert_value("fx_zone.it", "ttl", 300)
        .assert_output("greeting", "from Rust")
        .assert_output("sum", 3);
    assert_eq!(take_calls(&tf)[..2], ["open", "close key after 0"]);
}

fn the_fallback_starts_only_for_the_schema_and_its_own_types(host: Host) {
    let mut tf = half_ported(host);
    tf.plan(&resource("fx_account", "ported = true"));
    assert_eq!(take_children(&tf).len(), 1);
    tf.plan(&resource("fx_echo", ""));
    assert_eq!(take_children(&tf).len(), 3);
}

run_under!(both_clis_and_protocols: each_half_serves_its_types_from_one_provider_block);
run_under!(both_clis: the_fallback_starts_only_for_the_schema_and_its_own_types);

#[test]
fn each_half_may_refuse_the_provider_block() {
    let mut tf = half_ported(Host::TERRAFORM);
    let hcl = |argument| format!("provider \"fx\" {{ {argument} }}\n") + &resource("fx_echo", "");
    tf.try_validate(&hcl("retries = 256"))
        .assert_error_at("255", "retries");
    tf.try_validate(&hcl("region = \"west\""))
        .assert_error("This is about `region` in the provider block.");
    tf.try_plan(&hcl("token = \"bad-token\""))
        .assert_error("logging in")
        .assert_error("This is about the provider block.");
}

#[test]
fn rust_is_configured_only_for_its_own_types_and_only_those_fail_with_it() {
    let mut tf = half_ported(Host::TERRAFORM);
    let (forwarded, ported) = (
        resource("fx_echo", ""),
        resource("fx_account", "ported = true"),
    );
    tf.env("FX_PORTED_RETRIES", "20m").plan(&forwarded);
    assert!(!tf.path("logins.log").exists());
    let refused = tf.try_plan(&(forwarded + &ported));
    refused.assert_error_at("FX_PORTED_RETRIES is invalid", "fx_account");
    assert_eq!(refused.errors().len(), 1);

    tf.env("FX_PORTED_RETRIES", "")
        .plan(&(ported + "data \"fx_zone\" \"it\" {}"));
    assert_eq!(tfsdk_tests::host::read(&tf, "logins.log"), "Rust\n");
}

/// The fallback would refuse this token, as a server does one that has been used.
fn rust_can_log_in_for_both(host: Host) {
    let mut tf = half_ported(host);
    let hcl = "provider \"fx\" { token = \"bad-after-once\" }\ndata \"fx_info\" \"it\" {}";
    tf.try_apply(hcl)
        .assert_value("data.fx_info.it", "summary", "north Some(7) None None")
        .assert_warning("The token is used up");
}

run_under!(both_clis_and_protocols: rust_can_log_in_for_both);

#[test]
fn where_the_provider_blocks_differ_each_half_gets_what_it_declares() {
    let mut tf = half_ported(Host::TERRAFORM);
    tf.env("FX_RELEASE", "differing");
    tf.try_apply(&format!("{WITH_META}\ndata \"fx_region\" \"it\" {{}}"))
        .assert_value(
            "data.fx_info.it",
            "summary",
            "south Some(3) None Some(\"vpc\")",
        )
        .assert_value("data.fx_region.it", "summary", "None 5 None Some(None)");
}

#[test]
fn nested_attributes_need_protocol_6() {
    let hcl = resource("fx_echo", "");
    let mut tf = half_ported(Host::TERRAFORM);
    tf.configure(&hcl);
    let schema = tf.run(&["providers", "schema", "-json"]).stdout();
    assert_contains(schema, "nested_type");

    let mut tf = half_ported(Host::TERRAFORM.over_protocol_5());
    let child = tf.path("../child");
    super::write_script(&child, "FX_RELEASE= TFSDK_PROTOCOL=6 exec \"$FX_CHILD\"");
    tf.env("TFSDK_FALLBACK", child)
        .try_validate(&hcl)
        .assert_error("The fallback provider needs protocol 6");
}

#[test]
fn state_is_imported_upgraded_and_moved() {
    let mut tf = half_ported(Host::TERRAFORM);
    tf.env("FX_CHILD_RELEASE", "old")
        .try_apply(&resource("fx_zone", "domain = \"a.test\""))
        .assert_success();
    let zone = resource("fx_zone", "name = \"a.test\"");
    tf.env("FX_CHILD_RELEASE", "")
        .try_apply(&zone)
        .assert_success();
    let identity = &state(&tf)["resources"][0]["instances"][0]["identity"];
    assert_eq!(*identity, json!({"name": "a.test", "region": "north"}));

    // The ported type has the source's name, and the forwarded one must get the call.
    let moved = "moved {\nfrom = fx_account.it\nto = fx_echo.it\n}";
    tf.try_apply(&resource("fx_account", "ported = true"))
        .assert_success();
    tf.try_plan(&(resource("fx_echo", "") + moved))
        .assert_error("this type can be moved from no other type");

    let import =
        "provider \"fx\" {}\nimport {\nto = fx_zone.new\nidentity = { name = \"b.test\" }\n}";
    tf.configure(import)
        .run(&["plan", "-generate-config-out=generated.tf"])
        .assert_success();
    assert_contains(tfsdk_tests::host::read(&tf, "generated.tf"), "\"b.test\"");
    std::fs::remove_file(tf.path("generated.tf")).unwrap();
    tf.plan("").assert_change("fx_account.it", Change::Delete);
}

#[test]
fn an_action_streams_its_progress() {
    let mut tf = half_ported(Host::TERRAFORM);
    tf.configure("action \"fx_steps\" \"it\" {\nconfig { steps = [\"wait\", \"last\"] }\n}");
    let mut invoke = tf.command(&[
        "apply",
        "-json",
        "-auto-approve",
        "-invoke=action.fx_steps.it",
    ]);
    let mut cli = invoke.stdout(Stdio::piped()).spawn().unwrap();
    let output = BufReader::new(cli.stdout.take().unwrap());
    let mut lines = output.lines().map(Result::unwrap);
    // The action goes on only once its first progress has been seen here.
    assert!(lines.any(|line| line.contains("step wait")));
    tf.write("seen", "");
    assert_contains(lines.collect::<String>(), "step last");
    assert!(cli.wait().unwrap().success());
}

#[test]
fn a_list_streams_until_its_limit_or_its_error() {
    let mut tf = half_ported(Host::TERRAFORM);
    tf.configure("provider \"fx\" {}");
    let list = |suffix| {
        format!(
            "list \"fx_zone\" \"it\" {{\nprovider = fx\nlimit = 3\nconfig {{ suffix = \"{suffix}\" }}\n}}"
        )
    };
    let outcome = tf.query(&list("test"));
    let found = outcome.listed();
    assert_eq!(found.len(), 3);
    assert_eq!(found[2]["identity"]["name"], "2.test");
    tf.try_query(&list("broken"))
        .assert_error("the second page is missing");
}
