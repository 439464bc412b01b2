//! Terraform normalises all text to NFC, in replies too, so text is compared in that form.

use super::Value;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

pub(crate) fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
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
