//! The local provider, under the real CLIs.

mod commands;
mod compatibility;
mod directories;
mod docs;
mod exercise;
mod files;
mod imports;
mod initial_files;
mod layout;
mod load;
mod options;
mod platform;
mod reading;
mod release;
mod safety;
mod symlinks;

use std::os::unix::fs::MetadataExt;
use std::process::Command;
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, wrap};

const PROVIDER: &str = env!("CARGO_BIN_EXE_terraform-provider-local");
const FILE: &str = "local_file.it";
const SECRET: &str = "local_sensitive_file.it";

fn local(host: Host) -> Workspace {
    local_after(host, "")
}

/// Runs `shell` just before the provider, which has a umask of 022 unless that says otherwise.
fn local_after(host: Host, shell: &str) -> Workspace {
    let mut tf = host.workspace(PROVIDER, "hashicorp/local");
    wrap(
        &mut tf,
        PROVIDER,
        &format!("umask 022\n{shell}\nexec \"$PROVIDER\" \"$@\""),
    );
    tf
}

/// Root passes every permission check, so under root the provider runs as `nobody`.
fn local_unprivileged(host: Host) -> Workspace {
    let drop_root = r#"[ "$(id -u)" != 0 ] || exec setpriv --reuid=65534 --regid=65534 --clear-groups ../provider"#;
    let tf = local_after(host, drop_root);
    std::fs::copy(PROVIDER, tf.path("../provider")).unwrap();
    sh(&tf, "chmod 777 . ..");
    tf
}

/// Runs in the workspace, and must succeed.
#[track_caller]
fn sh(tf: &Workspace, script: &str) {
    let status = Command::new("bash")
        .args(["-ec", &format!("umask 022\n{script}")])
        .current_dir(tf.path(""))
        .status();
    assert!(status.unwrap().success(), "failed: {script}");
}

#[track_caller]
fn mode(tf: &Workspace, path: &str) -> String {
    format!("{:o}", tf.path(path).metadata().unwrap().mode() & 0o7777)
}

/// A block whose address is `address`; ` ; ` separates its lines.
fn block(address: &str, body: &str) -> String {
    let (kind, address) = match address.split_once('.') {
        Some((kind @ ("data" | "ephemeral"), rest)) => (kind, rest),
        _ => ("resource", address),
    };
    format!(
        "{kind} \"{}\" {{\n{}\n}}\n",
        address.replace('.', "\" \""),
        body.replace(" ; ", "\n")
    )
}

fn file(address: &str, filename: &str, body: &str) -> String {
    block(address, &format!("filename = \"{filename}\" ; {body}"))
}
