//! Whether two values mean the same.

use super::pairing::Pairing;
use super::{Attribute, Kind, Shape};
use crate::value::{Map, Value, hash_of};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// How closely to look. In every case an unknown that the provider will fill matches anything, one
/// that the host will fill matches nothing, and a type's own equality is honoured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    Strict,
    /// Null also matches an empty collection.
    Lenient,
    /// Lenient, and computed attributes are passed over.
    Arguments,
}

/// Terraform normalises all text, in replies too.
fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

pub(crate) fn entry<'m>(entries: &'m Map, key: &str) -> Option<(&'m String, &'m Value)> {
    entries.get_key_value(key).or_else(|| {
        let key = (!key.is_ascii()).then(|| nfc(key))?;
        entries
            .get_key_value(&*key)
            .or_else(|| entries.iter().find(|(other, _)| nfc(other) == key))
    })
}

fn normalised(value: &Value) -> Value {
    let mut value = value.clone();
    fn visit(value: &mut Value) {
        match value {
            Value::String(text) => *text = nfc(text).into_owned(),
            _ => value.children_mut().for_each(visit),
        }
    }
    visit(&mut value);
    value
}

impl Likeness {
    pub(crate) fn holds(self, shape: &Shape, a: &Value, b: &Value) -> bool {
        if a.is_left_to_provider() || b.is_left_to_provider() {
            return true;
        }
        if a.is_unknown() || b.is_unknown() {
            return false;
        }
        if a.is_null() || b.is_null() {
            let is_nothing =
                |value: &Value| value.is_null() || (self != Self::Strict && shape.is_empty(value));
            return is_nothing(a) && is_nothing(b);
        }
        if let Some(equal) = shape.equality
            && a.is_wholly_known()
            && b.is_wholly_known()
            && (a == b || equal(a, b))
        {
            return true;
        }
        match (&shape.kind, a, b) {
            (Kind::Object(object), ..) => object
                .attributes
                .iter()
                .filter(|attribute| self.sees(attribute))
                .all(|Attribute { name, shape, .. }| self.holds(shape, a.get(name), b.get(name))),
            (Kind::Map(element), Value::Map(a), Value::Map(b)) => {
                a.len() == b.len()
                    && a.iter().all(|(key, a)| {
                        entry(b, key).is_some_and(|(_, b)| self.holds(element, a, b))
                    })
            }
            (Kind::Set(element), Value::Set(a), Value::Set(b)) => {
                a.len() == b.len() && Pairing::new(element, a, b).by_likeness(self).is_complete()
            }
            (_, Value::List(a), Value::List(b)) => {
                let mut items = shape.elements().iter().cycle().zip(a.iter().zip(b));
                a.len() == b.len() && items.all(|(element, (a, b))| self.holds(element, a, b))
            }
            (_, Value::String(a), Value::String(b)) => a == b || nfc(a) == nfc(b),
            (Kind::Dynamic, ..) => {
                a.is_wholly_known() && (a == b || normalised(a) == normalised(b))
            }
            _ => a == b,
        }
    }

    pub(super) fn sees(self, attribute: &Attribute) -> bool {
        !(attribute.shape.write_only || (self == Self::Arguments && attribute.shape.computed))
    }
}

/// Whether a digest covers values whose type has its own equality.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Counts,
    Ignored,
}

impl Shape {
    pub(crate) fn is_empty(&self, value: &Value) -> bool {
        self.element().is_some() && value.is_empty_collection()
    }

    /// A hash that values alike in any way share, provided that they are spelt alike or spelling is
    /// ignored. It leaves out computed attributes.
    pub(crate) fn digest(&self, value: &Value, spelling: Spelling) -> u64 {
        if value.is_null()
            || self.is_empty(value)
            || (self.equality.is_some() && spelling == Spelling::Ignored)
        {
            return 0;
        }
        let chain = |sum: u64, next: u64| hash_of((sum, next));
        match (&self.kind, value) {
            (Kind::Object(object), _) => {
                let arguments = object
                    .attributes
                    .iter()
                    .filter(|attribute| Likeness::Arguments.sees(attribute));
                arguments
                    .map(|a| a.shape.digest(value.get(&a.name), spelling))
                    .fold(1, chain)
            }
            (Kind::Map(element), Value::Map(entries)) => {
                let entries = entries
                    .iter()
                    .map(|(key, item)| hash_of((nfc(key), element.digest(item, spelling))));
                entries.fold(1, u64::wrapping_add)
            }
            (Kind::Set(element), Value::Set(items)) => items
                .iter()
                .map(|item| element.digest(item, spelling))
                .fold(1, u64::wrapping_add),
            (_, Value::List(items)) => {
                let items = self.elements().iter().cycle().zip(items);
                items
                    .map(|(element, item)| element.digest(item, spelling))
                    .fold(1, chain)
            }
            (_, Value::String(text)) => hash_of(nfc(text)),
            (Kind::Dynamic, _) => 1,
            _ => hash_of(value),
        }
    }
}
