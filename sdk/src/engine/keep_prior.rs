//! Which computed values a plan takes over from the prior state.

use crate::schema::{Attribute, Pairing, Shape};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum KeepPrior {
    /// Every one, to see whether anything is left that differs.
    AllComputed,
    /// Only those that survive an update.
    Stable,
}

impl KeepPrior {
    pub(super) fn apply(self, shape: &Shape, planned: &mut Value, prior: &Value) {
        if prior.is_null() {
            return;
        }
        Pairing::Plan.visit_pairs(shape, planned, prior, |pair| {
            let prior = pair.other_or_null();
            match pair.place.attribute() {
                Some(attribute) => self.attribute(attribute, pair.value, prior),
                None => self.apply(pair.shape, pair.value, prior),
            }
        });
    }

    fn attribute(self, attribute: &Attribute, planned: &mut Value, prior: &Value) {
        if planned.is_left_to_provider() {
            if self.keeps(attribute, prior) {
                *planned = prior.clone();
            }
        } else if attribute.is_planned_in_parts() && !attribute.shape.write_only {
            self.apply(&attribute.shape, planned, prior);
        }
    }

    fn keeps(self, attribute: &Attribute, prior: &Value) -> bool {
        // A null that the type cannot hold is from a release without this field, so it may be filled.
        let was_recorded = attribute.shape.nullable || !prior.is_null();
        self == Self::AllComputed || (attribute.keeps_value() && was_recorded)
    }
}
