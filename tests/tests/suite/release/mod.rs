//! What was written against the release keeps working. `tests/release` records what it offered.

mod api;
mod api_changes;
mod api_listing;

use std::path::PathBuf;
use tfsdk_tests::checkout;

fn release_file(name: &str) -> PathBuf {
    checkout().join("tests/release").join(name)
}

fn recorded(name: &str) -> String {
    std::fs::read_to_string(release_file(name)).unwrap()
}

/// Called only after a check has passed, so that recording cannot hide a break.
fn record_if_asked(name: &str, text: &str) {
    if std::env::var_os("TFSDK_RECORD_RELEASE").is_some() {
        std::fs::write(release_file(name), text).unwrap();
    }
}
