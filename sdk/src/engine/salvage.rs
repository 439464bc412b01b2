//! The truest state known after an apply has failed. Unset values are expected here, so breaches of
//! the plan are not errors.

use super::Call;
use super::instance::Instance;
use super::settle::{Expected, settle};
use crate::Attributes;
use crate::api::checkpoint::Checkpoint;
use crate::schema::{Pairing, Place, Schema, Shape};
use crate::value::Value;

pub(super) fn salvage(schema: &Schema, prior: Instance, planned: &Value, call: &Call) -> Instance {
    let Some(checkpoint) = call.checkpoints.latest() else {
        return prior;
    };
    if prior.state.is_null() {
        return settle(
            schema,
            Expected::Plan(planned),
            checkpoint.object,
            prior.private,
            call,
        )
        .instance;
    }
    lay_over_prior(schema, prior, planned, checkpoint, call)
}

/// The object of an update's checkpoint is the plan, most of which may not have been carried out.
fn lay_over_prior(
    schema: &Schema,
    prior: Instance,
    planned: &Value,
    checkpoint: Checkpoint,
    call: &Call,
) -> Instance {
    let saved = checkpoint.object.to_partial_value();
    let expected = if planned.is_null() {
        &prior.state
    } else {
        planned
    };
    let reached = settle(
        schema,
        Expected::Plan(expected),
        checkpoint.object,
        prior.private,
        call,
    )
    .instance;

    let mut state = prior.state.clone();
    for path in &checkpoint.applied {
        path.put(&mut state, path.find(&reached.state).clone());
    }
    overlay_computed(&schema.shape, &mut state, &saved, expected);

    let state = Attributes::from_value_of_object(state).unwrap_or_default();
    settle(schema, Expected::Nothing, state, reached.private, call).instance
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
