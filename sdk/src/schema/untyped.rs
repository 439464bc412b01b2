//! Compares dynamic values as JSON would show them, in which a list is a tuple and a map an object.

use crate::value::unicode::nfc;
use crate::value::{Number, Value};

/// Whether two known values have the same contents, whatever their types.
pub(super) fn has_same_contents(a: &Value, b: &Value) -> bool {
    compare(a, b, Number::eq)
}

/// Whether `returned` is what a trip through `serde_json` makes of `sent`: without its types, and
/// with each number rounded to an `f64`.
pub(crate) fn is_json_form_of(returned: &Value, sent: &Value) -> bool {
    compare(returned, sent, is_rounded_from)
}

fn is_rounded_from(returned: &Number, sent: &Number) -> bool {
    returned == sent || *returned == sent.through_f64()
}

type SameNumber = fn(&Number, &Number) -> bool;

fn compare(a: &Value, b: &Value, same_number: SameNumber) -> bool {
    let same = |a, b| compare(a, b, same_number);
    match (a.concrete(), b.concrete()) {
        (Value::Unknown(_), _) | (_, Value::Unknown(_)) => false,
        (Value::Number(a), Value::Number(b)) => same_number(a, b),
        (Value::String(a), Value::String(b)) => nfc(a) == nfc(b),
        (Value::Map(a), Value::Map(b)) => {
            let has_entry = |(key, a)| b.find_entry(key).is_some_and(|(_, b)| same(a, b));
            a.len() == b.len() && a.iter().all(has_entry)
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::List(a) | Value::Set(a), Value::List(b) | Value::Set(b)) => {
            in_any_order(a, b, same_number)
        }
        (a, b) => a == b,
    }
}

fn in_any_order(a: &[Value], b: &[Value], same_number: SameNumber) -> bool {
    // From the front, which takes linear time when the order is the same.
    let mut unmatched = std::collections::VecDeque::from_iter(b);
    for item in a {
        match unmatched
            .iter()
            .position(|other| compare(item, other, same_number))
        {
            Some(index) => unmatched.remove(index),
            None => return false,
        };
    }
    unmatched.is_empty()
}
