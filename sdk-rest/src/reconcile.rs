//! What a reply means, given what Terraform already has. JSON APIs have several ways to say "nothing",
//! and each must read as the configuration spells it, or the plan would never be empty.

use crate::convert::{is_read, zero};
use crate::options::{Clear, Options};
use tfsdk::schema::{Attribute, Contents, Counterpart, Shape};
use tfsdk::value::Value;

impl Options {
    /// Gives every attribute in `found` a value. `known` is the state or plan, or null.
    pub(crate) fn reconcile(&self, shape: &Shape, found: &mut Value, known: &Value) {
        shape.visit_counterparts(found, known, |part| match part.attribute {
            Some(attribute) => self.reconcile_attribute(attribute, part),
            None => self.reconcile(part.shape, part.value, part.other),
        });
    }

    fn reconcile_attribute(&self, attribute: &Attribute, part: Counterpart<'_>) {
        let Counterpart {
            shape,
            value,
            other: known,
            ..
        } = part;
        if !is_read(attribute) {
            *value = if known.is_null() {
                attribute.placeholder()
            } else {
                known.clone()
            };
        } else if value.is_unknown() {
            *value = when_missing(attribute, known);
        } else if self.stands_for_unset(attribute, value) && !shape.means_same(value, known) {
            *value = Value::Null;
        } else {
            self.reconcile(shape, value, known);
        }
    }

    fn stands_for_unset(&self, attribute: &Attribute, value: &Value) -> bool {
        let shape = attribute.shape();
        let has_zeros = self.zero_is_unset || self.clearing(attribute) == Clear::Zero;
        let is_zero = match (shape.holds(), value) {
            (Contents::Object(object), _) => object.attributes().iter().all(|inner| {
                let value = value.get(inner.name());
                value.is_unknown() || *value == zero(inner.shape())
            }),
            (Contents::Json, Value::String(json)) => json == "{}" || json == "[]",
            _ => *value == zero(shape),
        };
        // No API means anything by an empty string or object where it has null too.
        let is_blank = matches!(
            shape.holds(),
            Contents::String | Contents::Json | Contents::Object(_)
        );
        // A computed value may be anything, so its zero causes no change.
        shape.is_nullable()
            && !shape.is_computed()
            && attribute.is_argument()
            && is_zero
            && (has_zeros || is_blank)
    }
}

/// Many APIs leave out what is zero. But a value that would replace the object is not given up on so
/// little evidence.
fn when_missing(attribute: &Attribute, known: &Value) -> Value {
    let shape = attribute.shape();
    let zero = zero(shape);
    let is_known = !known.is_null() && known.is_wholly_known();
    let is_object = matches!(shape.holds(), Contents::Object(_));
    if is_known && (attribute.is_replace() || *known == zero) {
        known.clone()
    } else if shape.is_nullable() {
        Value::Null
    } else if is_known && shape.is_computed() {
        known.clone()
    } else if !is_object && shape.accepts(&zero) {
        zero
    } else if shape.is_computed() {
        Value::UNKNOWN
    } else {
        attribute.placeholder()
    }
}

/// Takes from a reply only what the plan leaves to the provider. If the API has made something else of
/// an argument, the next plan shows that, and a new object is not tainted for it.
pub(crate) fn fill_unknowns(shape: &Shape, planned: &mut Value, found: &Value) {
    if planned.is_unknown() {
        *planned = found.clone();
    } else if !planned.is_wholly_known() && !found.is_null() {
        shape.visit_counterparts(planned, found, |part| {
            fill_unknowns(part.shape, part.value, part.other)
        });
    }
}
