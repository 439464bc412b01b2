//! Turns what a handler left into a state that Terraform accepts: spellings that mean the same go
//! back as they came, nothing stays unknown, and broken promises are found before Terraform finds them.

use super::Call;
use super::breach::{Breach, Fault};
use super::instance::Instance;
use super::order::restore_order;
use super::private::Private;
use crate::schema::{
    Attribute, Kind, Likeness, ObjectSchema, Pair, Pairing, Schema, Shape, is_json_form_of,
};
use crate::value::{Map, Path, Value};
use crate::{Attributes, Error};

/// What the result is held against.
#[derive(Clone, Copy)]
pub(super) enum Expected<'a> {
    /// A plan: its known values are promises, and its unknowns must be filled.
    Plan(&'a Value),
    /// The prior state, or null for an import: any change is drift.
    State(&'a Value),
    /// Nothing at all; empty collections stay empty.
    Nothing,
}

impl<'a> Expected<'a> {
    fn value(self) -> &'a Value {
        match self {
            Self::Plan(value) | Self::State(value) => value,
            Self::Nothing => &Value::Null,
        }
    }

    /// What to expect of a value that the other side lacks.
    fn with_no_counterpart(self) -> &'static Value {
        static ANY_VALUE: Value = Value::UNKNOWN;
        match self {
            Self::Plan(_) => &ANY_VALUE,
            Self::State(_) | Self::Nothing => &Value::Null,
        }
    }
}

pub(super) struct Settled<'s> {
    pub(super) instance: Instance,
    pub(super) breaches: Vec<Breach<'s>>,
}

impl Settled<'_> {
    /// The object is stored all the same, since it exists.
    pub(super) fn reporting_breaches(self, handler: &str, call: &Call) -> Instance {
        for breach in &self.breaches {
            call.diagnostics.fail(breach.explain(handler));
        }
        self.instance
    }
}

/// Splits a handler's result into state and private state. Values that cannot be converted are
/// reported, and count as unset.
pub(super) fn settle<'s>(
    schema: &'s Schema,
    expected: Expected<'_>,
    result: Attributes,
    mut private: Private,
    call: &Call,
) -> Settled<'s> {
    let (mut state, unconverted) = result.into_parts();
    call.learn_secrets(schema, &state);
    for error in &unconverted {
        call.diagnostics
            .fail(Error::from(error.clone()).summary("The provider made an invalid value"));
    }
    if let Err(error) = private.absorb(&state) {
        call.diagnostics.fail(error);
    }

    let mut settler = Settler {
        against: expected,
        path: Path::root(),
        owner: None,
        breaches: Vec::new(),
    };
    settler.value(&schema.shape, expected.value(), &mut state);

    let mut breaches = settler.breaches;
    let is_reported = |breach: &Breach<'_>| {
        unconverted
            .iter()
            .any(|error| error.path().0.first() == breach.path.0.first())
    };
    let gaps = call.memory.gaps.left();
    let is_gap = |breach: &Breach<'_>| {
        breach.fault == Fault::LeftUnset && gaps.contains_key(&schema.shape.site_at(&breach.path))
    };
    breaches.retain(|breach| !is_reported(breach) && !is_gap(breach));
    Settled {
        instance: Instance { state, private },
        breaches,
    }
}

/// The state for an object that Terraform has not seen before.
pub(super) fn settle_found(
    schema: &Schema,
    found: Attributes,
    handler: &str,
    call: &Call,
) -> Instance {
    settle(
        schema,
        Expected::State(&Value::Null),
        found,
        Private::default(),
        call,
    )
    .reporting_breaches(handler, call)
}

/// The state that an upgrade or a move has made.
pub(super) fn settle_converted(
    schema: &Schema,
    converted: Attributes,
    conversion: &str,
    call: &Call,
) -> Instance {
    settle(
        schema,
        Expected::Nothing,
        converted,
        Private::default(),
        call,
    )
    .reporting_breaches(conversion, call)
}

