//! The Rust API of each crate that authors depend on, with all features.

use super::{assert_as_recorded, release_file};
use crate::succeed;
use std::path::{Path, PathBuf};
use std::process::Command;
use tfsdk_tests::checkout;

const CRATES: [&str; 4] = ["tfsdk", "tfsdk-model", "tfsdk-rest", "tfsdk-test"];

/// Cargo sets these for a test. Passed on, they would make it run build scripts again.
fn describes_this_package(variable: &str) -> bool {
    variable.starts_with("CARGO_PKG_") || variable.starts_with("CARGO_MANIFEST_")
}

/// Returns the folder that has a JSON file for each.
fn document_the_crates() -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    let mut cargo = Command::new(env!("CARGO"));
    for (variable, _) in std::env::vars_os() {
        if describes_this_package(&variable.to_string_lossy()) {
            cargo.env_remove(variable);
        }
    }
    cargo
        .current_dir(checkout())
        .env("RUSTDOC", release_file("rustdoc"))
        .env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json")
        .args(["doc", "--frozen", "--no-deps", "--all-features"])
        .args(CRATES.map(|it| format!("--package={it}")))
        .arg("--target-dir")
        .arg(&target);
    succeed(&mut cargo);
    target.join("doc")
}

#[test]
fn each_is_as_recorded() {
    let folder = document_the_crates();
    for name in CRATES {
        let listing = public_api::Builder::from_rustdoc_json(
            folder.join(name.replace('-', "_")).with_extension("json"),
        )
        .omit_blanket_impls(true)
        .omit_auto_trait_impls(true)
        .omit_auto_derived_impls(true)
        .build();
        assert_as_recorded(&format!("{name}.txt"), &listing.unwrap().to_string());
    }
}
