//! `run`, `--debug`, `install` and `package`, each with its result put to real use.

use crate::{FIXTURE, by_hand, finish, fixture, resource, succeed};
use std::process::Command;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::debugging::Debugging;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

const ECHO: &str = "fx_echo.it";

/// A workspace whose CLI does not have the provider overridden in.
fn plain(host: Host) -> Workspace {
    let mut tf = fixture(host);
    let home = tf.path("../my höme");
    tf.env("TF_CLI_CONFIG_FILE", "")
        .env("HOME", home)
        .env("XDG_CONFIG_HOME", "")
        .env("XDG_DATA_HOME", "");
    tf.configure(&resource("fx_echo", "input = 1"));
    tf
}

#[test]
fn mistakes_get_clear_errors_and_exit_codes() {
    let tf = fixture(Host::TERRAFORM);
    for (arguments, code, message) in [
        (&["--help"][..], 0, "package  Write the zips"),
        (&["--version"], 0, "terraform-provider-fx 1.2.3"),
        (&["doc"], 2, "similar subcommand exists: 'docs'"),
        (
            &["install", "--address", "../../etc"],
            2,
            "write NAMESPACE/NAME",
        ),
        (
            &["install", "--version", "1.2"],
            2,
            "write a semantic version",
        ),
        (
            &["package", "--binary", "x86_64=a"],
            2,
            "write OS_ARCH=PATH",
        ),
        (
            &["package", "--binary", "linux_arm64=absent"],
            1,
            "cannot read absent: No such file",
        ),
        (
            &["schema", "--breaking-since", "absent"],
            1,
            "cannot read the schema in absent",
        ),
        (
            &["docs", "--examples", "absent"],
            1,
            "there is no folder absent",
        ),
        (
            &["run", "--", "plan"],
            1,
            "neither `terraform` nor `tofu` is in PATH",
        ),
    ] {
        let (actual, said) = finish(by_hand(&tf, arguments).env("PATH", ""));
        assert_contains(said, message);
        assert_eq!(actual, code, "{arguments:?}");
    }
    assert!(!tf.path("dist").exists());
}

fn run_overrides_this_build_in_and_keeps_other_settings(host: Host) {
    let (tf, cli) = (plain(host), host.cli());
    let run = |arguments: &[&str]| {
        let mut command = by_hand(&tf, &[&["run", "--"], arguments].concat());
        finish(command.env("PATH", cli.parent().unwrap()))
    };
    let (code, said) = run(&["plan", "-detailed-exitcode", "-no-color"]);
    assert_contains(said, "fx_echo.it will be created");
    assert_eq!(code, 2);

    let settings = r#"
        # provider_installation { "in a comment" }
        provider_installation {
          dev_overrides {
            "tests/fx" = "/stale"
            "other/thing" = "/tmp"
          }
          filesystem_mirror { path = "/nowhere/{" }
        }"#;
    tf.write(
        "../my höme/.terraformrc",
        format!("\u{feff}{}", settings.replace('\n', "\r\n")),
    );
    tf.write(
        "../my höme/.terraform.d/credentials.tfrc.json",
        r#"{"credentials": {"registry.example": {"token": "kept"}}}"#,
    );
    tf.write(
        "../my höme/.terraform.d/more.tfrc",
        "plugin_cache_dir = \"/no/such/cache\"",
    );
    let (code, said) = run(&["apply", "-auto-approve", "-no-color"]);
    ["other/thing in /tmp", "/no/such/cache", "1 added"]
        .iter()
        .for_each(|part| assert_contains(&said, part));
    assert_eq!(code, 0);
    let shown = succeed(&mut by_hand(
        &tf,
        &[
            "run",
            "--cli",
            "sh",
            "--",
            "-c",
            "cat \"$TF_CLI_CONFIG_FILE\"",
        ],
    ));
    assert_contains(
        shown,
        "\"credentials\" {\n\"registry.example\" {\n\"token\" = \"kept\"",
    );
}

