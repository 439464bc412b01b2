//! Finding resources in a state file.

use super::values::{elements, text};
use serde_json::Value;
use std::path::Path;

pub(super) const STATE: &str = "terraform.tfstate";

pub(super) struct Instance {
    pub(super) address: String,
    pub(super) type_name: String,
    pub(super) attributes: Value,
    /// Null under a host that keeps none.
    pub(super) identity: Value,
}

/// A state file as it was at one time. It is parsed only when a test asks.
pub(super) struct Snapshot(Vec<u8>);

impl Snapshot {
    /// A missing file is an empty state.
    pub(super) fn of(file: &Path) -> Self {
        Self(std::fs::read(file).unwrap_or_default())
    }

    pub(super) fn has_private_state(&self) -> bool {
        let state: Value = serde_json::from_slice(&self.0).unwrap_or_default();
        let resources = elements(&state["resources"]).iter();
        let mut instances = resources.flat_map(|it| elements(&it["instances"]));
        instances.any(|it| !it["private"].is_null())
    }

    pub(super) fn find(&self, address: &str) -> Option<Instance> {
        let state = serde_json::from_slice(&self.0).ok()?;
        instances(&state)
            .into_iter()
            .find(|it| it.address == address)
    }
}

/// Those that are not deposed.
fn instances(state: &Value) -> Vec<Instance> {
    let mut found = Vec::new();
    for resource in elements(&state["resources"]) {
        let instances = elements(&resource["instances"]).iter();
        for instance in instances.filter(|it| it["deposed"].is_null()) {
            found.push(Instance {
                address: address(resource, instance),
                type_name: text(&resource["type"]).to_owned(),
                attributes: instance["attributes"].clone(),
                identity: instance["identity"].clone(),
            });
        }
    }
    found
}

fn address(resource: &Value, instance: &Value) -> String {
    let mut parts = Vec::from_iter(resource["module"].as_str());
    if resource["mode"] == "data" {
        parts.push("data");
    }
    parts.extend([text(&resource["type"]), text(&resource["name"])]);
    let address = parts.join(".");
    match instance.get("index_key") {
        Some(key) => {
            let in_hcl = key.to_string().replace("${", "$${").replace("%{", "%%{");
            format!("{address}[{in_hcl}]")
        }
        None => address,
    }
}
