//! Snapshots of what authors write against, in `tests/release`. A change records them again, beside its
//! upgrade step in the changelog.

mod api;
mod commands;
mod macros;

use crate::by_hand;
use std::path::PathBuf;
use std::process::Command;
use tfsdk_test::Workspace;
use tfsdk_tests::checkout;

fn release_file(name: &str) -> PathBuf {
    checkout().join("tests/release").join(name)
}

#[track_caller]
fn assert_as_recorded(name: &str, text: &str) {
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(release_file(name), text).unwrap();
    }
    let recorded = std::fs::read_to_string(release_file(name)).unwrap();
    let [old, new] = [&recorded, text].map(|it| std::collections::BTreeSet::from_iter(it.lines()));
    assert!(
        recorded == text,
        "{name} has changed. If that is meant, record it with BLESS=1, and give any upgrade step in CHANGELOG.md.\nGone: {:#?}\nNew: {:#?}",
        old.difference(&new).collect::<Vec<_>>(),
        new.difference(&old).collect::<Vec<_>>(),
    );
}

/// The provider in `tests/release/provider.rs`, run by hand in the workspace.
fn frozen(tf: &Workspace, arguments: &[&str]) -> Command {
    let mut command = by_hand(tf, arguments);
    command.env("FX_RELEASE", "frozen");
    command
}
