//! Where the configuration means the same as the prior state, the plan keeps the state's spelling.
//!
//! The host plans again once its unknowns are known, and demands the same known values. So the choice
//! depends only on the configured value and on the prior value that the host holds it against, and
//! never on a pairing that an unknown could change.

use crate::Protocol;
use crate::schema::{Attribute, Kind, Likeness, Pairing, Shape};
use crate::value::Value;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub(super) struct Spellings {
    pub(super) protocol: Protocol,
}

impl Spellings {
    pub(super) fn keep(self, shape: &Shape, planned: &mut Value, prior: &Value) {
        if prior.is_null() {
            return;
        }
        let pairing = match &shape.kind {
            // See `withhold`.
            Kind::Set(_) if planned.has_host_unknown() => return,
            Kind::Set(_) => Pairing::Plan,
            _ => Pairing::Position,
        };
        pairing.visit_pairs(shape, planned, prior, |pair| {
            let prior = pair.other_or_null();
            match pair.place.attribute() {
                Some(attribute) => self.keep_in_attribute(attribute, pair.value, prior),
                None => self.keep(pair.shape, pair.value, prior),
            }
        });
    }

    fn keep_in_attribute(self, attribute: &Attribute, planned: &mut Value, prior: &Value) {
        let shape = &attribute.shape;
        if attribute.keeps_zero && planned.is_null() && shape.is_unset_zero(prior) {
            *planned = prior.clone();
        }
        if shape.write_only
            || planned.is_null()
            || planned.is_unknown()
            || prior.is_null()
            || planned == prior
        {
            return;
        }
        if !attribute.is_planned_in_parts() && Likeness::InOrder.holds(shape, planned, prior) {
            *planned = prior.clone();
        } else if self.host_takes_a_mixture(attribute) {
            self.keep(shape, planned, prior);
        }
    }

    /// Applies [`withhold`] to each set that has unknowns. It comes last in a plan, so that the other
    /// steps still see the keys.
    pub(super) fn withhold_unsettled(self, shape: &Shape, planned: &mut Value, prior: &Value) {
        if prior.is_null() || !planned.has_host_unknown() {
            return;
        }
        if let Kind::Set(element) = &shape.kind {
            let prior_elements = Vec::from_iter(prior.items());
            return withhold(element, planned.children_mut().collect(), &prior_elements);
        }
        Pairing::Position.visit_pairs(shape, planned, prior, |pair| {
            let prior = pair.other_or_null();
            if pair
                .place
                .attribute()
                .is_none_or(|it| self.host_takes_a_mixture(it))
            {
                self.withhold_unsettled(pair.shape, pair.value, prior);
            }
        });
    }

    /// Of any other attribute Terraform takes the configured or the prior value, but only whole.
    fn host_takes_a_mixture(self, attribute: &Attribute) -> bool {
        attribute.nested().is_some() && (attribute.block || self.protocol == Protocol::V6)
    }
}

/// While a set has unknowns it is not settled which element is which, and so which spelling each will
/// keep. The host does not check a set's elements against the configuration, so any attribute that
/// could yet be spelt otherwise is planned as unknown. `planned` and `prior` are all the values that
/// have this shape.
fn withhold(shape: &Shape, mut planned: Vec<&mut Value>, prior: &[&Value]) {
    if let Some(element) = shape.element() {
        let planned = planned.into_iter().flat_map(Value::children_mut).collect();
        return withhold(
            element,
            planned,
            &Vec::from_iter(prior.iter().flat_map(|it| it.children())),
        );
    }
    for attribute in shape
        .attributes()
        .iter()
        .filter(|it| it.shape.has_spellings())
    {
        let name = &attribute.name;
        let mut planned: Vec<_> = planned
            .iter_mut()
            .filter_map(|object| object.get_mut(name))
            .collect();
        let prior: Vec<_> = prior.iter().map(|object| object.get(name)).collect();
        withhold_nulls(attribute, &mut planned, &prior);
        if attribute.nested().is_some()
            && (attribute.is_planned_in_parts() || attribute.shape.equality.is_none())
        {
            withhold(&attribute.shape, planned, &prior);
        } else {
            withhold_whole(&attribute.shape, planned, &prior);
        }
    }
}

/// One that is left out may yet keep a stored zero.
fn withhold_nulls(attribute: &Attribute, planned: &mut [&mut Value], prior: &[&Value]) {
    if attribute.keeps_zero && prior.iter().any(|old| attribute.shape.is_unset_zero(old)) {
        for value in planned.iter_mut().filter(|it| it.is_null()) {
            **value = Value::host_unknown(&[]);
        }
    }
}

fn withhold_whole(shape: &Shape, planned: Vec<&mut Value>, prior: &[&Value]) {
    let distinct: HashSet<_> = prior.iter().copied().collect();
    let spellings = shape.index_by_meaning(distinct);
    for value in planned {
        if value.is_null() || value.is_unknown() {
            continue;
        }
        let is_other_spelling = |old: &&Value| {
            !old.is_null() && *old != &*value && Likeness::InOrder.holds(shape, value, old)
        };
        if value.has_host_unknown() || spellings.candidates(value).iter().any(is_other_spelling) {
            *value = Value::host_unknown(&[]);
        }
    }
}
