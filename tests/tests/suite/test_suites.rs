//! What a whole suite needs of the harness: other providers, a gate, sweeps, and earlier builds.

use crate::{FIXTURE, finish, fixture, resource};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::time::Duration;
use tfsdk_test::{Workspace, opted_in, unique_name};
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

/// As `unique_name` made it in 2020.
const OLD: &str = "tf-acc-00000100000007-web";

fn other_providers_come_from_a_path_or_a_mirror(host: Host) {
    let mut tf = fixture(host);
    let random = tool("terraform-provider-random", "3.9.0");
    let platform = format!(
        "{}_{}",
        std::env::consts::OS.replace("macos", "darwin"),
        std::env::consts::ARCH
            .replace("x86_64", "amd64")
            .replace("aarch64", "arm64")
    );
    let package = tf.path(format!(
        "../mirror/example.com/hashicorp/random/3.9.0/{platform}"
    ));
    fs::create_dir_all(&package).unwrap();
    std::os::unix::fs::symlink(random, package.join("terraform-provider-random_v3.9.0")).unwrap();
    let mirror = tf.path("../mirror");
    tf.provider_from_mirror("example.com/hashicorp/random", "~> 3.7", mirror)
        .provider("hashicorp/local", tool("terraform-provider-local", "2.9.0"));
    let applied = tf.apply(
        r#"
        resource "random_pet" "it" {}
        resource "fx_hooked" "it" { name = random_pet.it.id }
        resource "local_file" "it" {
          filename = "url"
          content  = fx_hooked.it.url
        }"#,
    );
    let pet = applied.value("random_pet.it", "id");
    assert_contains(
        fs::read_to_string(tf.path("url")).unwrap(),
        pet.as_str().unwrap(),
    );
}

/// A workspace whose API has objects of these names, which no state knows.
fn with_items(host: Host, names: &[&str]) -> Workspace {
    let mut tf = fixture(host);
    let folder = tf.path("../items");
    tf.env("FX_RELEASE", "planted").env("FX_ITEMS", folder);
    for name in names {
        tf.write(
            format!("../items/{name}.item"),
            r#"{"zone": "north", "size": 10, "enabled": true, "rules": []}"#,
        );
    }
    tf
}

fn items(tf: &Workspace) -> Vec<String> {
    let files = fs::read_dir(tf.path("../items")).unwrap();
    let mut names = Vec::from_iter(files.map(|it| {
        it.unwrap()
            .file_name()
            .display()
            .to_string()
            .replace(".item", "")
    }));
    names.sort();
    names
}

#[test]
fn a_sweep_lists_and_deletes_only_old_test_objects() {
    let running = unique_name("web");
    assert_ne!(running, unique_name("web"));
    let of_go = ["tf-acc-5577006791947779410", "tf-acc-00000100000008"]
        .map(|it| (it.to_owned(), it.to_owned()));
    assert!(
        with_items(Host::TERRAFORM, &[])
            .sweep("fx_item", "")
            .find_among(of_go)
            .names()
            .is_empty()
    );
    let mut tf = with_items(
        Host::TERRAFORM,
        &["production", OLD, &running, "tf-acc-mine"],
    );
    assert_eq!(tf.sweep("fx_item", "").find().names(), [OLD]);
    assert_eq!(items(&tf).len(), 4);
    tf.sweep("fx_item", "").find().delete();
    assert_eq!(items(&tf), ["production", &running, "tf-acc-mine"]);
    tf.sweep("fx_item", "")
        .older_than(Duration::ZERO)
        .find()
        .delete();
    assert_eq!(items(&tf), ["production", "tf-acc-mine"]);
}

fn a_sweep_needs_no_list(host: Host) {
    let mut tf = with_items(host, &["production", OLD]);
    let objects = items(&tf).into_iter().map(|name| (name.clone(), name));
    tf.sweep("fx_item", "").find_among(objects).delete();
    assert_eq!(items(&tf), ["production"]);
}

#[test]
#[ignore = "the next test runs it, with several environments"]
fn a_gated_test() {
    if !opted_in(&["FX_KEY"]) {
        return;
    }
    assert_eq!(
        std::env::var("FX_KEY").unwrap(),
        "right",
        "the gate is open"
    );
}

#[test]
fn the_gate_skips_visibly_and_demands_its_variables() {
    let run = |opt_in: &str, key: &str| {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.args(["--ignored", "--exact", "test_suites::a_gated_test"]);
        finish(test.envs([("TF_ACC", opt_in), ("FX_KEY", key)]))
    };
    let (code, said) = run("", "wrong");
    assert_eq!(code, 0);
    assert_contains(said, "SKIPPED test_suites::a_gated_test: set TF_ACC=1");
    assert_contains(run("1", "").1, "also needs FX_KEY");
    assert_contains(run("1", "wrong").1, "the gate is open");
    assert_lacks(run("1", "right").1, "SKIPPED");
}

fn a_takeover_fails_on_a_broken_schema(host: Host) {
    let mut tf = fixture(host);
    tf.write(
        "../earlier",
        format!("#!/bin/bash\nFX_RELEASE=old exec '{FIXTURE}'\n"),
    );
    let earlier = tf.path("../earlier");
    Command::new("chmod")
        .arg("+x")
        .arg(&earlier)
        .status()
        .unwrap();
    let hcl = resource("fx_hooked", "name = \"app\"");
    tf.assert_takes_over(FIXTURE, &hcl);
    let refusal =
        catch_unwind(AssertUnwindSafe(|| tf.assert_takes_over(earlier, &hcl))).unwrap_err();
    assert_contains(
        refusal.downcast_ref::<String>().unwrap(),
        "would break users:\n  resource fx_account",
    );
}

run_under!(both_clis:
    other_providers_come_from_a_path_or_a_mirror,
    a_sweep_needs_no_list,
    a_takeover_fails_on_a_broken_schema,
);
