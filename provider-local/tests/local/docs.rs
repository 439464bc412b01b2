//! The committed registry pages.

use crate::{PROVIDER, local};
use std::path::Path;
use std::process::Command;
use tfsdk_tests::host::Host;
use tfsdk_tests::validate_examples;

#[test]
fn are_current() {
    let output = Command::new(PROVIDER)
        .args(["docs", "--check"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn every_example_validates() {
    assert_eq!(
        validate_examples(
            &mut local(Host::TERRAFORM),
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")
        ),
        14
    );
}
