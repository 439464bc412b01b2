//! What a reply means, given what Terraform already has. JSON APIs have several ways to say "nothing",
//! and each must read as the configuration spells it, or the plan would never be empty.

use super::{Decoder, MISSING, elements, field_options, has_inside, is_set, zero};
use crate::document::is_mask;
use tfsdk::schema::{Attribute, Contents, Shape};
use tfsdk::value::{Path, Value};
use tfsdk_model::rest::{Clear, Sent};

/// What the attributes around a value say of it.
#[derive(Clone, Copy, Default)]
struct Within {
    /// A change replaces the object.
    replace: bool,
    /// It is computed, and a reply may show it only once.
    lasting: bool,
}

impl Within {
    fn enter(self, attribute: &Attribute) -> Self {
        let is_lasting = attribute.is_stable() || attribute.shape().is_sensitive();
        Self {
            replace: self.replace || (attribute.is_replace() && attribute.is_argument()),
            lasting: self.lasting || (is_lasting && !attribute.is_argument()),
        }
    }
}

impl Decoder<'_> {
    /// Gives every attribute in `found` a value, but for those that must stay gaps. `known` is the state
    /// or the plan, and is unknown where nothing is known.
    pub(crate) fn reconcile(&self, shape: &Shape, found: &mut Value, known: &Value) {
        self.parts(shape, found, known, &Path::root(), Within::default());
    }

    fn parts(&self, shape: &Shape, found: &mut Value, known: &Value, path: &Path, within: Within) {
        let has_variant = matches!(&*found, Value::Map(variants) if variants.values().any(is_set));
        shape.visit_counterparts(found, known, |part| {
            let known = if known.is_unknown() {
                known
            } else {
                part.other
            };
            let path = &part.path_in(path);
            let is_variant = matches!(shape.holds(), Contents::Object(it) if it.is_choice());
            match part.attribute {
                // Which variant it is counts, however little that holds.
                Some(it) if is_variant && is_set(part.value) && self.reads(it) => {
                    self.parts(part.shape, part.value, known, path, within.enter(it))
                }
                // A variant with no fields is its own zero, which would otherwise be kept.
                Some(it) if is_variant && has_variant && self.reads(it) => {
                    *part.value = Value::Null
                }
                Some(it) => self.reconcile_attribute(it, part.value, known, path, within.enter(it)),
                None if within.lasting && is_withheld(part.value) && is_set(known) => {
                    *part.value = known.clone()
                }
                None => self.parts(part.shape, part.value, known, path, within),
            }
        });
    }

    fn reconcile_attribute(
        &self,
        attribute: &Attribute,
        value: &mut Value,
        known: &Value,
        path: &Path,
        within: Within,
    ) {
        let shape = attribute.shape();
        if field_options(attribute).shared {
            keep_own_keys(value, known);
        }
        let replaces =
            |it: &Attribute, value: &Value| it.is_replace() && it.is_argument() && is_set(value);
        // What a reply lacks is not known to differ.
        let is_kept = within.replace || has_inside(shape, known, &replaces);
        let is_lacking = is_blank(value) || (is_kept && value.as_str().is_some_and(is_mask));
        if !self.reads(attribute) {
            *value = when_not_read(attribute, known, within);
        } else if let (Contents::Object(object), true) =
            (shape.holds(), is_kept && is_lacking && !within.replace)
        {
            // Only the arguments in it that would replace the object are kept.
            *value = Value::Map(
                object
                    .attributes()
                    .iter()
                    .map(|it| (it.name().to_owned(), MISSING))
                    .collect(),
            );
            self.parts(shape, value, known, path, within);
        } else if is_set(known)
            && ((is_kept && is_lacking) || (within.lasting && is_withheld(value)))
        {
            *value = known.clone();
        } else if self.is_misfit(path) {
            *value = if is_set(known) {
                known.clone()
            } else {
                MISSING
            };
        } else if known.is_unknown() && is_lacking && could_replace(attribute, within) {
            *value = MISSING;
        } else if value.is_unknown() || (is_blank(value) && !shape.can_hold(value)) {
            *value = when_missing(attribute, known);
        } else if self.stands_for_unset(attribute, value)
            && !(is_set(known) && shape.means_same(value, known))
        {
            *value = Value::Null;
        } else {
            self.parts(shape, value, known, path, within);
        }
    }

    fn stands_for_unset(&self, attribute: &Attribute, value: &Value) -> bool {
        let shape = attribute.shape();
        let has_zeros = self.options.zero_is_unset
            || self.options.clearing(field_options(attribute)) == Clear::Zero;
        let is_zero = match (shape.holds(), value) {
            (Contents::Object(object), _) if object.is_choice() => false,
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

/// Of a map that is shared, only the keys that Terraform has put there are its own.
pub(crate) fn keep_own_keys(map: &mut Value, known: &Value) {
    match map {
        Value::Map(entries) if is_set(known) => entries.retain(|key, _| !known.get(key).is_null()),
        _ => *map = MISSING,
    }
}

fn could_replace(attribute: &Attribute, within: Within) -> bool {
    let replaces = |it: &Attribute| it.is_replace() && it.is_argument();
    !attribute.shape().is_computed()
        && (within.replace || attribute.shape().has_attribute(replaces))
}

/// Whether a reply has nothing there, or only empty text.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Map(entries) if !entries.is_empty() => entries.values().all(is_blank),
        _ => !is_set(value) || value.as_str() == Some(""),
    }
}

