//! That `install` and `run` leave each CLI with the settings and mirrors that it would have had.

use crate::{by_hand, finish, fixture, succeed};
use std::net::{SocketAddr, TcpListener};
use std::process::Command;
use tfsdk_test::Workspace;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

/// Gives a command XDG directories in the workspace.
fn with_xdg(tf: &Workspace, mut command: Command) -> Command {
    command
        .env_remove("TF_CLI_CONFIG_FILE")
        .env_remove("TF_PLUGIN_CACHE_DIR")
        .env("HOME", tf.path("home"))
        .env("XDG_CONFIG_HOME", tf.path("config"))
        .env("XDG_DATA_HOME", tf.path("data"))
        .env("XDG_DATA_DIRS", tf.path("shared"));
    command
}

fn run(tf: &Workspace, host: Host, arguments: &[&str]) -> Command {
    let mut command = with_xdg(tf, by_hand(tf, &["run", "--cli"]));
    command.arg(host.cli()).arg("--").args(arguments);
    command
}

/// The settings that `run` hands to a CLI of this name.
fn gathered(tf: &Workspace, cli: &str) -> String {
    std::os::unix::fs::symlink("/bin/sh", tf.path(cli)).unwrap();
    let mut command = with_xdg(tf, by_hand(tf, &["run", "--cli"]));
    let script = "cat \"$TF_CLI_CONFIG_FILE\"";
    succeed(command.arg(tf.path(cli)).args(["--", "-c", script]))
}

/// Where the CLI goes if it misses a mirror.
fn registry_that_hangs_up() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    address
}

fn install_keeps_xdg_settings_loading(host: Host) {
    let mut tf = fixture(host);
    let source = format!("{}/tests/fx", registry_that_hangs_up());
    tf.configure(&format!(
        "terraform {{\nrequired_providers {{\nfx = {{ source = \"{source}\" }}\n}}\n}}"
    ));
    tf.write(
        "config/opentofu/my.tfrc",
        "plugin_cache_dir = \"/no/cache\"",
    );
    succeed(&mut with_xdg(
        &tf,
        by_hand(&tf, &["install", "--address", &source]),
    ));
    assert!(!tf.path("home/.terraform.d").exists());
    if host == Host::TOFU {
        let (_, said) = finish(&mut with_xdg(&tf, tf.command(&["version"])));
        assert_contains(said, "/no/cache");
    }
    tf.write("config/opentofu/my.tfrc", "");
    let said = succeed(&mut with_xdg(&tf, tf.command(&["init", "-no-color"])));
    assert_contains(said, &format!("Installed {source} v1.2.3"));
}

fn run_searches_every_implied_mirror(host: Host) {
    let mut tf = fixture(host);
    let mut mirrors = vec![
        "terraform.d",
        "home/.terraform.d",
        "data/terraform",
        "shared/terraform",
    ];
    if host == Host::TOFU {
        mirrors.push("data/opentofu");
    }
    let registry = registry_that_hangs_up();
    let mut required = String::new();
    for (index, mirror) in mirrors.iter().enumerate() {
        let source = format!("{registry}/me/p{index}");
        for platform in ["linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"] {
            let package = format!("{mirror}/plugins/{source}/1.0.0/{platform}");
            tf.write(format!("{package}/terraform-provider-p{index}"), "");
        }
        required += &format!("p{index} = {{ source = \"{source}\" }}\n");
    }
    // The CLIs pass over a name that no provider can have.
    tf.write(
        "terraform.d/plugins/a.example/me/old copy/1.0.0/linux_amd64/x",
        "",
    );
    let hcl = format!("terraform {{\nrequired_providers {{\n{required}}}\n}}");
    tf.configure("").write("project/main.tf", hcl);
    let said = succeed(&mut run(
        &tf,
        host,
        &["-chdir=project", "init", "-no-color"],
    ));
    assert_eq!(said.matches("- Installed").count(), mirrors.len(), "{said}");
}

#[test]
fn only_a_provider_with_a_package_is_kept_from_its_registry() {
    let tf = fixture(Host::TERRAFORM);
    let mirror = "terraform.d/plugins/localhost/me";
    tf.write(
        format!("{mirror}/packed/terraform-provider-packed_1.0.0_linux_arm.zip"),
        "",
    );
    tf.write(format!("{mirror}/emptied/notes.txt"), "");
    tf.write(
        "data/opentofu/plugins/a.example/me/other/1.0.0/linux_arm/x",
        "",
    );
    let settings = gathered(&tf, "terraform");
    assert_contains(&settings, "exclude = [\"localhost/me/packed\"]");
    assert_lacks(&settings, "opentofu");
}

fn run_takes_the_first_plugin_cache_dir(host: Host) {
    let tf = fixture(host);
    tf.write(
        "home/.terraformrc",
        "plugin_cache_dir = \"\" # \"/no/comment\"",
    );
    tf.write(
        "home/.terraform.d/a.tfrc.json",
        r#"{"plugin_cache_dir": "/no/first"}"#,
    );
    tf.write(
        "home/.terraform.d/b.tfrc",
        "plugin_cache_dir = \"/no/second\"",
    );
    let alone = with_xdg(&tf, tf.command(&["version"]));
    for mut command in [alone, run(&tf, host, &["version"])] {
        assert_contains(finish(&mut command).1, "/no/first");
    }
}

#[test]
fn other_settings_are_merged_as_the_clis_do() {
    let tf = fixture(Host::TOFU);
    let first = r#"
        plugin_cache_may_break_dependency_lock_file = true
        host "a.example" { services = { "old.v1" = "/" } }
        host "b.example" { services = { "kept.v1" = "/" } }
        registry_protocols { retry_count = 1 }"#;
    let second = r#"
        plugin_cache_may_break_dependency_lock_file = false
        host "a.example" { services = { "new.v1" = "/" } }
        registry_protocols { retry_count = 2 }"#;
    tf.write("config/opentofu/tofurc", first);
    tf.write("config/opentofu/more.tfrc", second);
    let settings = gathered(&tf, "tofu-1.11");
    for part in ["= true", "new.v1", "kept.v1"] {
        assert_contains(&settings, part);
    }
    for part in ["= false", "old.v1"] {
        assert_lacks(&settings, part);
    }
    let (_, said) = finish(&mut run(&tf, Host::TOFU, &["version"]));
    assert!(said.starts_with("OpenTofu v"), "{said}");
    assert_lacks(said, "Error");
}

run_under!(both_clis:
    install_keeps_xdg_settings_loading,
    run_searches_every_implied_mirror,
    run_takes_the_first_plugin_cache_dir,
);
