//! Terraform normalises all text to NFC, in replies too, so text is compared in that form.

use super::{Map, Value};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

pub(crate) fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// The entry whose key is `key`, once both are normalised.
pub(crate) fn find_entry<'m>(entries: &'m Map, key: &str) -> Option<(&'m str, &'m Value)> {
    let exact = entries.get_key_value(key);
    if exact.is_some() || key.is_ascii() {
        return exact;
    }
    let key = nfc(key);
    entries
        .get_key_value(&key)
        .or_else(|| entries.iter().find(|(other, _)| nfc(other) == key))
}

/// A copy with every string normalised.
pub(crate) fn normalised(value: &Value) -> Value {
    let mut copy = value.clone();
    normalise(&mut copy);
    copy
}

fn normalise(value: &mut Value) {
    match value {
        Value::String(text) => *text = nfc(text).into_owned(),
        _ => value.children_mut().for_each(normalise),
    }
}
