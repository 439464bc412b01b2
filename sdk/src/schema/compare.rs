//! Whether two values mean the same.

use super::matching::Matching;
use super::untyped::{has_same_contents, is_json_form_of};
use super::{Attribute, Kind, Shape};
use crate::value::Value;
use crate::value::unicode::{nfc, normalised};

/// How closely to look. In every case an unknown that the provider will fill matches anything, one
/// that the host will fill matches nothing, and a type's own equality is honoured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// Strict, and even the order of an unordered list counts.
    InOrder,
    Strict,
    /// Null also matches an empty collection, and the types of dynamic values do not count.
    Lenient,
    /// Lenient, computed attributes are passed over, and a dynamic value may have been rounded.
    Arguments,
}

impl Likeness {
    pub(crate) fn holds(self, shape: &Shape, a: &Value, b: &Value) -> bool {
        if a.is_left_to_provider() || b.is_left_to_provider() {
            return true;
        }
        if a.is_unknown() || b.is_unknown() {
            return false;
        }
        if a.is_null() || b.is_null() {
            return self.is_nothing(shape, a) && self.is_nothing(shape, b);
        }
        is_semantically_equal(shape, a, b) || self.holds_for_contents(shape, a, b)
    }

    fn is_nothing(self, shape: &Shape, value: &Value) -> bool {
        let is_lenient = matches!(self, Self::Lenient | Self::Arguments);
        value.is_null() || shape.is_unset_zero(value) || (is_lenient && shape.is_empty(value))
    }

    fn holds_for_contents(self, shape: &Shape, a: &Value, b: &Value) -> bool {
        match (&shape.kind, a, b) {
            (Kind::Dynamic, ..) if self == Self::Arguments => {
                is_json_form_of(a, b) || is_json_form_of(b, a)
            }
            (Kind::Dynamic, ..) if self == Self::Lenient => has_same_contents(a, b),
            (Kind::Dynamic, ..) => {
                a.is_wholly_known() && (a == b || normalised(a) == normalised(b))
            }
            (_, Value::String(a), Value::String(b)) => a == b || nfc(a) == nfc(b),
            (Kind::Set(element), Value::Set(a), Value::Set(b)) => {
                self.holds_for_sets(element, a, b)
            }
            (Kind::List(element), Value::List(a), Value::List(b))
                if shape.unordered && self != Self::InOrder =>
            {
                self.holds_in_some_order(element, a, b)
            }
            (Kind::Object(_), Value::Map(_), Value::Map(_)) => {
                self.holds_place_by_place(shape, a, b)
            }
            (Kind::Map(_), Value::Map(_), Value::Map(_)) if shape.zero_is_unset => {
                let (a, b) = (without_null_entries(a), without_null_entries(b));
                a.child_count() == b.child_count() && self.holds_place_by_place(shape, &a, &b)
            }
            (Kind::Map(_), Value::Map(_), Value::Map(_))
            | (Kind::List(_) | Kind::Tuple(_), Value::List(_), Value::List(_)) => {
                a.child_count() == b.child_count() && self.holds_place_by_place(shape, a, b)
            }
            _ => a == b,
        }
    }

    fn holds_place_by_place(self, shape: &Shape, a: &Value, b: &Value) -> bool {
        shape
            .children(a)
            .filter(|child| child.place.attribute().is_none_or(|it| self.looks_at(it)))
            .all(|child| {
                let other = child.place.find_in(b);
                other.is_some_and(|other| self.holds(child.shape, child.value, other))
            })
    }

    fn holds_in_some_order(self, element: &Shape, a: &[Value], b: &[Value]) -> bool {
        if a.len() != b.len() {
            return false;
        }
        let mut matching = Matching::new(a, b);
        self.match_anywhere(element, &mut matching);
        matching.is_complete()
    }

    fn holds_for_sets(self, element: &Shape, a: &[Value], b: &[Value]) -> bool {
        if self.holds_in_some_order(element, a, b) {
            return true;
        }
        // A set may hold several spellings of one value, which mean no more than one does. An object
        // with computed values is an object of its own, however it is spelt.
        let may_repeat = element.has_spellings() && !element.any(&|shape| shape.computed);
        may_repeat && self.covers(element, a, b) && self.covers(element, b, a)
    }

    /// Whether each of `wanted` is like one of `held`.
    fn covers(self, element: &Shape, held: &[Value], wanted: &[Value]) -> bool {
        let held = element.index_by_meaning(held);
        wanted.iter().all(|item| {
            held.candidates(item)
                .iter()
                .any(|other| self.holds(element, item, other))
        })
    }

    /// Pairs the elements that are alike and at the same index.
    pub(super) fn match_in_place(self, element: &Shape, matching: &mut Matching<'_>) {
        matching.in_place(&|a, b| self.holds(element, a, b));
    }

    /// Pairs the elements that are alike, wherever they are.
    pub(super) fn match_anywhere(self, element: &Shape, matching: &mut Matching<'_>) {
        let alike = |a: &Value, b: &Value| self.holds(element, a, b);
        if element.as_object().is_none() || element.equality.is_some() {
            return matching.by_value(element, &alike);
        }
        let attributes = element.attributes().iter();
        let compared: Vec<_> = attributes.filter(|it| self.looks_at(it)).collect();
        matching.by_attributes(&compared, &alike);
    }

    fn looks_at(self, attribute: &Attribute) -> bool {
        let is_passed_over = self == Self::Arguments && attribute.shape.computed;
        !attribute.shape.write_only && !is_passed_over
    }
}

/// Whether the type has an equality of its own, and that accepts the two.
fn is_semantically_equal(shape: &Shape, a: &Value, b: &Value) -> bool {
    let Some(equal) = &shape.equality else {
        return false;
    };
    a.is_wholly_known() && b.is_wholly_known() && (a == b || equal(a, b))
}

fn without_null_entries(map: &Value) -> Value {
    let mut map = map.clone();
    if let Value::Map(entries) = &mut map {
        entries.retain(|_, entry| !entry.is_null());
    }
    map
}
