//! Which changes force replacement. Only what is configured counts: a computed value that the user
//! left out never does.

use crate::schema::{Attribute, Likeness, ObjectSchema, Pairing, Shape};
use crate::value::{Path, Value};

/// The attributes of an object whose change forces replacement. Terraform cannot point into a set,
/// and an index means little once elements have moved, so a collection is named as a whole.
pub(super) fn reasons(shape: &Shape, desired: &Value, prior: &Value) -> Vec<Path> {
    let Some(object) = shape.as_object() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for attribute in &object.attributes {
        let new = desired.get(&attribute.name);
        if is_unconfigured(attribute, new) || was_unrecorded(object, attribute, prior) {
            continue;
        }
        for inside in reasons_in_attribute(attribute, new, prior.get(&attribute.name)) {
            found.push(Path::root().attribute(&attribute.name).join(&inside));
        }
    }
    found
}

fn reasons_in_attribute(attribute: &Attribute, desired: &Value, prior: &Value) -> Vec<Path> {
    let shape = &attribute.shape;
    let is_reason = if attribute.replace {
        !Likeness::Lenient.holds(shape, desired, prior)
    } else if shape.as_object().is_some() && !desired.is_unknown() {
        return reasons(shape, desired, prior);
    } else {
        has_reason(shape, desired, prior)
    };
    Vec::from_iter(is_reason.then(Path::root))
}

fn is_unconfigured(attribute: &Attribute, desired: &Value) -> bool {
    desired.is_left_to_provider() || (desired.is_null() && attribute.shape.computed)
}

/// State that lacks something which every configuration has, as after an import, says nothing about
/// the real object. The value is adopted in place.
fn was_unrecorded(object: &ObjectSchema, attribute: &Attribute, prior: &Value) -> bool {
    if prior.is_null() || !prior.get(&attribute.name).is_null() {
        return false;
    }
    attribute.is_required() || lacks_whole_choice(object, attribute, prior)
}

/// Whether `attribute` is one of several of which one must be set, and `prior` has none of them.
fn lacks_whole_choice(object: &ObjectSchema, attribute: &Attribute, prior: &Value) -> bool {
    let is_absent = |name: &str| {
        object
            .get(name)
            .is_some_and(|member| member.is_absent(prior.get(name)))
    };
    object
        .rules
        .iter()
        .filter(|rule| rule.demands_one())
        .filter(|rule| rule.names().any(|name| *name == attribute.name))
        .any(|rule| rule.names().all(|name| is_absent(name)))
}

/// An element that is added or removed is compared with null, so it counts if it sets a `replace`
/// argument.
fn has_reason(shape: &Shape, desired: &Value, prior: &Value) -> bool {
    if !shape.any_attribute(&|attribute| attribute.replace) {
        return false;
    }
    if desired.is_unknown() {
        return true;
    }
    if shape.as_object().is_some() {
        return !reasons(shape, desired, prior).is_empty();
    }
    let agree = |new: &Value, old: &Value| {
        shape
            .element()
            .is_some_and(|element| !has_reason(element, new, old))
    };
    let counterparts = Pairing::Replacement(&agree).counterparts(shape, desired, prior);
    let is_added_or_changed = shape.children(desired).any(|child| {
        let old = counterparts.of(child.place).unwrap_or(&Value::Null);
        has_reason(child.shape, child.value, old)
    });
    let removed = counterparts.left_over(shape, desired);
    is_added_or_changed
        || removed
            .iter()
            .any(|child| has_reason(child.shape, &Value::Null, child.value))
}
