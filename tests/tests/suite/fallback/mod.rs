//! Providers whose other types are served by another binary.

mod schema_of;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tfsdk_tests::host::tool;

fn go(name: &str) -> PathBuf {
    let version = match name {
        "random" => "3.9.0",
        "time" => "0.14.0",
        "local" => "2.9.0",
        "postgresql" => "1.26.0",
        _ => panic!("no version of {name} is pinned"),
    };
    tool(&format!("terraform-provider-{name}"), version)
}

fn write_script(path: &Path, script: &str) {
    fs::write(path, format!("#!/bin/bash\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}
