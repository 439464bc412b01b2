//! Go's SDKv2 cannot tell an unset value from `""`, `0`, `false` or an empty collection, and stores
//! either. It also drops the null entries of maps.

use super::{Attribute, Kind, Pairing, Shape};
use crate::value::Value;
use std::collections::HashSet;

impl Shape {
    /// Whether `value` is a zero that may stand for null.
    pub(crate) fn is_unset_zero(&self, value: &Value) -> bool {
        self.zero_is_unset
            && match (&self.kind, value) {
                (Kind::Bool, _) => *value == Value::from(false),
                (Kind::Number, _) => *value == Value::from(0),
                (Kind::String, _) => value.as_str() == Some(""),
                (Kind::Map(_), Value::Map(entries)) => entries.values().all(Value::is_null),
                _ => self.is_empty(value),
            }
    }

    /// Whether `child` is an entry of this map that counts as not being there.
    pub(crate) fn drops_entry(&self, child: &Value) -> bool {
        self.zero_is_unset && matches!(self.kind, Kind::Map(_)) && child.is_null()
    }

    /// Prepares a stored or planned value for a handler, to which a zero that the user did not write
    /// must be `None`. `written` is what they wrote, or null where that is not known.
    pub(crate) fn erase_unwritten_zeros(&self, value: &mut Value, written: &Value) {
        if !self.zero_is_unset {
            return;
        }
        Pairing::SameObjects.visit_pairs(self, value, written, |pair| {
            let written = pair.other_or_null();
            let is_optional = pair
                .place
                .attribute()
                .is_some_and(Attribute::is_null_if_left_out);
            if is_optional && written.is_null() && pair.shape.is_unset_zero(pair.value) {
                *pair.value = Value::Null;
            } else {
                pair.shape.erase_unwritten_zeros(pair.value, written);
            }
        });
    }

    /// Gives each argument that has just become unset, or is unset in a new object, the zero that SDKv2
    /// stores, on which users' modules rely. One that was null before stays so, or there would be a change.
    pub(crate) fn store_zeros(&self, value: &mut Value, prior: &Value) {
        // Which element is which may turn out otherwise once unknowns are known.
        let is_set = matches!(self.kind, Kind::Set(_));
        if !self.zero_is_unset || (is_set && prior.child_count() > 0) {
            return;
        }
        let as_it_was = is_set.then(|| value.clone());
        Pairing::Position.visit_pairs(self, value, prior, |pair| {
            let old = pair.other_or_null();
            match pair.place.attribute() {
                Some(it)
                    if it.keeps_zero
                        && pair.value.is_null()
                        && (prior.is_null() || !old.is_null()) =>
                {
                    *pair.value = it.stored_zero();
                }
                Some(it) if !it.block => {}
                _ => pair.shape.store_zeros(pair.value, old),
            }
        });
        let has_merged = |items: &[Value]| HashSet::<&Value>::from_iter(items).len() < items.len();
        if let Some(as_it_was) = as_it_was.filter(|_| has_merged(value.items())) {
            *value = as_it_was;
        }
    }
}

impl Attribute {
    /// Null if Go would never have read it, or its Rust type could not hold the zero.
    fn stored_zero(&self) -> Value {
        let zero = match self.shape.kind {
            _ if self.unreadable => Value::Null,
            Kind::Bool => false.into(),
            Kind::Number => 0.into(),
            Kind::String => "".into(),
            Kind::List(_) => Value::List(Vec::new()),
            Kind::Set(_) => Value::Set(Vec::new()),
            Kind::Map(_) => Value::Map(Default::default()),
            _ => Value::Null,
        };
        if self.shape.can_hold(&zero) {
            zero
        } else {
            Value::Null
        }
    }

    pub(crate) fn is_null_if_left_out(&self) -> bool {
        self.shape.nullable && !self.required && !self.block && !self.is_filled_in()
    }
}
