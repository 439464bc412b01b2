//! Which changes force replacement. Only what is configured counts: a computed value that the user
//! left out never does.

use crate::schema::{Attribute, Kind, Likeness, ObjectSchema, Pairing, Shape};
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
    match &shape.kind {
        Kind::List(element) | Kind::Set(element)
            if element.keys().is_empty() && !shape.is_single =>
        {
            !elements_without_keys_stay(shape, element, desired, prior)
        }
        _ => has_reason_in_a_pair(shape, desired, prior),
    }
}

/// For collections in which it is certain which element is which.
fn has_reason_in_a_pair(collection: &Shape, desired: &Value, prior: &Value) -> bool {
    let counterparts = Pairing::Plan.counterparts(collection, desired, prior);
    let is_added_or_changed = collection.children(desired).any(|child| {
        let old = counterparts.of(child.place).unwrap_or(&Value::Null);
        has_reason(child.shape, child.value, old)
    });
    let removed = counterparts.left_over(collection, desired);
    is_added_or_changed
        || removed
            .iter()
            .any(|child| has_reason(child.shape, &Value::Null, child.value))
}

/// Whether there is a way to pair the elements that gives no reason. Only some need a partner: those
/// that would be a reason if added or removed. If those of each side can all have one, then both can
/// at once (the Mendelsohn-Dulmage theorem), so the sides are tried apart.
fn elements_without_keys_stay(
    collection: &Shape,
    element: &Shape,
    desired: &Value,
    prior: &Value,
) -> bool {
    let agree = |new: &Value, old: &Value| !has_reason(element, new, old);
    // An element that has kept its other arguments is the same element, so it must agree.
    let (desired, prior) = &unpaired(Pairing::OtherArguments(&agree), collection, desired, prior);
    let (edited, _) = unpaired(
        Pairing::OtherArguments(&|_, _| true),
        collection,
        desired,
        prior,
    );
    if edited.child_count() < desired.child_count() {
        return false;
    }
    let count_pairs = |new: &Value, old: &Value| {
        let partners = Pairing::Replacement(&agree).partners(collection, new, old);
        partners.into_iter().flatten().flatten().count()
    };
    let needy_new = elements_where(desired, |new| !agree(new, &Value::Null));
    let needy_old = elements_where(prior, |old| !agree(&Value::Null, old));
    count_pairs(&needy_new, prior) == needy_new.child_count()
        && count_pairs(desired, &needy_old) == needy_old.child_count()
}

/// The elements of each side that have no partner.
fn unpaired(
    pairing: Pairing<'_>,
    collection: &Shape,
    desired: &Value,
    prior: &Value,
) -> (Value, Value) {
    let counterparts = pairing.counterparts(collection, desired, prior);
    let new = collection
        .children(desired)
        .filter(|it| counterparts.of(it.place).is_none());
    let old = counterparts.left_over(collection, desired).into_iter();
    (
        Value::List(new.map(|it| it.value.clone()).collect()),
        Value::List(old.map(|it| it.value.clone()).collect()),
    )
}

fn elements_where(collection: &Value, test: impl Fn(&Value) -> bool) -> Value {
    Value::List(
        collection
            .items()
            .iter()
            .filter(|it| test(it))
            .cloned()
            .collect(),
    )
}

/// Whether the schema alone makes the edit from one configuration to another a replacement.
#[cfg(feature = "cli")]
pub(crate) fn forces_replacement(
    schema: &crate::schema::Schema,
    config: Value,
    earlier: Value,
) -> bool {
    let desired = super::desired::desired(schema, config);
    !reasons(
        &schema.shape,
        &desired,
        &schema.shape.with_defaults(earlier),
    )
    .is_empty()
}