struct Settler<'s, 'e> {
    against: Expected<'e>,
    path: Path,
    /// The attribute that the current value is, or is inside.
    owner: Option<(&'s ObjectSchema, &'s Attribute)>,
    breaches: Vec<Breach<'s>>,
}

impl<'s> Settler<'s, '_> {
    fn breach(&mut self, fault: Fault) {
        let counts = matches!(self.against, Expected::Plan(_)) || fault == Fault::Infinite;
        if let Some((object, attribute)) = self.owner.filter(|_| counts) {
            self.breaches.push(Breach {
                fault,
                path: self.path.clone(),
                attribute,
                object,
            });
        }
    }

    fn value(&mut self, shape: &'s Shape, expected: &Value, actual: &mut Value) {
        if actual.is_unknown() && expected.is_unknown() {
            return self.left_unset(shape, actual);
        }
        if actual.is_unknown() {
            *actual = expected.clone();
        }
        if expected.is_wholly_known() {
            if expected == actual {
                return;
            }
            if self.is_other_spelling(shape, expected, actual) {
                *actual = expected.clone();
                return;
            }
        }
        if is_changed_as_a_whole(shape, expected, actual) {
            self.breach(Fault::Changed);
        }
        if shape.is_leaf() {
            self.leaf(actual);
        } else {
            self.contents(shape, expected, actual);
        }
    }

    fn left_unset(&mut self, shape: &Shape, actual: &mut Value) {
        if !shape.nullable {
            self.breach(Fault::LeftUnset);
        }
        *actual = Value::Null;
    }

    /// Collections and objects are compared part by part instead, so that one real change in them
    /// does not cost the other parts their spelling.
    fn is_other_spelling(&self, shape: &Shape, expected: &Value, actual: &Value) -> bool {
        let is_nothing = |value: &Value| shape.is_empty(value) || shape.is_unset_zero(value);
        match (expected.is_null(), actual.is_null()) {
            (true, false) => is_nothing(actual) && self.stores_empty_as_null(),
            (false, true) => is_nothing(expected),
            _ if matches!(shape.kind, Kind::Dynamic) && is_json_form_of(actual, expected) => true,
            _ => {
                let is_compared_whole = shape.is_leaf() || shape.equality.is_some();
                is_compared_whole && Likeness::Lenient.holds(shape, expected, actual)
            }
        }
    }

    fn stores_empty_as_null(&self) -> bool {
        match self.against {
            Expected::Plan(_) => true,
            Expected::State(_) => self
                .owner
                .is_some_and(|(_, attribute)| attribute.is_null_if_left_out()),
            Expected::Nothing => false,
        }
    }

    fn leaf(&mut self, actual: &mut Value) {
        if actual.has_infinity() {
            self.breach(Fault::Infinite);
            *actual = Value::Null;
        }
        actual.replace_unknowns(&Value::Null);
    }

    fn contents(&mut self, shape: &'s Shape, expected: &Value, actual: &mut Value) {
        match (&shape.kind, &mut *actual) {
            (Kind::Object(object), Value::Map(entries)) => {
                fit_to_schema(object, entries);
                self.attributes(shape, expected, actual);
            }
            (Kind::Map(_), Value::Map(entries)) => {
                respell_keys(entries, expected);
                restore_null_entries(shape, entries, expected);
                self.elements(shape, expected, actual);
            }
            (Kind::Set(_), Value::Set(_)) => {
                restore_merged(shape, expected, actual);
                self.elements(shape, expected, actual);
            }
            (Kind::List(_) | Kind::Tuple(_), Value::List(_)) => {
                restore_order(shape, expected, actual);
                self.elements(shape, expected, actual);
            }
            // Null, or of another type, which encoding will report.
            _ => self.leaf(actual),
        }
    }

    fn attributes(&mut self, shape: &'s Shape, expected: &Value, actual: &mut Value) {
        let outer = self.owner;
        Pairing::Position.visit_pairs(shape, actual, expected, |mut pair| {
            self.owner = shape.as_object().zip(pair.place.attribute());
            if pair.shape.write_only {
                *pair.value = Value::Null;
            } else {
                self.child(&mut pair);
            }
            if let Some(attribute) = pair.place.attribute().filter(|_| pair.value.is_null()) {
                *pair.value = attribute.absent();
            }
        });
        self.owner = outer;
    }

    fn elements(&mut self, shape: &'s Shape, expected: &Value, actual: &mut Value) {
        let pairing = match self.against {
            Expected::State(_) => Pairing::SameObjects,
            Expected::Plan(_) | Expected::Nothing => Pairing::Outcome,
        };
        let mut has_same_elements = actual.child_count() == expected.child_count();
        pairing.visit_pairs(shape, actual, expected, |mut pair| {
            has_same_elements &= pair.other.is_some();
            self.child(&mut pair);
        });
        if !has_same_elements && !expected.is_null() && !expected.is_unknown() {
            self.breach(Fault::Changed);
        }
    }

    fn child(&mut self, pair: &mut Pair<'s, '_, '_, &mut Value>) {
        let expected = pair.other.unwrap_or(self.against.with_no_counterpart());
        self.path.0.push(pair.place.step());
        self.value(pair.shape, expected, pair.value);
        self.path.0.pop();
    }
}

