//! Holding an imported object against the one that was created.

use super::runner::Runner;
use super::state::{Instance, Snapshot};
use super::values::{differences, elements, text};
use crate::tooling::comparison;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

#[track_caller]
pub(super) fn find(state: &Path, address: &str) -> Instance {
    let Some(instance) = Snapshot::of(state).find(address) else {
        panic!("there is no {address} in the state")
    };
    instance
}

/// One line for each value of `imported` that is not as `stored`, outside the `excused` attributes.
pub(super) fn differences_outside(
    stored: &Instance,
    imported: &Instance,
    excused: &[&str],
) -> Vec<String> {
    let compared = |instance: &Instance| {
        let mut attributes = instance.attributes.as_object().cloned().unwrap_or_default();
        attributes.retain(|name, _| !excused.contains(&name.as_str()));
        Value::Object(attributes)
    };
    differences(
        &compared(stored),
        &compared(imported),
        &Value::Null,
        &stored.address,
    )
}

/// The attributes that the provider takes to be the same in both. One that cannot be asked, such as
/// another SDK's, names none, so that all are compared as they are spelt.
pub(super) fn alike(
    runner: &Runner,
    provider: &Path,
    stored: &Instance,
    imported: &Instance,
) -> Vec<String> {
    let file = runner.root.path().join("comparison.json");
    let question = json!({
        "type": stored.type_name,
        "stored": stored.attributes,
        "imported": imported.attributes,
    });
    fs::write(&file, question.to_string()).expect("cannot write in the scratch folder");
    let mut command = runner.program(provider);
    command.arg(comparison::FLAG).arg(&file);
    command.output().expect("cannot run the provider");
    let answer = fs::read(&file).expect("cannot read in the scratch folder");
    let answer: Value = serde_json::from_slice(&answer).expect("the provider answers in JSON");
    let names = elements(&answer["alike"]).iter();
    names.map(|name| text(name).to_owned()).collect()
}
