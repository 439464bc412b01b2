//! What the project's tests and benchmarks share: the real CLIs, and a stand-in host for what no CLI
//! would send.
#![allow(missing_docs)]

pub mod certificate;
pub mod client;
pub mod consul;
pub mod debugging;
mod examples;
pub mod gitea;
pub mod host;
pub mod items;
pub mod kinto;
pub mod mock;
pub mod postgresql;
pub mod process;
pub mod random;
pub mod values;

pub use examples::validate_examples;

use std::path::Path;
use std::time::{Duration, Instant};

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The limit is only there to end a test that would hang.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Whether the process exists and is not merely waiting to be reaped.
pub fn is_running(pid: &str) -> bool {
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", pid.trim()])
        .output()
        .unwrap()
        .stdout;
    !state.is_empty() && !state.trim_ascii().starts_with(b"Z")
}

/// A negative target is a process group.
pub fn signal(name: &str, target: impl ToString) {
    let sent = std::process::Command::new("bash")
        .args([
            "-c",
            r#"kill -s "$0" -- "$1""#,
            name,
            target.to_string().trim(),
        ])
        .status();
    assert!(sent.unwrap().success());
}

#[track_caller]
pub fn assert_contains(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(
        !text.contains(part),
        "expected no {part:?} in: {:#?}",
        text.lines()
            .filter(|it| it.contains(part))
            .collect::<Vec<_>>()
    );
}
