//! JSON in a string.

use super::strings::transparent;
use super::{FieldType, decodes, rewritten};
use crate::schema::Shape;
use crate::value::document::{Document, without_byte_order_mark};
use crate::value::{Value, ValueError};
use serde_core::{Serialize, de::DeserializeOwned};
use std::ops::{Deref, DerefMut};

/// Any serde type, as a string of JSON. Spacing and the order of keys are no change.
///
/// `serde_json::Value` rounds a number that fits no 64-bit type. State keeps its digits, but to
/// send them to an API, hold the number in a `u128` or a `Box<RawValue>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Json<T = serde_json::Value>(pub T);

transparent!(Json);

impl<T: Serialize + DeserializeOwned> FieldType for Json<T> {
    type Inner = Self;

    fn shape() -> Shape {
        Shape::string()
            .checked_by(decodes::<Self>)
            .holding_json()
            .compared_by(|a, b| means_the_same(a, b, rewritten::<Self>))
            .keyed_by(|value| Some(Document::in_string(&rewritten::<Self>(value)?)?.rounded()))
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        serde_json::from_str(without_byte_order_mark(&String::from_value(value)?))
            .map(Self)
            .map_err(|error| ValueError::from_serde(&error))
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        serde_json::to_string(&self.0)
            .map(Value::String)
            .map_err(|error| ValueError::from_serde(&error))
    }
}

/// The Rust type decides what matters, except that digits which it would round off matter too.
fn means_the_same(a: &Value, b: &Value, rewrite: fn(&Value) -> Option<Value>) -> bool {
    let compare = || {
        let (a_rewritten, b_rewritten) = (rewrite(a)?, rewrite(b)?);
        let agree =
            Document::in_string(&a_rewritten)?.agrees_with(&Document::in_string(&b_rewritten)?);
        Some(agree && !Document::in_string(a)?.has_other_last_digits(&Document::in_string(b)?))
    };
    compare().unwrap_or(false)
}
