//! Terraform's values as an API's JSON, and back, by their shapes.

mod decode;
mod encode;
mod reconcile;

pub(crate) use decode::{Decoder, Reading};
pub(crate) use encode::{Carry, Encoder, Sides, Writing};
pub(crate) use reconcile::fill_unknowns;

use crate::options::{Case, Clear, FieldOptions, Options, Sent};
use tfsdk::schema::{Attribute, Contents, Shape};
use tfsdk::value::Value;

/// What a reply does not have, or what is not known of an object.
pub(crate) const MISSING: Value = Value::UNKNOWN;

pub(crate) fn field_options(attribute: &Attribute) -> FieldOptions {
    attribute.annotation().cloned().unwrap_or_default()
}

impl Options {
    pub(crate) fn place_in_requests(&self, attribute: &Attribute) -> String {
        let named = field_options(attribute).name;
        named.map_or_else(|| self.case.apply(attribute.name()), str::to_owned)
    }

    pub(crate) fn place_in_replies(&self, attribute: &Attribute) -> String {
        let named = field_options(attribute).read;
        named.map_or_else(|| self.place_in_requests(attribute), str::to_owned)
    }

    pub(crate) fn clearing(&self, attribute: &Attribute) -> Clear {
        field_options(attribute).clear.unwrap_or(self.clear)
    }
}

/// Whether replies have no true value for it.
pub(crate) fn is_hidden(attribute: &Attribute) -> bool {
    attribute.is_unreadable() || attribute.shape().is_write_only()
}

pub(crate) fn is_read(attribute: &Attribute) -> bool {
    !is_hidden(attribute) && field_options(attribute).sent != Sent::Skip
}

/// Whether it is neither null nor unknown.
pub(crate) fn is_set(value: &Value) -> bool {
    !value.is_null() && !value.is_unknown()
}

/// An attribute of an object. Nothing is known of the attributes of an unknown one.
pub(crate) fn attribute_of<'a>(object: &'a Value, name: &str) -> &'a Value {
    if object.is_unknown() {
        object
    } else {
        object.get(name)
    }
}

pub(crate) fn set(object: &mut Value, name: &str, value: Value) {
    if let Value::Map(attributes) = object {
        attributes.insert(name.to_owned(), value);
    }
}

/// The elements of a list, set or map.
pub(crate) fn elements(collection: &Value) -> Vec<&Value> {
    match collection {
        Value::List(items) | Value::Set(items) => items.iter().collect(),
        Value::Map(entries) => entries.values().collect(),
        _ => Vec::new(),
    }
}

/// Whether some attribute in the value, at any depth, passes `test`.
pub(crate) fn has_inside(
    shape: &Shape,
    value: &Value,
    test: &dyn Fn(&Attribute, &Value) -> bool,
) -> bool {
    match shape.holds() {
        Contents::Object(object) if is_set(value) => object.attributes().iter().any(|attribute| {
            let value = value.get(attribute.name());
            test(attribute, value) || has_inside(attribute.shape(), value, test)
        }),
        Contents::List(element) | Contents::Set(element) | Contents::Map(element) => {
            elements(value)
                .iter()
                .any(|it| has_inside(element, it, test))
        }
        _ => false,
    }
}

/// Gives this value to each attribute, at any depth, that passes `test`.
pub(crate) fn put_where(
    shape: &Shape,
    object: &mut Value,
    test: &dyn Fn(&Attribute, &Value) -> bool,
    value: &Value,
) {
    shape.visit_counterparts(object, &Value::Null, |part| match part.attribute {
        Some(attribute) if test(attribute, part.value) => *part.value = value.clone(),
        _ => put_where(part.shape, part.value, test, value),
    });
}

/// What Go, and APIs written in it, have for a value that is not set.
pub(crate) fn zero(shape: &Shape) -> Value {
    match shape.holds() {
        Contents::Bool => false.into(),
        Contents::Number => 0.into(),
        Contents::String => "".into(),
        Contents::Json => "{}".into(),
        Contents::List(_) => Value::List(Vec::new()),
        Contents::Set(_) => Value::Set(Vec::new()),
        Contents::Map(_) | Contents::Object(_) => Value::Map(Default::default()),
        _ => Value::Null,
    }
}

impl Case {
    fn apply(self, name: &str) -> String {
        let capitalised = |word: &str| {
            let (first, rest) = word.split_at(word.len().min(1));
            first.to_uppercase() + rest
        };
        let (first, rest) = name.split_once('_').unwrap_or((name, ""));
        match self {
            Self::Snake => name.to_owned(),
            Self::Kebab => name.replace('_', "-"),
            Self::Pascal => name.split('_').map(capitalised).collect(),
            Self::Camel => first.to_owned() + &String::from_iter(rest.split('_').map(capitalised)),
        }
    }
}
