//! Finding and comparing values in the output of `show -json`.

use serde_json::Value;
use std::collections::BTreeSet;

pub(super) fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn find_resource<'a>(module: &'a Value, address: &str) -> Option<&'a Value> {
    let here = elements(&module["resources"])
        .iter()
        .find(|it| it["address"] == address && it["deposed_key"].is_null());
    here.or_else(|| {
        elements(&module["child_modules"])
            .iter()
            .find_map(|child| find_resource(child, address))
    })
}

/// Follows a path such as `rule.0.port`, stopping early at `true`, which marks a whole unknown.
pub(super) fn follow<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.')
        .filter(|step| !step.is_empty())
        .try_fold(value, |value, step| match value {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            Value::Bool(true) => Some(value),
            _ => value.get(step),
        })
}

/// One line for each attribute that differs.
pub(super) fn differences(
    before: &Value,
    after: &Value,
    unknown: &Value,
    path: &str,
) -> Vec<String> {
    let keys = |value: &Value| match value {
        Value::Object(entries) => entries.keys().cloned().collect(),
        _ => (0..elements(value).len())
            .map(|index| index.to_string())
            .collect::<BTreeSet<_>>(),
    };
    let child = |value: &Value, key: &str| {
        value
            .get(key)
            .or_else(|| value.get(key.parse::<usize>().ok()?))
            .cloned()
            .unwrap_or_default()
    };
    match (before, after) {
        _ if *unknown == true => vec![format!("{path}: {before} -> (known after apply)")],
        (Value::Object(_), Value::Object(_)) | (Value::Array(_), Value::Array(_)) => {
            (&keys(before) | &keys(after))
                .iter()
                .flat_map(|key| {
                    let path = if path.is_empty() {
                        key.clone()
                    } else {
                        format!("{path}.{key}")
                    };
                    differences(
                        &child(before, key),
                        &child(after, key),
                        &child(unknown, key),
                        &path,
                    )
                })
                .collect()
        }
        _ if before == after => Vec::new(),
        _ => vec![format!("{path}: {before} -> {after}")],
    }
}
