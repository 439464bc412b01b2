//! Finding and comparing values in the output of `show -json`.

use serde_json::Value;
use std::collections::BTreeSet;

pub(super) fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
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

/// The steps of a path such as `rule.0.port`.
pub(super) fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').filter(|step| !step.is_empty())
}

fn child<'a>(value: &'a Value, step: &str) -> Option<&'a Value> {
    match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    }
}

pub(super) fn follow<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    steps(path).try_fold(value, child)
}

/// Whether a plan's `after_unknown` marks something that the path leads into.
pub(super) fn is_inside_unknown(mut marks: &Value, path: &str) -> bool {
    for step in steps(path) {
        if *marks == true {
            return true;
        }
        marks = child(marks, step).unwrap_or(&Value::Null);
    }
    false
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
    let child = |value: &Value, key: &str| child(value, key).cloned().unwrap_or_default();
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
