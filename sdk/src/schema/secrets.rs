//! Finds the text in a value that its schema calls secret.

use super::{Place, Shape};
use crate::value::Value;
use std::borrow::Cow;

impl Shape {
    /// The sensitive and write-only strings, numbers and map keys in `value`.
    pub(crate) fn secrets_in<'v>(&self, value: &'v Value) -> Vec<Cow<'v, str>> {
        let mut found = Vec::new();
        find_secrets(self, value, &mut found);
        found
    }

    fn is_json(&self) -> bool {
        self.format.as_deref() == Some("JSON")
    }
}

fn find_secrets<'v>(shape: &Shape, value: &'v Value, found: &mut Vec<Cow<'v, str>>) {
    if shape.is_secret() {
        return take_all_text(shape, value, found);
    }
    for child in shape.children(value) {
        find_secrets(child.shape, child.value, found);
    }
}

fn take_all_text<'v>(shape: &Shape, value: &'v Value, found: &mut Vec<Cow<'v, str>>) {
    match value {
        Value::String(text) => {
            found.push(text.into());
            if shape.is_json()
                && let Ok(document) = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            {
                take_json_text(document, found);
            }
        }
        Value::Bytes(bytes) => found.push(String::from_utf8_lossy(bytes)),
        Value::Number(number) => found.push(number.to_string().into()),
        _ if shape.is_leaf() => {
            for inner in value.children() {
                take_all_text(shape, inner, found);
            }
        }
        _ => {
            for child in shape.children(value) {
                if let Place::Key(key) = child.place {
                    found.push(key.into());
                }
                take_all_text(child.shape, child.value, found);
            }
        }
    }
}

/// Keys are left, since most are the names of fields.
fn take_json_text(document: serde_json::Value, found: &mut Vec<Cow<'_, str>>) {
    match document {
        serde_json::Value::String(text) => found.push(text.into()),
        serde_json::Value::Number(number) => found.push(number.to_string().into()),
        serde_json::Value::Array(items) => {
            for item in items {
                take_json_text(item, found);
            }
        }
        serde_json::Value::Object(entries) => {
            for entry in entries.into_values() {
                take_json_text(entry, found);
            }
        }
        serde_json::Value::Null | serde_json::Value::Bool(_) => {}
    }
}
