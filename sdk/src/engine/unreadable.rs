//! Attributes that the API never returns.
//!
//! An import stores them as null, and lists them in private state as unrecorded. The first plan that
//! configures one then changes the state, and so can take it off the list.

use super::private::Private;
use crate::Attributes;
use crate::schema::{Attribute, Place, Schema, Shape};
use crate::value::{Value, json};
use std::collections::BTreeMap;

/// No field can have this name.
const PRIVATE_KEY: &str = "tfsdk.unrecorded";

/// The attributes whose real value is not known, by their path without indices. Each has the JSON of
/// what `import` put there, for a Rust field that cannot be null.
#[derive(Default)]
pub(super) struct Unrecorded(BTreeMap<String, String>);

/// An unreadable attribute of one object.
struct Site<'a> {
    attribute: &'a Attribute,
    path: &'a str,
    value: &'a mut Value,
    /// What the same object has in the other value, if it is there.
    other: Option<&'a Value>,
}

impl Unrecorded {
    /// Takes the unreadable values out of an imported state.
    pub(super) fn take_from(schema: &Schema, state: &mut Value) -> Self {
        let mut unrecorded = Self::default();
        visit(schema, state, &Value::Null, &mut |site| {
            let imported = std::mem::replace(site.value, site.attribute.absent());
            let shape = &site.attribute.shape;
            let is_needed = !shape.nullable && !shape.computed;
            let stand_in = json::encode(&imported).ok().filter(|_| is_needed);
            unrecorded
                .0
                .insert(site.path.into(), stand_in.unwrap_or_default());
        });
        unrecorded
    }

    pub(super) fn load(private: &Private) -> Self {
        Self(private.get(PRIVATE_KEY).unwrap_or_default())
    }

    pub(super) fn store(&self, private: &mut Private) {
        private.set(PRIVATE_KEY, Some(&self.0).filter(|it| !it.is_empty()));
    }

    fn lists(&self, site: &Site<'_>) -> bool {
        self.0.contains_key(site.path)
    }

    /// Opening a state gives it defaults, which say nothing about an imported object.
    pub(super) fn erase(&self, schema: &Schema, state: &mut Value) {
        if self.0.is_empty() {
            return;
        }
        visit(schema, state, &Value::Null, &mut |site| {
            if self.lists(&site) {
                *site.value = site.attribute.absent();
            }
        });
    }

    /// The prior state, as if the object had been created with what is now wanted. A value that is not
    /// known yet matches anything.
    pub(super) fn adopt(&self, schema: &Schema, mut prior: Value, wanted: &Value) -> Value {
        if self.0.is_empty() {
            return prior;
        }
        visit(schema, &mut prior, wanted, &mut |site| {
            let Some(wanted) = site.other.filter(|_| self.lists(&site)) else {
                return;
            };
            if wanted.is_wholly_known() {
                *site.value = wanted.clone();
            } else if !wanted.is_left_to_provider() {
                *site.value = Value::UNKNOWN;
            }
        });
        prior
    }

    /// A state that the author's struct can hold.
    pub(super) fn with_stand_ins(&self, schema: &Schema, mut state: Value) -> Value {
        visit(schema, &mut state, &Value::Null, &mut |site| {
            let shape = &site.attribute.shape;
            if site.value.is_unknown() {
                *site.value = Value::Null;
            }
            if site.value.is_null() && !shape.nullable {
                *site.value = self.stand_in(&site);
            } else if site.attribute.block {
                *site.value = shape.with_defaults(std::mem::take(site.value));
            }
        });
        state
    }

    fn stand_in(&self, site: &Site<'_>) -> Value {
        let ty = site.attribute.shape.ty();
        let imported = self.0.get(site.path);
        let imported = imported.and_then(|it| json::decode(it.as_bytes(), &ty).ok());
        imported.unwrap_or_else(|| site.attribute.blank())
    }

