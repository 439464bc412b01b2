//! The workflow of a new crate, step by step, up to a provider that both CLIs install from a registry.

use crate::registry::{self, PLATFORM};
use crate::{Project, finish, succeed};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::{assert_contains, assert_lacks, checkout};

const NAME: &str = "terraform-provider-shipped";
const PASSPHRASE: &str = "throwaway";

/// A home of GnuPG's. Its path is short, since a socket goes there.
struct Keyring(TempDir);

impl Keyring {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn gpg(&self, arguments: &[&str]) -> String {
        let mut gpg = Command::new("gpg");
        gpg.env("GNUPGHOME", self.0.path()).args([
            "--batch",
            "--quiet",
            "--pinentry-mode",
            "loopback",
            "--passphrase",
            PASSPHRASE,
        ]);
        succeed(gpg.args(arguments))
    }

    fn with_a_key() -> Self {
        let keyring = Self::new();
        keyring.gpg(&["--quick-generate-key", "release@example.test", "rsa2048"]);
        keyring
    }
}

impl Drop for Keyring {
    fn drop(&mut self) {
        let _ = Command::new("gpgconf")
            .env("GNUPGHOME", self.0.path())
            .args(["--kill", "all"])
            .status();
    }
}

/// With Terraform in its `PATH`, as a workflow has it.
fn shell(project: &Project, script: &str) -> Command {
    let mut path = Host::TERRAFORM
        .cli()
        .parent()
        .unwrap()
        .as_os_str()
        .to_owned();
    path.push(format!(":{}", std::env::var("PATH").unwrap()));
    let mut bash = Command::new("bash");
    project.in_our_target(
        bash.args(["-eo", "pipefail", "-c", script])
            .current_dir(project.path("")),
    );
    bash.env("PATH", path).env("CHECKPOINT_DISABLE", "1");
    bash
}

fn step(project: &Project, name: &str) -> Command {
    let workflow: Value =
        serde_saphyr::from_str(&project.read(".github/workflows/release.yml")).unwrap();
    let jobs = workflow["jobs"].as_object().unwrap().values();
    let mut steps = jobs.flat_map(|it| it["steps"].as_array().unwrap());
    let mut command = shell(
        project,
        steps.find(|it| it["name"] == name).unwrap()["run"]
            .as_str()
            .unwrap(),
    );
    let target = succeed(Command::new("rustc").args(["--print", "host-tuple"]));
    command.envs([
        ("NAME", workflow["env"]["NAME"].as_str().unwrap()),
        ("PLATFORM", "linux_amd64"),
        ("TARGET", target.trim()),
        ("SUFFIX", ""),
        ("GITHUB_REF_NAME", "v0.1.0"),
        ("TF_CLI_CONFIG_FILE", "/dev/null"),
        // Optimising would take minutes, and show no more.
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_RELEASE_LTO", "off"),
        ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16"),
    ]);
    command
}

fn assert_linted(project: &Project) {
    let workflows =
        ["release", "test"].map(|it| project.path(&format!(".github/workflows/{it}.yml")));
    succeed(Command::new(tool("actionlint", "1.7.12")).args(workflows));
}

fn package(project: &Project) {
    for (tag, refusal) in [
        ("v0.2.0", "this binary is version 0.1.0, not 0.2.0"),
        ("v00.1.0", "leading zero"),
    ] {
        assert_contains(
            finish(step(project, "Package").env("GITHUB_REF_NAME", tag)).unwrap_err(),
            refusal,
        );
    }
    assert!(!project.path("dist").exists());
    assert_contains(succeed(&mut step(project, "Package")), "no LICENSE file");
    project.write("LICENSE", "The author's choice");
    assert_lacks(succeed(&mut step(project, "Package")), "LICENSE");
}

