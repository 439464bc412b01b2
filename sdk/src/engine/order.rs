//! Lists whose order the API does not keep.

use crate::api::plan::Draft;
use crate::schema::{Attribute, Kind, Likeness, Pairing, Shape};
use crate::value::Value;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether the host is known to be making a first plan, and not planning again during an apply.
///
/// A list with an unknown element must be planned in its configured order, and the second plan must
/// agree. That one cannot tell what was unknown, so only a first plan may take the stored order.
/// Hosts do not say which is which, but they never refresh during an apply.
#[derive(Default)]
pub(super) struct FirstPlan(AtomicBool);

impl FirstPlan {
    pub(super) fn note_refresh(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// One process can serve several runs, each of which configures it.
    pub(super) fn forget(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Plans the stored state, if nothing but order sets the draft apart from it.
    pub(super) fn keep_stored_order(
        &self,
        shape: &Shape,
        draft: &mut Draft,
        stored: Value,
        config: &Value,
    ) {
        let is_first = self.0.load(Ordering::Relaxed);
        if is_first
            && draft.replace.is_empty()
            && is_only_reordered(shape, &draft.planned, &stored)
            && host_takes_prior(shape, config, &stored)
        {
            draft.planned = stored;
        }
    }
}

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

/// Whether two values mean the same, given that they may hold unordered lists.
pub(super) fn is_only_reordered(shape: &Shape, planned: &Value, prior: &Value) -> bool {
    shape.any(&|it| it.unordered)
        && planned.is_wholly_known()
        && Likeness::Strict.holds(shape, planned, prior)
}

/// The host compares list blocks by index, and lets the prior value of an argument stand only for
/// one that is written.
fn host_takes_prior(shape: &Shape, config: &Value, prior: &Value) -> bool {
    if matches!(shape.kind, Kind::Set(_)) {
        return true;
    }
    if config.is_null() != prior.is_null() || config.child_count() != prior.child_count() {
        return false;
    }
    let mut pairs = Pairing::Position.pairs(shape, config, prior);
    pairs.all(|pair| match pair.place.attribute().filter(|it| !it.block) {
        Some(attribute) => host_takes_prior_argument(attribute, pair.value, pair.other_or_null()),
        None => host_takes_prior(pair.shape, pair.value, pair.other_or_null()),
    })
}

fn host_takes_prior_argument(attribute: &Attribute, config: &Value, prior: &Value) -> bool {
    if config.is_null() {
        prior.is_null() || attribute.is_filled_in() || attribute.keeps_zero
    } else {
        !prior.is_null() || attribute.shape.write_only
    }
}