    /// Gives each ignored argument the stand-in that the prior state has, so that it is no change.
    pub(super) fn fill_ignored(&self, schema: &Schema, wanted: &mut Value) -> Ignored {
        let mut is_any_ignored = false;
        visit(schema, wanted, &Value::Null, &mut |site| {
            is_any_ignored |= is_ignored(site.attribute, site.value);
        });
        if !is_any_ignored {
            return Ignored { as_sent: None };
        }
        let as_sent = Some(wanted.clone());
        visit(schema, wanted, &Value::Null, &mut |site| {
            if is_ignored(site.attribute, site.value) {
                *site.value = self.stand_in(&site);
            }
        });
        Ignored { as_sent }
    }

    /// Takes those that an apply has given a value off the list.
    pub(super) fn strike_recorded(schema: &Schema, state: &mut Value, private: &mut Private) {
        let mut unrecorded = Self::load(private);
        visit(schema, state, &Value::Null, &mut |site| {
            if !site.attribute.is_absent(site.value) {
                unrecorded.0.remove(site.path);
            }
        });
        unrecorded.store(private);
    }
}

/// Remembers which arguments were given a stand-in because of `ignore_changes`.
pub(super) struct Ignored {
    /// `None` if no argument was.
    as_sent: Option<Value>,
}

impl Ignored {
    /// A stand-in is for handlers, never for the host.
    pub(super) fn erase(&self, schema: &Schema, result: &mut Value) {
        let Some(as_sent) = &self.as_sent else {
            return;
        };
        visit(schema, result, as_sent, &mut |site| {
            if site
                .other
                .is_some_and(|sent| is_ignored(site.attribute, sent))
            {
                *site.value = Value::Null;
            }
        });
    }
}

/// A required argument is null only where `ignore_changes` has given it the null of an import.
fn is_ignored(attribute: &Attribute, wanted: &Value) -> bool {
    wanted.is_null() && attribute.is_required()
}

/// Whatever a handler put in an unreadable attribute, what was stored or planned stays.
pub(super) fn keep_unreadable(schema: &Schema, result: &mut Attributes, given: &Value) {
    result.edit_partial_value(|result| {
        visit(schema, result, given, &mut |site| {
            if let Some(given) = site.other.filter(|it| it.is_wholly_known()) {
                *site.value = given.clone();
            }
        });
    });
}

fn visit(schema: &Schema, value: &mut Value, other: &Value, each: &mut dyn FnMut(Site<'_>)) {
    if schema.has_unreadable() {
        visit_inside(&schema.shape, "", value, other, each);
    }
}

fn visit_inside(
    shape: &Shape,
    path: &str,
    value: &mut Value,
    other: &Value,
    each: &mut dyn FnMut(Site<'_>),
) {
    let partners = shape.readable_partners(value, other);
    shape.visit_children(value, |child| {
        let attribute = child.place.attribute();
        let unreadable = attribute.filter(|it| it.unreadable);
        if unreadable.is_none() && !child.shape.has_unreadable() {
            return;
        }
        let other = match (&partners, child.place) {
            (Some(partners), Place::Index(index) | Place::Member(index)) => {
                partners[index].map(|partner| &other.items()[partner])
            }
            // Nothing inside an unknown is known either.
            _ if other.is_unknown() => Some(other),
            _ => child.place.find_in(other),
        };
        let path = attribute.map_or_else(
            || path.to_owned(),
            |it| [path, ".", first_name(it)].concat(),
        );
        match unreadable {
            Some(attribute) => each(Site {
                attribute,
                path: &path,
                value: child.value,
                other,
            }),
            None => visit_inside(
                child.shape,
                &path,
                child.value,
                other.unwrap_or(&Value::Null),
                each,
            ),
        }
    });
}

/// The one that a later rename leaves as it is.
fn first_name(attribute: &Attribute) -> &str {
    attribute.other_names().next().unwrap_or(&attribute.name)
}
