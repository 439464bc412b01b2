//! Every command, flag, flag value and default of the release, put to use.

use super::frozen;
use crate::{finish, fixture, succeed};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::process::Stdio;
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, signal};

fn workspace() -> Workspace {
    fixture(Host::TERRAFORM)
}

/// Runs a command line whose words are separated by spaces.
#[track_caller]
fn run(tf: &Workspace, line: &str) -> String {
    succeed(&mut frozen(tf, &line.split(' ').collect::<Vec<_>>()))
}

#[track_caller]
fn assert_exists(tf: &Workspace, path: &str) {
    assert!(tf.path(path).exists(), "there is no {path}");
}

#[test]
fn help_and_version() {
    let tf = workspace();
    for flag in ["--version", "-V"] {
        assert_contains(run(&tf, flag), "terraform-provider-frozen 1.2.0");
    }
    for line in ["--help", "-h", "help"] {
        assert_contains(run(&tf, line), "--debug");
    }
    for command in ["docs", "schema", "run", "install", "package"] {
        let usage = format!("terraform-provider-fx {command}");
        for line in [
            format!("{command} --help"),
            format!("{command} -h"),
            format!("help {command}"),
        ] {
            assert_contains(run(&tf, &line), &usage);
        }
    }
}

#[test]
fn debug() {
    let tf = workspace();
    let mut command = frozen(&tf, &["--debug"]);
    let mut provider = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(provider.stdout.take().unwrap()).lines();
    let is_announced = lines.any(|line| line.unwrap().starts_with("TF_REATTACH_PROVIDERS="));
    signal("INT", provider.id());
    provider.wait().unwrap();
    assert!(is_announced);
}

#[test]
fn docs() {
    let tf = workspace();
    tf.write("examples/provider/provider.tf", "# the usual example\n");
    tf.write("samples/provider/provider.tf", "# the chosen example\n");
    assert_eq!(finish(&mut frozen(&tf, &["docs", "--check"])).0, 1);

    run(&tf, "docs");
    assert_contains(read(&tf, "docs/index.md"), "the usual example");
    run(&tf, "docs --check");

    run(&tf, "docs --out pages --examples samples");
    assert_contains(read(&tf, "pages/index.md"), "the chosen example");
    run(&tf, "docs --out pages --examples samples --check");
}

#[test]
fn schema() {
    let tf = workspace();
    let printed = run(&tf, "schema");
    assert_eq!(printed, run(&tf, "schema --format terraform"));
    assert_contains(run(&tf, "schema --format json-schema"), "$schema");
    tf.write("saved.json", printed);
    run(&tf, "schema --breaking-since saved.json");
}

#[test]
fn run_takes_terraform_or_else_tofu() {
    let tf = workspace();
    let first_word = |arguments: &[&str]| {
        let said = succeed(frozen(&tf, arguments).env("PATH", tf.path("")));
        said.split(' ').next().unwrap().to_owned()
    };
    symlink(Host::TOFU.cli(), tf.path("tofu")).unwrap();
    assert_eq!(first_word(&["run", "version"]), "OpenTofu");

    symlink(Host::TERRAFORM.cli(), tf.path("terraform")).unwrap();
    assert_eq!(first_word(&["run", "--", "version"]), "Terraform");
    assert_eq!(first_word(&["run", "-version"]), "Terraform");
    assert_eq!(first_word(&["run", "--cli", "tofu", "version"]), "OpenTofu");
}

#[test]
fn install() {
    let tf = workspace();
    succeed(frozen(&tf, &["install"]).env("HOME", tf.path("home")));
    assert_exists(
        &tf,
        "home/.terraform.d/plugins/example.com/tests/frozen/1.2.0",
    );

    run(&tf, "install --dir a --address b/c --version 2.0.0-rc.1");
    assert_exists(&tf, "a/registry.terraform.io/b/c/2.0.0-rc.1");
    assert_exists(&tf, "a/registry.opentofu.org/b/c/2.0.0-rc.1");

    run(&tf, "install --dir a --address example.org/b/c");
    assert_exists(&tf, "a/example.org/b/c/1.2.0");
}

#[test]
fn package() {
    let tf = workspace();
    run(&tf, "package");
    let sums = read(&tf, "dist/terraform-provider-frozen_1.2.0_SHA256SUMS");
    assert_contains(sums, ".zip");

    tf.write("build", "a program");
    run(
        &tf,
        "package --out a --version v1.2.0 --binary linux_arm64=build --binary windows_amd64=build",
    );
    assert_exists(&tf, "a/terraform-provider-frozen_1.2.0_linux_arm64.zip");
    assert_exists(&tf, "a/terraform-provider-frozen_1.2.0_windows_amd64.zip");
}
