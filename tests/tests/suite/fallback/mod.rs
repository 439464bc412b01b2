//! Providers whose other types are served by another binary.

mod commands;
mod go_providers;
mod halves;
mod lifetime;
mod mock;
mod schema_of;
mod wire;

use crate::{FIXTURE, fixture};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, tool};

fn go(name: &str) -> PathBuf {
    let version = match name {
        "random" => "3.9.0",
        "time" => "0.14.0",
        "local" => "2.9.0",
        "postgresql" => "1.26.0",
        "vault" => "5.9.0",
        "grafana" => "4.29.0",
        _ => panic!("no version of {name} is pinned"),
    };
    tool(&format!("terraform-provider-{name}"), version)
}

fn write_script(path: &Path, script: &str) {
    fs::write(path, format!("#!/bin/bash\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// A provider with a few types of its own, whose fallback is the main fixture.
fn half_ported(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "half-ported").env("FX_CHILD", FIXTURE);
    tf
}

/// Takes the process IDs of the fallbacks that have been launched so far.
fn take_children(tf: &Workspace) -> Vec<String> {
    let noted = fs::read_to_string(tf.path("children")).unwrap_or_default();
    tf.write("children", "");
    noted.lines().map(str::to_owned).collect()
}
