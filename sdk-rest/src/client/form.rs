//! Bodies as `application/x-www-form-urlencoded`.

use crate::place;
use serde_json::Value as Json;

/// Nested names are written `a[b][0]`. Null and what is empty have an empty value, which is how a form clears.
pub(super) fn pairs(body: &Json) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for (name, value) in body.as_object().into_iter().flatten() {
        add(&mut pairs, name.clone(), value);
    }
    pairs
}

fn add(pairs: &mut Vec<(String, String)>, name: String, value: &Json) {
    match value {
        Json::Object(entries) if !entries.is_empty() => {
            for (key, inner) in entries {
                add(pairs, format!("{name}[{key}]"), inner);
            }
        }
        Json::Array(items) if !items.is_empty() => {
            for (index, inner) in items.iter().enumerate() {
                add(pairs, format!("{name}[{index}]"), inner);
            }
        }
        _ => pairs.push((name, place::text(value).unwrap_or_default())),
    }
}