/// Whether a reply has only what stands in for a secret.
fn is_withheld(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            text.is_empty() || is_mask(text) || text.contains("...") || text.contains('…')
        }
        Value::List(_) | Value::Set(_) | Value::Map(_) => {
            elements(value).into_iter().all(is_withheld)
        }
        _ => !is_set(value),
    }
}

fn when_not_read(attribute: &Attribute, known: &Value, within: Within) -> Value {
    let shape = attribute.shape();
    let cannot_be_null = !shape.is_nullable() && !shape.is_write_only();
    match known {
        _ if is_set(known) => known.clone(),
        _ if known.is_unknown() && could_replace(attribute, within) => MISSING,
        _ if attribute.is_unreadable() && (cannot_be_null || known.is_unknown()) => MISSING,
        _ => attribute.placeholder(),
    }
}

/// Many APIs leave out what is zero.
fn when_missing(attribute: &Attribute, known: &Value) -> Value {
    let shape = attribute.shape();
    let zero = zero(shape);
    let is_known = !known.is_null() && known.is_wholly_known();
    let is_object = matches!(shape.holds(), Contents::Object(_));
    // Such as the default tags, which are computed only to Terraform.
    let is_sent_collection = field_options(attribute).sent == Sent::Always
        && matches!(zero, Value::Map(_) | Value::List(_) | Value::Set(_));
    // No plan depends on it, and an import could not tell that it was once zero.
    let follows_api = shape.is_nullable() && !attribute.is_argument() && !attribute.is_stable();
    if is_known && *known == zero && !follows_api {
        zero
    } else if shape.is_nullable() {
        Value::Null
    } else if is_known && shape.is_computed() && !is_sent_collection {
        known.clone()
    } else if !is_object && shape.accepts(&zero) {
        zero
    } else {
        MISSING
    }
}

/// Takes from a reply only what the plan leaves to the provider. If the API has made something else of
/// an argument, the next plan shows that, and a new object is not tainted for it.
pub(crate) fn fill_unknowns(shape: &Shape, planned: &mut Value, found: &Value) {
    if planned.is_unknown() && shape.is_computed() {
        *planned = found.clone();
    } else if !planned.is_wholly_known() && is_set(found) {
        shape.visit_counterparts(planned, found, |part| {
            // State has null for a value that was never recorded, which leaves it unknown.
            if !part.other.is_null() || part.shape.is_nullable() {
                fill_unknowns(part.shape, part.value, part.other);
            }
        });
    }
}
