//! What was written against the release keeps working. `tests/release` records what it offered.

mod api;
mod api_changes;
mod api_listing;
mod commands;
mod macros;

use crate::by_hand;
use std::path::PathBuf;
use std::process::Command;
use tfsdk::test::Workspace;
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

/// The provider in `tests/release/provider.rs`, run by hand in the workspace.
fn frozen(tf: &Workspace, arguments: &[&str]) -> Command {
    let mut command = by_hand(tf, arguments);
    command.env("FX_RELEASE", "frozen");
    command
}
