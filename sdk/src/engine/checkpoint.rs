//! The truest state known after an apply has failed.

use super::settle::{Against, settle};
use super::{Change, Instance};
use crate::Attributes;
use crate::engine::call::Call;
use crate::schema::Pairing;
use crate::schema::{Place, Schema, Shape};
use crate::value::Value;

impl Change {
    pub(crate) fn salvage(self, schema: &Schema, call: &Call) -> Instance {
        let Some(checkpoint) = call.checkpoints.latest() else {
            return Instance {
                state: self.prior,
                private: self.private,
            };
        };
        // Unset values are expected here, so breaches are not errors.
        if self.prior.is_null() {
            return settle(
                schema,
                (Against::Plan, &self.planned),
                checkpoint.object,
                self.private,
                call,
            )
            .0;
        }
        let saved = checkpoint.object.clone().into_parts().0;
        let expected = if self.planned.is_null() {
            &self.prior
        } else {
            &self.planned
        };
        let (reached, _) = settle(
            schema,
            (Against::Plan, expected),
            checkpoint.object,
            self.private,
            call,
        );
        let mut state = self.prior.clone();
        for path in &checkpoint.applied {
            if let Some(slot) = path.find_mut(&mut state) {
                *slot = path.find(&reached.state).clone();
            }
        }
        overlay_computed(&schema.shape, &mut state, &saved, expected);
        let state = Attributes::from_value_of_object(state).unwrap_or_default();
        settle(
            schema,
            (Against::Nothing, &Value::Null),
            state,
            reached.private,
            call,
        )
        .0
    }
}

/// Takes the computed values that are set in `saved`, but no argument: those may not be applied yet.
fn overlay_computed(shape: &Shape, state: &mut Value, saved: &Value, planned: &Value) {
    Pairing::SameObjects.visit_pairs(shape, state, saved, |pair| {
        let Some(saved) = pair.other.filter(|saved| !saved.is_unknown()) else {
            return;
        };
        let planned = match pair.place {
            Place::Attribute(_) | Place::Key(_) => pair.place.find_in(planned),
            Place::Index(_) | Place::Member(_) => None,
        };
        let planned = planned.unwrap_or(&Value::Null);
        let attribute = pair.place.attribute();
        if attribute.is_some_and(|it| it.is_read_only() || planned.is_left_to_provider()) {
            *pair.value = pair.shape.with_defaults(saved.clone());
        } else {
            overlay_computed(pair.shape, pair.value, saved, planned);
        }
    });
}