/// In a folder of a user's, who has only the registry.
fn install_and_apply(host: Host, project: &Project, settings: &str) -> Result<String, String> {
    let folder = TempDir::new().unwrap();
    let config = project.read("examples/provider/provider.tf")
        + &project.read("examples/resources/shipped_note/resource.tf");
    fs::write(folder.path().join("main.tf"), config).unwrap();
    let run = |arguments: &[&str]| {
        let mut cli = Command::new(host.cli());
        cli.env("TF_CLI_CONFIG_FILE", settings)
            .env("CHECKPOINT_DISABLE", "1");
        finish(cli.args(arguments).arg("-no-color").current_dir(&folder))
    };
    let said = run(&["init"])?;
    run(&["apply", "-auto-approve"])?;
    assert_eq!(
        fs::read_to_string(folder.path().join("notes/welcome")).unwrap(),
        "Hello!"
    );
    Ok(said)
}

/// Any released provider can stand for the Go one.
fn assert_a_port_gets_its_fallback(released: &Path, settings: &str) {
    let port = Project::new();
    let binary = port
        .input("placeholder", "")
        .replace("placeholder", &format!("{NAME}_v0.1.0"));
    succeed(Command::new("cp").arg(released).arg(&binary));
    port.generate(&["port", &binary, "--source", "example/shipped"]);
    let copy = port.path(&format!("go/{NAME}"));
    port.generate(&[
        "port",
        copy.to_str().unwrap(),
        "--source",
        "example/shipped",
    ]);
    assert_linted(&port);

    fs::remove_dir_all(port.path("go")).unwrap();
    port.write("builds/linux_amd64/placeholder", "");
    succeed(step(&port, "Get the fallback").env("TF_CLI_CONFIG_FILE", settings));
    let fallback = port.path(&format!("builds/linux_amd64/fallback-{NAME}"));
    assert!(fs::read(fallback).unwrap() == fs::read(released).unwrap());
}

#[test]
fn the_command_line_is_as_recorded() {
    let help = |command| {
        succeed(Command::new(env!("CARGO_BIN_EXE_cargo-tfsdk")).args([command, "--help"]))
    };
    let (text, record) = (
        ["new", "openapi", "learn", "port"].map(help).join("\n"),
        checkout().join("tests/release/cargo-tfsdk.txt"),
    );
    if std::env::var_os("BLESS").is_some() {
        fs::write(&record, &text).unwrap();
    }
    assert_eq!(
        text,
        fs::read_to_string(record).unwrap(),
        "if that is meant, record it with BLESS=1"
    );
}

#[test]
fn both_clis_install_what_the_workflow_signs() {
    if PLATFORM != ("linux", "amd64") || !cfg!(target_os = "linux") {
        return tfsdk_test::skip("the workflow publishes from linux_amd64");
    }
    let project = Project::new();
    project.generate(&["new", NAME]);
    assert_linted(&project);
    succeed(&mut project.cargo(&["tree"]));
    succeed(&mut step(&project, "Build"));
    assert_contains(succeed(&mut step(&project, "Test")), "a_note_works ... ok");
    package(&project);

    let (author, runner) = (Keyring::with_a_key(), Keyring::new());
    let mut sign = step(&project, "Sign");
    sign.env("GNUPGHOME", runner.0.path())
        .env("GPG_PASSPHRASE", PASSPHRASE);
    succeed(sign.env(
        "GPG_PRIVATE_KEY",
        author.gpg(&["--armor", "--export-secret-keys"]),
    ));

    let serve = |keyring: &Keyring| {
        let registry = registry::serve(
            &project.path("dist"),
            NAME,
            "0.1.0",
            keyring.gpg(&["--armor", "--export"]),
        );
        (
            project.input("cli.tfrc", registry::settings(&registry)),
            registry,
        )
    };
    let (settings, _registry) = serve(&author);
    for host in [Host::TERRAFORM, Host::TOFU] {
        assert_contains(
            install_and_apply(host, &project, &settings).unwrap(),
            "signed, key ID",
        );
    }
    assert_a_port_gets_its_fallback(
        &project.path(&format!("builds/linux_amd64/{NAME}")),
        &settings,
    );

    let (settings, _registry) = serve(&Keyring::with_a_key());
    for host in [Host::TERRAFORM, Host::TOFU] {
        assert_contains(
            install_and_apply(host, &project, &settings).unwrap_err(),
            "sign",
        );
    }
}
