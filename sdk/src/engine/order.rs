//! Lists whose order the API does not keep.

use crate::schema::{Likeness, Pairing, Shape};
use crate::value::Value;

/// Puts the elements of an unordered list in the order of their counterparts. Those that have none
/// take the places that are left, so that an edited element shows as an edit.
pub(super) fn restore_order(list: &Shape, expected: &Value, actual: &mut Value) {
    if !list.unordered {
        return;
    }
    let partners = Pairing::SameObjects.partners(list, actual, expected);
    let (Some(partners), Value::List(items)) = (partners, actual) else {
        return;
    };
    let mut places = vec![None; expected.child_count()];
    let mut strangers = Vec::new();
    for (item, partner) in items.drain(..).zip(partners) {
        match partner {
            Some(index) => places[index] = Some(item),
            None => strangers.push(item),
        }
    }
    let mut strangers = strangers.into_iter();
    for place in places {
        items.extend(place.or_else(|| strangers.next()));
    }
    items.extend(strangers);
}

/// The host holds blocks to their configured order, so a plan can differ from the prior state in
/// nothing else.
pub(super) fn is_only_reordered(shape: &Shape, planned: &Value, prior: &Value) -> bool {
    shape.any(&|it| it.unordered)
        && planned.is_wholly_known()
        && Likeness::Strict.holds(shape, planned, prior)
}
