//! Asks the provider's binary what only it knows.

use super::runner::Runner;
use std::fs;
use std::path::Path;
use tfsdk_model::questions::{Ask, Asked, FLAG};

/// Fails, with what it printed, for a binary that is of another SDK or lacks the `cli` feature.
pub(super) fn ask<Q: Ask>(
    runner: &Runner,
    provider: &Path,
    type_name: &str,
    question: Q,
) -> Result<Q::Answer, String> {
    let file = runner.root.path().join("question.json");
    let asked = Asked {
        type_name: type_name.to_owned(),
        question: question.into(),
    };
    fs::write(&file, serde_json::json!(asked).to_string())
        .expect("cannot write in the scratch folder");
    let mut command = runner.program(provider);
    let output = command
        .arg(FLAG)
        .arg(&file)
        .output()
        .expect("cannot run the provider");
    let reply = fs::read(&file).expect("cannot read in the scratch folder");
    serde_json::from_slice(&reply).map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())
}
