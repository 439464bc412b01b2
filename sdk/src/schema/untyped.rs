//! Compares dynamic values as JSON would show them, in which a list is a tuple and a map an object.

use super::matching::Matching;
use crate::value::unicode::nfc;
use crate::value::{Number, Value, hash_of};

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
    let mut matching = Matching::new(a, b);
    matching.by_own_digest(untyped_digest, &|a, b| compare(a, b, same_number));
    matching.is_complete()
}

/// Values share this if they compare as the same in either way. A list may stand for a set, so no order counts.
pub(super) fn untyped_digest(value: &Value) -> u64 {
    match value.concrete() {
        Value::Number(number) => hash_of(number.through_f64()),
        Value::String(text) => hash_of(nfc(text)),
        Value::Map(entries) => entries
            .iter()
            .map(|(key, entry)| hash_of((nfc(key), untyped_digest(entry))))
            .fold(1, u64::wrapping_add),
        Value::List(items) | Value::Set(items) => {
            hash_of(items.iter().map(untyped_digest).fold(2, u64::wrapping_add))
        }
        other => hash_of(other),
    }
}

#[test]
fn a_set_is_found_in_its_json_form_in_any_order() {
    let entry = |key: &str, number: &str| {
        let number = Value::Number(number.parse().unwrap());
        Value::Map([(key.to_owned(), Value::List(vec![number, key.into()]))].into())
    };
    let (exact, rounded) = ("9007199254740993", "9007199254740992");
    let sent = Value::Set(vec![
        entry("\u{e9}", exact),
        entry("a", "0.1"),
        entry("b", "1"),
    ]);
    let returned = |number| {
        Value::List(vec![
            entry("b", "1.0"),
            entry("a", "0.10"),
            entry("e\u{301}", number),
        ])
    };
    assert!(has_same_contents(&returned(exact), &sent));
    assert!(!has_same_contents(&returned(rounded), &sent));
    assert!(is_json_form_of(&returned(rounded), &sent));
    assert!(!is_json_form_of(&returned("1"), &sent));
}
