//! Go's SDKv2 cannot tell an unset value from `""`, `0`, `false` or an empty collection, and stores
//! either. It also drops the null entries of maps.

use super::{Attribute, Kind, Pairing, Shape};
use crate::value::Value;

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
}

impl Attribute {
    pub(crate) fn is_null_if_left_out(&self) -> bool {
        self.shape.nullable && !self.required && !self.block && !self.is_filled_in()
    }
}
