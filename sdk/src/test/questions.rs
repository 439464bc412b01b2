//! Asks the provider's binary what only it knows. `tooling::questions` has the other side.

use super::runner::Runner;
use crate::tooling::questions::FLAG;
use serde_json::Value;
use std::fs;
use std::path::Path;

/// Fails, with what it printed, for a binary that is of another SDK or lacks the `cli` feature.
pub(super) fn ask(runner: &Runner, provider: &Path, question: &Value) -> Result<Value, String> {
    let file = runner.root.path().join("question.json");
    fs::write(&file, question.to_string()).expect("cannot write in the scratch folder");
    let mut command = runner.program(provider);
    let output = command
        .arg(FLAG)
        .arg(&file)
        .output()
        .expect("cannot run the provider");
    let reply = fs::read(&file).expect("cannot read in the scratch folder");
    let mut reply: Value = serde_json::from_slice(&reply).expect("the provider answers in JSON");
    let answer = reply.get_mut("answer").map(Value::take);
    answer.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())
}