/// Whether two values that are not alike differ in more than some of their parts.
fn is_changed_as_a_whole(shape: &Shape, expected: &Value, actual: &Value) -> bool {
    !expected.is_unknown() && (shape.is_leaf() || expected.is_null() || actual.is_null())
}

/// Drops the private fields, and counts a missing attribute as unset.
fn fit_to_schema(object: &ObjectSchema, entries: &mut Map) {
    for attribute in &object.attributes {
        if !entries.contains_key(&attribute.name) {
            entries.insert(&attribute.name, Value::UNKNOWN);
        }
    }
    if entries.len() > object.attributes.len() {
        entries.retain(|name, _| object.get(name).is_some());
    }
}

/// Terraform's set can hold several spellings of one value, where a `BTreeSet` or an API holds one.
/// Each spelling that has lost its element gets a copy of the one that is left.
fn restore_merged(set: &Shape, expected: &Value, actual: &mut Value) {
    let Some(element) = set
        .element()
        .filter(|_| actual.child_count() < expected.child_count())
    else {
        return;
    };
    let lost = Pairing::SameObjects
        .counterparts(set, actual, expected)
        .left_over(set, actual);
    let remaining = element.index_by_meaning(actual.items());
    let survivor = |lost: &Value| {
        let mut candidates = remaining.candidates(lost).iter().copied();
        candidates
            .find(|it| Likeness::Lenient.holds(element, lost, it))
            .cloned()
    };
    let copies: Vec<_> = lost
        .iter()
        .filter_map(|lost| survivor(lost.value))
        .collect();
    if let Value::Set(items) = actual {
        items.extend(copies);
    }
}

fn respell_keys(entries: &mut Map, expected: &Value) {
    let Value::Map(expected) = expected else {
        return;
    };
    let respell = |(key, entry): (String, Value)| match expected.find_entry(&key) {
        Some((spelling, _)) => (spelling.to_owned(), entry),
        None => (key, entry),
    };
    *entries = std::mem::take(entries).into_iter().map(respell).collect();
}

/// Handlers do not get them.
fn restore_null_entries(map: &Shape, entries: &mut Map, expected: &Value) {
    let Value::Map(expected) = expected else {
        return;
    };
    let is_lost =
        |(key, entry): &(&str, &Value)| map.drops_entry(entry) && !entries.contains_key(key);
    let lost = Vec::from_iter(expected.iter().filter(is_lost));
    entries.extend(lost.into_iter().map(|(key, _)| (key, Value::Null)));
}
