//! Finds the text in a value that its schema calls secret.

use super::{Place, Shape};
use crate::value::Value;
use crate::value::document::{Content, Document};
use std::borrow::Cow;

impl Shape {
    /// The sensitive and write-only strings, numbers and map keys in `value`.
    pub(crate) fn secrets_in<'v>(&self, value: &'v Value) -> Vec<Cow<'v, str>> {
        let mut found = Vec::new();
        find_secrets(self, value, &mut found);
        found
    }
}

fn find_secrets<'v>(shape: &Shape, value: &'v Value, found: &mut Vec<Cow<'v, str>>) {
    if shape.is_secret() {
        return take_all_text(shape, value, found);
    }
    if shape.is_leaf() {
        return;
    }
    for child in shape.children(value) {
        find_secrets(child.shape, child.value, found);
    }
}

fn take_all_text<'v>(shape: &Shape, value: &'v Value, found: &mut Vec<Cow<'v, str>>) {
    match value {
        Value::String(text) => {
            found.push(text.into());
            if shape.holds_json
                && let Some(document) = Document::in_string(value)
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
fn take_json_text(document: Document<'_>, found: &mut Vec<Cow<'_, str>>) {
    match document.content {
        Content::String(text) => found.push(text.into()),
        Content::Number(number) => found.push(number.to_string().into()),
        Content::Array(items) => {
            for item in items {
                take_json_text(item, found);
            }
        }
        Content::Object(entries) => {
            for entry in entries.into_values() {
                take_json_text(entry, found);
            }
        }
        Content::Other => {}
    }
}
