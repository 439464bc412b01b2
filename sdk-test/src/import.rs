//! Holding an imported object against the one that was created.

use super::questions::ask;
use super::runner::Runner;
use super::state::{Instance, Snapshot};
use super::values::differences;
use serde_json::Value;
use std::path::Path;
use tfsdk_model::questions::Alike;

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
    let question = Alike {
        stored: stored.attributes.clone(),
        imported: imported.attributes.clone(),
    };
    ask(runner, provider, &stored.type_name, question).unwrap_or_default()
}
