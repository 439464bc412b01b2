//! Two outputs of `providers schema -json`, side by side.

use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::fmt;

/// The keys of text that is only for people.
const PROSE: [&str; 4] = [
    "description",
    "description_kind",
    "deprecation_message",
    "summary",
];

/// A place where a port's schema is not its original's. See [`Workspace::schema_differences`](super::Workspace::schema_differences).
#[derive(Clone, Debug)]
pub struct SchemaDifference {
    path: Vec<String>,
    original: Value,
    ported: Value,
    is_harmless: bool,
}

impl SchemaDifference {
    pub(super) fn all(original: &Value, ported: &Value) -> Vec<Self> {
        let (mut found, mut with_blocks) = (Vec::new(), ported.clone());
        collect(&mut Vec::new(), original, ported, &mut found);
        restore_blocks(original, &mut with_blocks);
        let mut left = Vec::new();
        collect(&mut Vec::new(), original, &with_blocks, &mut left);
        for difference in &mut found {
            difference.is_harmless |= left
                .iter()
                .all(|it| it.path != difference.path || it.is_harmless);
        }
        found
    }

    /// By which it can be [accepted](super::Workspace::accept_difference).
    pub fn name(&self) -> String {
        self.path.join(".")
    }

    /// Whether it breaks no configuration in Terraform's own syntax: something new that nobody must write, an
    /// optional or computed attribute that has become both, or a computed block that has become a `plain` attribute.
    pub fn is_harmless(&self) -> bool {
        self.is_harmless
    }
}

/// Gives `ported` what the original has at the place of this name.
pub(super) fn restore(name: &str, original: &Value, ported: &mut Value) {
    let (key, rest) = name.split_once('.').unwrap_or((name, ""));
    match (original.get(key), ported.as_object_mut()) {
        (Some(old), Some(new)) if !rest.is_empty() && new.contains_key(key) => {
            restore(rest, old, &mut new[key])
        }
        (Some(old), Some(new)) => _ = new.insert(key.to_owned(), old.clone()),
        (None, Some(new)) => _ = new.remove(key),
        (_, None) => {}
    }
}

/// Puts the original's block in the place of each computed attribute that users can write as that block.
pub(super) fn restore_blocks(original: &Value, ported: &mut Value) {
    for (name, block) in original["block_types"].as_object().into_iter().flatten() {
        let attribute = &ported["attributes"][name];
        let is_plain_and_computed = attribute["optional"] == true
            && attribute["computed"] == true
            && attribute["sensitive"] != true;
        if is_plain_and_computed && attribute["type"] == type_of_block(block) {
            ported["attributes"]
                .as_object_mut()
                .map(|it| it.remove(name));
            ported["block_types"][name] = block.clone();
        }
    }
    for (key, inner) in ported.as_object_mut().into_iter().flatten() {
        restore_blocks(&original[key], inner);
    }
}

fn type_of_block(nested: &Value) -> Value {
    let members = |kind: &str| nested["block"][kind].as_object().into_iter().flatten();
    let attributes = members("attributes").map(|(name, it)| (name, it["type"].clone()));
    let blocks = members("block_types").map(|(name, it)| (name, type_of_block(it)));
    json!([
        nested["nesting_mode"],
        ["object", Value::from_iter(attributes.chain(blocks))]
    ])
}

/// Of something that the original lacks: a type, an identity, an attribute or a block, or a table of those.
fn must_be_written(path: &[String], addition: &Value) -> bool {
    let is_required = |it: &Value| it["required"] == true || it["min_items"].as_u64() > Some(0);
    let is_table = |name: &String| matches!(&**name, "attributes" | "block_types");
    match path {
        [.., table, _] if is_table(table) => is_required(addition),
        [.., table] if is_table(table) => entries_of(addition).values().any(is_required),
        _ => path.len() > 2,
    }
}

fn collect(
    path: &mut Vec<String>,
    original: &Value,
    ported: &Value,
    found: &mut Vec<SchemaDifference>,
) {
    let entries = [original, ported].map(entries_of);
    let keys = BTreeSet::from_iter(entries.iter().flat_map(Map::keys));
    // An attribute may itself be named `description`, and is then no text.
    for key in keys {
        let [old, new] = entries
            .each_ref()
            .map(|it| it.get(key).unwrap_or(&Value::Null));
        let is_prose = PROSE.contains(&&**key) && !old.is_object() && !new.is_object();
        if old == new || is_prose {
            continue;
        }
        path.push(key.clone());
        let is_parameters = key == "parameters" && old.is_array() && new.is_array();
        if (old.is_object() && new.is_object()) || is_parameters {
            collect(path, old, new, found);
        } else {
            let is_harmless_addition =
                old.is_null() && new.is_object() && !must_be_written(path, new);
            let has_gained_the_other_flag = matches!(&**key, "computed" | "optional")
                && original["required"] != true
                && ported["computed"] == true
                && ported["optional"] == true;
            found.push(SchemaDifference {
                path: path.clone(),
                original: old.clone(),
                ported: new.clone(),
                is_harmless: is_harmless_addition || has_gained_the_other_flag,
            });
        }
        path.pop();
    }
}

fn entries_of(value: &Value) -> Map<String, Value> {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, it)| (index.to_string(), it.clone()))
            .collect(),
        _ => value.as_object().cloned().unwrap_or_default(),
    }
}

impl fmt::Display for SchemaDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |value: &Value| match value {
            Value::Null => "absent".to_owned(),
            Value::Object(_) => "present".to_owned(),
            other => other.to_string(),
        };
        write!(
            f,
            "{}: {} in the original, {} in the port",
            self.name(),
            shown(&self.original),
            shown(&self.ported)
        )
    }
}
