//! The one way to visit two values side by side, and the one place that says which element of one
//! list or set is which element of another.
//!
//! Attributes always pair by name, and the entries of maps by key.

use super::compare::Likeness;
use super::matching::{Matching, Test};
use super::{Attribute, Child, Kind, Place, Shape};
use crate::value::Value;

/// What two values are put side by side for, which decides how their elements pair.
#[derive(Clone, Copy)]
pub(crate) enum Pairing<'t> {
    /// By index, as Terraform itself compares lists. For two views of one configuration.
    Position,
    /// A configuration beside the prior state, to carry computed values over. A wrong pair would give
    /// one element another's id, and the host plans again once its unknowns are known. So this makes
    /// only pairs that are certain, and that will still stand then.
    Plan,
    /// A configuration beside the prior state, to find reasons for replacement. An edited element
    /// that has no key cannot be told from a new one, so any two will do that pass the test of
    /// agreeing in their `replace` arguments.
    Replacement(Test<'t>),
    /// The same, for elements that have no key but whose other arguments are set and unchanged. Those
    /// are the same elements, if they pass the test.
    OtherArguments(Test<'t>),
    /// A handler's result beside its plan. Terraform holds a list to its planned order, so lists pair
    /// by index; sets and unordered lists pair as for [`SameObjects`](Self::SameObjects).
    Outcome,
    /// A handler's result beside what it was given, which it may have reordered, filled in or found
    /// changed. The surest sign goes first: the key, then all values, then the arguments alone.
    SameObjects,
}

/// A child, and its counterpart in the other value if it has one.
pub(crate) struct Pair<'s, 'v, 'o, V> {
    pub(crate) place: Place<'s, 'v>,
    pub(crate) shape: &'s Shape,
    pub(crate) value: V,
    pub(crate) other: Option<&'o Value>,
}

impl<'o, V> Pair<'_, '_, 'o, V> {
    pub(crate) fn other_or_null(&self) -> &'o Value {
        self.other.unwrap_or(&Value::Null)
    }
}

/// Which child of `other` belongs to each child of a value.
pub(crate) struct Counterparts<'o> {
    other: &'o Value,
    /// For each element, the index of its counterpart; `None` where they pair by place.
    partners: Option<Vec<Option<usize>>>,
}

impl<'o> Counterparts<'o> {
    pub(crate) fn of(&self, place: Place<'_, '_>) -> Option<&'o Value> {
        self.place_of(place)?.find_in(self.other)
    }

    /// Where in `other` to look for the counterpart of the child at `place`.
    pub(crate) fn place_of<'s, 'v>(&self, place: Place<'s, 'v>) -> Option<Place<'s, 'v>> {
        match (&self.partners, place) {
            (Some(partners), Place::Index(index)) => partners.get(index)?.map(Place::Index),
            (Some(partners), Place::Member(index)) => partners.get(index)?.map(Place::Member),
            _ => Some(place),
        }
    }

    /// The children of `other` that belong to no child of `value`.
    pub(crate) fn left_over<'s>(
        &self,
        shape: &'s Shape,
        value: &Value,
    ) -> Vec<Child<'s, 'o, &'o Value>> {
        let mut is_taken = vec![false; self.other.items().len()];
        for partner in self.partners.iter().flatten().flatten() {
            is_taken[*partner] = true;
        }
        let is_left_over = |place: Place<'_, '_>| match place {
            Place::Index(index) | Place::Member(index) if self.partners.is_some() => {
                !is_taken[index]
            }
            _ => place.find_in(value).is_none(),
        };
        shape
            .children(self.other)
            .filter(|child| is_left_over(child.place))
            .collect()
    }

    fn beside<'s, 'v, V>(&self, child: Child<'s, 'v, V>) -> Pair<'s, 'v, 'o, V> {
        Pair {
            place: child.place,
            shape: child.shape,
            value: child.value,
            other: self.of(child.place),
        }
    }
}