fn debug_serves_until_interrupted(host: Host) {
    let mut tf = plain(host);
    let mut provider = Debugging::start(&mut by_hand(&tf, &["--debug"]));
    let planned = tf
        .env("TF_REATTACH_PROVIDERS", &provider.reattach)
        .try_plan(&resource("fx_echo", ""));
    let again = tf.try_plan(&resource("fx_echo", ""));
    assert!(provider.interrupt().success());
    planned.assert_change(ECHO, Change::Create);
    again.assert_change(ECHO, Change::Create);
    let setting: serde_json::Value = provider.reattach.parse().unwrap();
    let socket = &setting["tests/fx"]["Addr"]["String"];
    assert!(!std::fs::exists(socket.as_str().unwrap()).unwrap());
}

fn init_finds_what_install_copied(host: Host) {
    let mut tf = plain(host);
    let said = succeed(&mut by_hand(&tf, &["install"]));
    [
        "hides the registry's tests/fx from all your projects",
        "lock files need refreshing",
        "To undo",
    ]
    .iter()
    .for_each(|part| assert_contains(&said, part));
    assert_contains(
        tf.run(&["init", "-no-color"]).assert_success(),
        "Installed tests/fx v1.2.3",
    );
    tf.plan(&resource("fx_echo", ""))
        .assert_change(ECHO, Change::Create);

    succeed(&mut by_hand(
        &tf,
        &[
            "install",
            "--dir",
            "mirror",
            "--address",
            "example.com/Me/fx",
            "--version",
            "v7.0.0",
        ],
    ));
    let hcl = "terraform {\nrequired_providers {\nfx = { source = \"example.com/me/fx\", version = \"~> 7.0\" }\n}\n}\n"
        .to_owned() + &resource("fx_echo", "");
    tf.configure(&hcl)
        .run(&["init", "-plugin-dir=mirror"])
        .assert_success();
    tf.plan(&hcl).assert_change(ECHO, Change::Create);
}

fn init_takes_the_packaged_zip(host: Host) {
    let mut tf = plain(host);
    let out = format!(
        "mirror/registry.{}/tests/fx",
        if host == Host::TOFU {
            "opentofu.org"
        } else {
            "terraform.io"
        }
    );
    // A small stand-in, since an unoptimised zip of the real binary is slow.
    tf.write("launcher", format!("#!/bin/sh\nexec '{FIXTURE}'\n"));
    let here = format!(
        "{}_{}",
        std::env::consts::OS.replace("macos", "darwin"),
        if cfg!(target_arch = "aarch64") {
            "arm64"
        } else {
            "amd64"
        }
    );
    for platform in ["windows_386", &here] {
        succeed(&mut by_hand(
            &tf,
            &[
                "package",
                "--out",
                &out,
                "--binary",
                &format!("{platform}=launcher"),
            ],
        ));
    }
    let checked = succeed(
        Command::new("sha256sum")
            .args(["--check", "terraform-provider-fx_1.2.3_SHA256SUMS"])
            .current_dir(tf.path(&out)),
    );
    assert_eq!(checked.matches(": OK").count(), 3);
    assert_contains(
        read(
            &tf,
            &format!("{out}/terraform-provider-fx_1.2.3_windows_386.zip"),
        ),
        "terraform-provider-fx_v1.2.3.exe",
    );
    // Its nested attributes rule out protocol 5.
    let manifest = read(
        &tf,
        &format!("{out}/terraform-provider-fx_1.2.3_manifest.json"),
    );
    assert_contains(&manifest, "\"6.0\"");
    assert_lacks(&manifest, "\"5.0\"");
    tf.run(&["init", "-plugin-dir=mirror"]).assert_success();
    tf.plan(&resource("fx_echo", ""))
        .assert_change(ECHO, Change::Create);
}

run_under!(both_clis:
    run_overrides_this_build_in_and_keeps_other_settings,
    debug_serves_until_interrupted,
    init_finds_what_install_copied,
    init_takes_the_packaged_zip,
);
