//! The truest state known after an apply has failed.

use super::settle::{Against, settle};
use super::{Change, Instance};
use crate::Attributes;
use crate::api::call::Call;
use crate::schema::pairing::Pairing;
use crate::schema::{Kind, Schema, Shape};
use crate::value::Value;

impl Change {
    pub(crate) fn salvage(self, schema: &Schema, call: &Call) -> Instance {
        let Some(checkpoint) = call.progress().checkpoint.clone() else {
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
    match (&shape.kind, state) {
        (Kind::Object(object), Value::Map(entries)) if matches!(saved, Value::Map(_)) => {
            for attribute in &object.attributes {
                let (saved, planned) = (saved.get(&attribute.name), planned.get(&attribute.name));
                match entries.get_mut(&*attribute.name) {
                    Some(_) if saved.is_unknown() => {}
                    Some(slot) if attribute.is_read_only() || planned.is_left_to_provider() => {
                        *slot = attribute.shape.with_defaults(saved.clone());
                    }
                    Some(slot) => overlay_computed(&attribute.shape, slot, saved, planned),
                    None => {}
                }
            }
        }
        (Kind::Map(element), Value::Map(entries)) => {
            entries.iter_mut().for_each(|(key, slot)| {
                overlay_computed(element, slot, saved.get(key), planned.get(key))
            });
        }
        (Kind::List(element) | Kind::Set(element), Value::List(items) | Value::Set(items)) => {
            let partners = Pairing::of_same_objects(element, items, saved.items()).into_partners();
            for (slot, partner) in items.iter_mut().zip(partners) {
                partner.into_iter().for_each(|index| {
                    overlay_computed(element, slot, &saved.items()[index], &Value::Null)
                });
            }
        }
        _ => {}
    }
}