impl Pairing<'_> {
    /// Each child of `value`, beside its counterpart in `other`.
    pub(crate) fn pairs<'s, 'v, 'o>(
        self,
        shape: &'s Shape,
        value: &'v Value,
        other: &'o Value,
    ) -> impl Iterator<Item = Pair<'s, 'v, 'o, &'v Value>> {
        let counterparts = self.counterparts(shape, value, other);
        shape
            .children(value)
            .map(move |child| counterparts.beside(child))
    }

    /// Like [`pairs`](Self::pairs), for changing `value`.
    pub(crate) fn visit_pairs<'s, 'o>(
        self,
        shape: &'s Shape,
        value: &mut Value,
        other: &'o Value,
        mut visit: impl FnMut(Pair<'s, '_, 'o, &mut Value>),
    ) {
        let counterparts = self.counterparts(shape, value, other);
        shape.visit_children(value, |child| visit(counterparts.beside(child)));
    }

    pub(crate) fn counterparts<'o>(
        self,
        shape: &Shape,
        value: &Value,
        other: &'o Value,
    ) -> Counterparts<'o> {
        Counterparts {
            other,
            partners: self.partners(shape, value, other),
        }
    }

    /// For each element of a list or set, the index of its counterpart. `None` if they pair by place.
    pub(crate) fn partners(
        self,
        collection: &Shape,
        value: &Value,
        other: &Value,
    ) -> Option<Vec<Option<usize>>> {
        let (Kind::List(element) | Kind::Set(element)) = &collection.kind else {
            return None;
        };
        let is_list = matches!(collection.kind, Kind::List(_));
        let mut matching = Matching::new(value.items(), other.items());
        match self {
            Self::Position => return None,
            _ if collection.is_single => return None,
            Self::Outcome if is_list && !collection.unordered => return None,
            Self::Outcome | Self::SameObjects => match_same_objects(element, &mut matching),
            _ if !element.keys().is_empty() => match_keys(element, &mut matching),
            Self::Plan if is_list => match_planned_list(element, value, &mut matching),
            Self::Plan => match_planned_set(element, value, &mut matching),
            Self::OtherArguments(test) => match_other_arguments(element, test, &mut matching),
            Self::Replacement(agree) => {
                matching.by_attributes(&replace_arguments(element, other), agree)
            }
        }
        Some(matching.into_partners())
    }
}

fn match_keys(element: &Shape, matching: &mut Matching<'_>) {
    let keys = element.keys();
    if keys.is_empty() {
        return;
    }
    let agree = |a: &Value, b: &Value| {
        let are_objects = matches!((a, b), (Value::Map(_), Value::Map(_)));
        let agree_in = |key: &&Attribute| {
            Likeness::Lenient.holds(&key.shape, a.get(&key.name), b.get(&key.name))
        };
        are_objects && keys.iter().all(agree_in)
    };
    matching.by_attributes(&keys, &agree);
}

fn match_same_objects(element: &Shape, matching: &mut Matching<'_>) {
    match_keys(element, matching);
    Likeness::Lenient.match_anywhere(element, matching);
    Likeness::Arguments.match_in_place(element, matching);
    Likeness::Arguments.match_anywhere(element, matching);
}

/// An unknown may turn out to be the element that belongs at its index, and so take back a partner
/// that had moved.
fn match_planned_list(element: &Shape, planned: &Value, matching: &mut Matching<'_>) {
    Likeness::Lenient.match_in_place(element, matching);
    if !planned.has_host_unknown() {
        Likeness::Lenient.match_anywhere(element, matching);
    }
}

/// An element that leaves an argument to the provider fits several partners, and an unknown one may
/// turn out to need the one that it took.
fn match_planned_set(element: &Shape, planned: &Value, matching: &mut Matching<'_>) {
    let is_ambiguous = planned.has_host_unknown() && element.any_attribute(&|it| it.optional);
    if !is_ambiguous {
        Likeness::Strict.match_anywhere(element, matching);
        Likeness::Lenient.match_anywhere(element, matching);
    }
}

fn match_other_arguments(element: &Shape, test: Test<'_>, matching: &mut Matching<'_>) {
    let attributes = element.attributes().iter();
    let is_other = |it: &&Attribute| {
        let replaces = it.replace || it.shape.any_attribute(&|it| it.replace);
        !replaces && !it.is_read_only() && !it.shape.write_only
    };
    let others = Vec::from_iter(attributes.filter(is_other));
    let are_same = |new: &Value, old: &Value| {
        let is_unchanged = |it: &&Attribute| {
            Likeness::Lenient.holds(&it.shape, new.get(&it.name), old.get(&it.name))
        };
        let is_set =
            |it: &&Attribute| !it.is_absent(new.get(&it.name)) && !new.get(&it.name).is_unknown();
        others.iter().any(is_set) && others.iter().all(is_unchanged) && test(new, old)
    };
    if !others.is_empty() {
        matching.by_attributes(&others, &are_same);
    }
}

/// Not a required one that the state lacks somewhere: there it agrees with any value.
fn replace_arguments<'s>(element: &'s Shape, prior: &Value) -> Vec<&'s Attribute> {
    let is_unrecorded =
        |it: &Attribute| it.required && prior.items().iter().any(|old| old.get(&it.name).is_null());
    element
        .attributes()
        .iter()
        .filter(|it| it.replace && !is_unrecorded(it))
        .collect()
}
