//! Which changes force replacement. Only what is configured counts: a computed value that the user
//! left out never does.

use crate::schema::compare::Likeness;
use crate::schema::pairing::Pairing;
use crate::schema::{Attribute, Kind, ObjectSchema, Shape};
use crate::value::{Path, Value};

pub(super) fn reasons(shape: &Shape, desired: &Value, prior: &Value) -> Vec<Path> {
    let mut found = Vec::new();
    if let Some(object) = shape.as_object() {
        collect(object, desired, prior, &Path::root(), &mut found);
    }
    found
}

fn collect(
    object: &ObjectSchema,
    desired: &Value,
    prior: &Value,
    path: &Path,
    found: &mut Vec<Path>,
) {
    for attribute in &object.attributes {
        let (shape, name) = (&attribute.shape, &attribute.name);
        let (new, old) = (desired.get(name), prior.get(name));
        let is_unconfigured = new.is_left_to_provider() || (new.is_null() && shape.computed);
        if is_unconfigured || was_unrecorded(object, attribute, prior) {
            continue;
        }
        match shape.as_object() {
            Some(inner) if !attribute.replace && !new.is_unknown() => {
                collect(inner, new, old, &path.attribute(name), found)
            }
            _ if attribute.replace && !Likeness::Lenient.holds(shape, new, old) => {
                found.push(path.attribute(name))
            }
            _ if !attribute.replace && has_reason(shape, new, old) => {
                found.push(path.attribute(name))
            }
            _ => {}
        }
    }
}

/// State that lacks something which every configuration has, as after an import, says nothing about
/// the real object. The value is adopted in place.
fn was_unrecorded(object: &ObjectSchema, attribute: &Attribute, prior: &Value) -> bool {
    let is_absent = |name: &str| {
        object
            .get(name)
            .is_some_and(|member| member.is_absent(prior.get(name)))
    };
    let mut groups = object
        .rules
        .iter()
        .filter(|rule| rule.demands_one() && rule.names().any(|name| *name == attribute.name));
    !prior.is_null()
        && prior.get(&attribute.name).is_null()
        && (attribute.is_required() || groups.any(|rule| rule.names().all(|name| is_absent(name))))
}

/// Adding or removing an element changes the `replace` fields that it sets.
fn has_reason(shape: &Shape, desired: &Value, prior: &Value) -> bool {
    if !shape.any_attribute(&|attribute| attribute.replace) {
        return false;
    }
    match (&shape.kind, desired, prior) {
        _ if desired.is_unknown() => true,
        (Kind::Object(_), ..) => !reasons(shape, desired, prior).is_empty(),
        (Kind::Map(element), ..) => {
            let keys = [desired, prior].into_iter().filter_map(|map| {
                if let Value::Map(map) = map {
                    Some(map)
                } else {
                    None
                }
            });
            keys.flat_map(|map| map.keys())
                .any(|key| has_reason(element, desired.get(key), prior.get(key)))
        }
        (Kind::List(element) | Kind::Set(element), ..) => {
            let pairing = Pairing::new(element, desired.items(), prior.items());
            let pairing = if element.attributes().iter().any(|attribute| attribute.key) {
                pairing.by_key()
            } else {
                let telling: Vec<_> = element
                    .attributes()
                    .iter()
                    .filter(|a| a.replace && !a.required)
                    .collect();
                pairing.by_attributes(&telling, &|new, old| !has_reason(element, new, old))
            };
            pairing
                .pairs()
                .any(|(new, old)| has_reason(element, new, old))
        }
        _ => shape.elements().iter().enumerate().any(|(index, element)| {
            let at = Path::root().index(index);
            has_reason(element, at.find(desired), at.find(prior))
        }),
    }
}
