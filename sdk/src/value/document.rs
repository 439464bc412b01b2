//! JSON of no known type, with each part's text at hand, so that numbers keep all their digits.

use super::limits::MAX_DEPTH;
use super::{Number, Value};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

pub(crate) struct Document<'a> {
    pub(crate) text: &'a str,
    pub(crate) content: Content<'a>,
}

pub(crate) enum Content<'a> {
    Number(Number),
    String(String),
    Array(Vec<Document<'a>>),
    Object(BTreeMap<String, Document<'a>>),
    /// Null, a bool, or something past our limits. Only its text tells it apart.
    Other,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(json: &'a [u8]) -> Option<Self> {
        let raw = serde_json::from_slice(json).ok()?;
        Some(Self::at_depth(raw, 0))
    }

    /// The document that a string holds.
    pub(crate) fn in_string(value: &'a Value) -> Option<Self> {
        Self::parse(without_byte_order_mark(value.as_str()?).as_bytes())
    }

    fn at_depth(raw: &'a RawValue, depth: usize) -> Self {
        let text = raw.get();
        let content = Content::parse(text, depth).unwrap_or(Content::Other);
        Self { text, content }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::String(text) => Some(text),
            _ => None,
        }
    }

    /// Whether the two say the same, if a number that is written as a float may have been rounded.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Number(a), Content::Number(b)) => {
                a.to_f64() == b.to_f64() && !self.has_other_last_digits(other)
            }
            (Content::String(a), Content::String(b)) => a == b,
            (Content::Array(a), Content::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.agrees_with(b))
            }
            (Content::Object(a), Content::Object(b)) => {
                let mut values = a.values().zip(b.values());
                a.keys().eq(b.keys()) && values.all(|(a, b)| a.agrees_with(b))
            }
            _ => self.text == other.text,
        }
    }

    /// Whether at some place the two have numbers that differ, though not as `f64`s.
    pub(crate) fn has_other_last_digits(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Number(a), Content::Number(b)) => {
                let is_rounded =
                    is_written_as_float(a, self.text) || is_written_as_float(b, other.text);
                a != b && a.to_f64() == b.to_f64() && !is_rounded
            }
            (Content::Array(a), Content::Array(b)) => {
                a.iter().zip(b).any(|(a, b)| a.has_other_last_digits(b))
            }
            (Content::Object(a), Content::Object(b)) => a
                .iter()
                .any(|(key, a)| b.get(key).is_some_and(|b| a.has_other_last_digits(b))),
            _ => false,
        }
    }

    /// Whether every key in it, at any depth, is at the same place in `other`.
    pub(crate) fn has_only_keys_of(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Array(a), Content::Array(b)) => {
                a.iter().zip(b).all(|(a, b)| a.has_only_keys_of(b))
            }
            (Content::Object(a), Content::Object(b)) => a
                .iter()
                .all(|(key, a)| b.get(key).is_some_and(|b| a.has_only_keys_of(b))),
            _ => true,
        }
    }

    /// A value that documents which agree have in common: each number is the nearest `f64`.
    pub(crate) fn rounded(&self) -> Value {
        match &self.content {
            Content::Number(number) => Value::Number(number.through_f64()),
            Content::String(text) => Value::String(text.clone()),
            Content::Array(items) => Value::List(items.iter().map(Self::rounded).collect()),
            Content::Object(entries) => {
                let entries = entries.iter().map(|(key, it)| (key.clone(), it.rounded()));
                Value::Map(entries.collect())
            }
            Content::Other => Value::Bytes(self.text.into()),
        }
    }
}

impl<'a> Content<'a> {
    fn parse(text: &'a str, depth: usize) -> Option<Self> {
        let child = |raw| Document::at_depth(raw, depth + 1);
        match text.as_bytes().first()? {
            b'"' => serde_json::from_str(text).ok().map(Self::String),
            b'-' | b'0'..=b'9' => text.parse().ok().map(Self::Number),
            b'[' if depth < MAX_DEPTH => {
                let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
                Some(Self::Array(items.into_iter().map(child).collect()))
            }
            b'{' if depth < MAX_DEPTH => {
                let entries: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
                let entries = entries.into_iter().map(|(key, raw)| (key, child(raw)));
                Some(Self::Object(entries.collect()))
            }
            _ => None,
        }
    }
}

/// Whether this is how an `f64` prints: with a point or an exponent, and no more digits than it needs.
fn is_written_as_float(number: &Number, text: &str) -> bool {
    text.contains(['.', 'e', 'E']) && *number == number.through_f64()
}

/// `file()` keeps the mark that some editors write.
pub(crate) fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}
