//! What a plan takes over from the prior state.

use crate::schema::{Attribute, Likeness, Pairing, Shape};
use crate::value::Value;

/// Which computed values to keep. Spellings are kept either way, since a change with unknowns may
/// turn out to be none, and must then plan the same values.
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
        let shape = &attribute.shape;
        if shape.write_only {
            return;
        }
        if planned.is_left_to_provider() {
            if self.keeps(attribute, prior) {
                *planned = prior.clone();
            }
        } else if is_planned_in_parts(attribute) {
            self.apply(shape, planned, prior);
        } else if !planned.is_null()
            && planned != prior
            && Likeness::Strict.holds(shape, planned, prior)
        {
            *planned = prior.clone();
        }
    }

    fn keeps(self, attribute: &Attribute, prior: &Value) -> bool {
        // A null that the type cannot hold is from a release without this field, so it may be filled.
        let was_recorded = attribute.shape.nullable || !prior.is_null();
        self == Self::AllComputed || (attribute.keeps_value() && was_recorded)
    }
}

/// Of any other attribute Terraform takes the configured or the prior value, but no mixture.
fn is_planned_in_parts(attribute: &Attribute) -> bool {
    attribute.nested().is_some()
        && (attribute.block || attribute.shape.any_attribute(&Attribute::is_filled_in))
}
