//! Two outputs of `providers schema -json`, side by side.

use serde_json::{Map, Value};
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
        let mut found = Vec::new();
        collect(&mut Vec::new(), original, ported, &mut found);
        found
    }

    /// Whether an optional argument has only become computed too, which users do not notice.
    pub fn is_harmless(&self) -> bool {
        self.is_harmless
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
            let is_harmless = key == "computed"
                && *new == true
                && original["optional"] == true
                && ported["optional"] == true;
            found.push(SchemaDifference {
                path: path.clone(),
                original: old.clone(),
                ported: new.clone(),
                is_harmless,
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
            self.path.join("."),
            shown(&self.original),
            shown(&self.ported)
        )
    }
}
