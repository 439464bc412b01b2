//! The truest state known after an apply has failed. Unset values are expected here, so breaches of
//! the plan are not errors.

use super::Call;
use super::instance::Instance;
use super::settle::{Expected, settle};
use crate::Attributes;
use crate::api::checkpoint::Checkpoint;
use crate::schema::{Pairing, Place, Schema, Shape};
use crate::value::{Map, Step, Value};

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
        record_applied(&schema.shape, &mut state, &reached.state, &path.0);
    }
    overlay_computed(&schema.shape, &mut state, &saved, expected);

    let state = Attributes::from_value_of_object(state).unwrap_or_default();
    settle(schema, Expected::Nothing, state, reached.private, call).instance
}

/// Copies what is at `steps` in `reached` to its place in `state`. The steps are the plan's, where an
/// element may have another index than in state, or be new. What is new is copied whole.
fn record_applied(shape: &Shape, state: &mut Value, reached: &Value, steps: &[Step]) {
    // A collection is recorded element by element even where one side has none; an object cannot be.
    let lacks_object = shape.as_object().is_some() && (state.is_null() || reached.is_null());
    let Some((step, rest)) = steps.split_first().filter(|_| !lacks_object) else {
        *state = reached.clone();
        return;
    };
    match (step, shape.element()) {
        (Step::Attribute(name), _) => {
            let attribute = shape.as_object().and_then(|object| object.get(name));
            if let Some((attribute, slot)) = attribute.zip(state.get_mut(name)) {
                record_applied(&attribute.shape, slot, reached.get(name), rest);
            }
        }
        (Step::Key(key), Some(element)) => record_entry(element, state, reached, key, rest),
        (Step::Index(index), Some(_)) => record_element(shape, state, reached, *index, rest),
        _ => {}
    }
}

fn record_entry(element: &Shape, state: &mut Value, reached: &Value, key: &str, rest: &[Step]) {
    let reached = Place::Key(key).find_in(reached);
    if state.is_null() && reached.is_some() {
        *state = Value::Map(Map::new());
    }
    let Value::Map(entries) = state else {
        return;
    };
    match reached {
        Some(reached) => {
            let mut entry = entries.get(key).cloned().unwrap_or_default();
            record_applied(element, &mut entry, reached, rest);
            entries.insert(key, entry);
        }
        None => drop(entries.remove(key)),
    }
}

fn record_element(list: &Shape, state: &mut Value, reached: &Value, index: usize, rest: &[Step]) {
    let Some((element, new)) = list.element().zip(reached.items().get(index)) else {
        return;
    };
    if state.is_null() {
        *state = Value::List(Vec::new());
    }
    let partners = Pairing::SameObjects
        .partners(list, reached, state)
        .unwrap_or_default();
    let Value::List(items) = state else {
        return;
    };
    // Without a key, an edited element is taken to be the one that stood in its place.
    let is_edit_in_place =
        element.keys().is_empty() && index < items.len() && !partners.contains(&Some(index));
    match partners[index] {
        Some(partner) => record_applied(element, &mut items[partner], new, rest),
        None if is_edit_in_place => record_applied(element, &mut items[index], new, rest),
        None => {
            let predecessor = partners[..index].iter().flatten().next_back();
            items.insert(predecessor.map_or(0, |partner| partner + 1), new.clone());
        }
    }
}

/// Takes the computed values that are set in `saved`, but no argument: those may not be applied yet.
fn overlay_computed(shape: &Shape, state: &mut Value, saved: &Value, planned: &Value) {
    // Each part of `saved` comes from a part of the plan, which says who was to supply it.
    let plans = Pairing::Outcome.counterparts(shape, saved, planned);
    let in_saved = Pairing::SameObjects.counterparts(shape, state, saved);
    shape.visit_children(state, |child| {
        let Some(place) = in_saved.place_of(child.place) else {
            return;
        };
        let Some(saved) = place.find_in(saved).filter(|saved| !saved.is_unknown()) else {
            return;
        };
        let planned = plans.of(place).unwrap_or(&Value::Null);
        if place
            .attribute()
            .is_some_and(|it| it.is_read_only() || planned.is_left_to_provider())
        {
            *child.value = child.shape.with_defaults(saved.clone());
        } else {
            overlay_computed(child.shape, child.value, saved, planned);
        }
    });
}
