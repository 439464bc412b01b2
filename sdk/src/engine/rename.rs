//! Stored JSON in which an attribute may have one of its former names.

use crate::registry::upgrades::Upgrade;
use crate::schema::{Attribute, Kind, Shape};
use crate::{Attributes, Result};
use serde_json::value::{RawValue, to_raw_value};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Raw, so that numbers keep their digits.
type Json = Box<RawValue>;
type Entries = BTreeMap<String, Json>;

/// The JSON with each renamed attribute under every name that it has had.
pub(super) fn under_all_names<'j>(shape: &Shape, json: &'j [u8]) -> Cow<'j, [u8]> {
    if !has_other_names(shape) {
        return json.into();
    }
    let stored = serde_json::from_slice(json).ok();
    match stored.and_then(|stored| rewritten(shape, stored)) {
        Some(renamed) => renamed.get().as_bytes().to_vec().into(),
        // Decoding will say what is wrong with it.
        None => json.into(),
    }
}

/// An old form may be from before a rename or after it, so it is offered every name. One that
/// refuses unknown fields gets the state as it is.
pub(super) fn convert_old_form(
    convert: &Upgrade,
    shape: &Shape,
    json: &[u8],
) -> Result<Attributes> {
    match under_all_names(shape, json) {
        Cow::Borrowed(json) => convert(json),
        Cow::Owned(renamed) => convert(&renamed).or_else(|error| convert(json).or(Err(error))),
    }
}

fn has_other_names(shape: &Shape) -> bool {
    shape.any_attribute(&|it| it.other_names().next().is_some())
}

fn rewrite(shape: &Shape, stored: &mut Json) {
    if has_other_names(shape)
        && let Some(renamed) = rewritten(shape, stored)
    {
        *stored = renamed;
    }
}

/// An old form may have a list where there is now one object, or the reverse.
fn rewritten(shape: &Shape, stored: &RawValue) -> Option<Json> {
    if stored.get().starts_with('[') {
        let mut items: Vec<Json> = serde_json::from_str(stored.get()).ok()?;
        let elements = match &shape.kind {
            Kind::Object(_) => std::slice::from_ref(shape),
            _ => shape.elements(),
        };
        for (item, element) in items.iter_mut().zip(elements.iter().cycle()) {
            rewrite(element, item);
        }
        return to_raw_value(&items).ok();
    }
    let mut entries: Entries = serde_json::from_str(stored.get()).ok()?;
    match &shape.kind {
        Kind::List(element) | Kind::Set(element) => return rewritten(element, stored),
        Kind::Map(element) => {
            for entry in entries.values_mut() {
                rewrite(element, entry);
            }
        }
        _ => {
            for attribute in shape.attributes() {
                rewrite_attribute(attribute, &mut entries);
            }
        }
    }
    to_raw_value(&entries).ok()
}

fn rewrite_attribute(attribute: &Attribute, entries: &mut Entries) {
    let stored = attribute.all_names().filter_map(|name| entries.get(name));
    let Some(mut value) = stored.min_by_key(|it| it.get() == "null").cloned() else {
        return;
    };
    rewrite(&attribute.shape, &mut value);
    for name in attribute.all_names() {
        entries.insert(name.into(), value.clone());
    }
}
