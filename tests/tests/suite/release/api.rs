//! The Rust API of `tfsdk`, with all features.

use super::{api_changes, api_listing, record_if_asked, recorded, release_file};
use crate::succeed;
use std::path::{Path, PathBuf};
use std::process::Command;
use tfsdk_tests::checkout;

/// Cargo sets these for a test. Passed on, they would make it run build scripts again.
fn describes_this_package(variable: &str) -> bool {
    variable.starts_with("CARGO_PKG_") || variable.starts_with("CARGO_MANIFEST_")
}

fn document_the_sdk() -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    for (variable, _) in std::env::vars_os() {
        if describes_this_package(&variable.to_string_lossy()) {
            cargo.env_remove(variable);
        }
    }
    cargo
        .current_dir(checkout())
        .env("RUSTDOC", release_file("rustdoc"))
        .args(["rustdoc", "--frozen", "--package=tfsdk", "--all-features"])
        .arg("--target-dir")
        .arg(target)
        .args(["--", "-Zunstable-options", "--output-format=json"]);
    succeed(&mut cargo);
    target.join("doc/tfsdk.json")
}

#[test]
fn all_of_it_is_still_there() {
    let current = api_listing::list(&document_the_sdk());
    let breaks = api_changes::breaks(&recorded("api.txt"), &current);
    assert!(
        breaks.is_empty(),
        "these changes would break users of the release:\n  {}",
        breaks.join("\n  ")
    );
    record_if_asked("api.txt", &current);
}
