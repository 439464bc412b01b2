//! Terraform's values as an API's JSON, and back, by their shapes.

mod decode;
mod encode;
mod reconcile;
mod union;

pub(crate) use decode::{Decoder, Reading};
pub(crate) use encode::{Carry, Encoder, Sides, Writing, is_bookkeeping, without_masks};
pub(crate) use reconcile::{fill_unknowns, keep_own_keys};

use crate::document::Document;
use serde_json::Value as Json;
use std::borrow::Cow;
use std::sync::LazyLock;
use tfsdk::schema::{Attribute, Contents, Shape};
use tfsdk::value::Value;
use tfsdk_model::rest::{FieldOptions, Rest, Sent};

/// What a reply does not have, or what is not known of an object.
pub(crate) const MISSING: Value = Value::UNKNOWN;

/// The author's functions that a field's options name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Converters {
    /// For a request.
    pub to_wire: Option<fn(Json) -> Json>,
    /// From a reply.
    pub from_wire: Option<fn(Json) -> Json>,
}

pub(crate) fn annotate(
    attribute: &mut Attribute,
    options: FieldOptions,
    converters: Converters,
) -> &mut Attribute {
    if options.replaces() {
        attribute.replace();
    }
    attribute.annotate(options).annotate(converters)
}

pub(crate) fn field_options(attribute: &Attribute) -> &FieldOptions {
    static NONE: LazyLock<FieldOptions> = LazyLock::new(FieldOptions::default);
    attribute.annotation().unwrap_or(&NONE)
}

fn converters(attribute: &Attribute) -> Converters {
    attribute.annotation().copied().unwrap_or_default()
}

/// Where an attribute is on the wire.
pub(crate) trait Places {
    fn sent_at<'a>(&self, attribute: &'a Attribute) -> Cow<'a, str>;
    fn told_at<'a>(&self, attribute: &'a Attribute) -> Cow<'a, str>;
    /// What a reply has there, with each union under the name of its variant.
    fn told_in<'a>(&self, parent: &'a Document, attribute: &Attribute)
    -> Option<Cow<'a, Document>>;
}

impl Places for Rest {
    fn sent_at<'a>(&self, attribute: &'a Attribute) -> Cow<'a, str> {
        self.place_in_requests(attribute.name(), field_options(attribute))
    }

    fn told_at<'a>(&self, attribute: &'a Attribute) -> Cow<'a, str> {
        self.place_in_replies(attribute.name(), field_options(attribute))
    }

    fn told_in<'a>(
        &self,
        parent: &'a Document,
        attribute: &Attribute,
    ) -> Option<Cow<'a, Document>> {
        let found = crate::place::find(parent, &self.told_at(attribute))?;
        Some(match union::Union::of(self, attribute) {
            Some(union) => Cow::Owned(union.read(attribute.shape(), &found)),
            None => found,
        })
    }
}

/// Whether replies have no true value for it.
pub(crate) fn is_hidden(attribute: &Attribute) -> bool {
    attribute.is_unreadable() || attribute.shape().is_write_only()
}

/// Whether the API may hold more at its place than its value shows: others' keys, or an earlier variant's.
pub(crate) fn may_hide_keys(attribute: &Attribute) -> bool {
    let hides = |it: &Attribute| field_options(it).shared || field_options(it).is_union();
    hides(attribute) || attribute.shape().has_attribute(hides)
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
        attributes.insert(name, value);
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
