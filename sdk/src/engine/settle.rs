//! Turns what a handler left into a state that Terraform accepts: spellings that mean the same go
//! back as they came, nothing stays unknown, and broken promises are found before Terraform finds them.

use super::{Instance, Private};
use crate::engine::call::Call;
use crate::field::PRIVATE_PREFIX;
use crate::schema::{Attribute, Kind, Likeness, ObjectSchema, Pair, Pairing, Schema, Shape};
use crate::value::{Map, Path, Value, unicode};
use crate::{Attributes, Error};

/// What the result is held against.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Against {
    /// A plan: its known values are promises, and its unknowns must be filled.
    Plan,
    /// The prior state, or nothing for an import: any change is drift.
    State,
    /// Nothing at all; empty collections stay empty.
    Nothing,
}

impl Against {
    /// What to expect of a value that the other side lacks.
    fn with_no_counterpart(self) -> &'static Value {
        static ANY_VALUE: Value = Value::UNKNOWN;
        match self {
            Self::Plan => &ANY_VALUE,
            Self::State | Self::Nothing => &Value::Null,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    LeftUnset,
    Changed,
    Infinite,
}

pub(super) struct Breach<'s> {
    pub(super) fault: Fault,
    pub(super) path: Path,
    pub(super) attribute: &'s Attribute,
    object: &'s ObjectSchema,
}

impl Breach<'_> {
    pub(super) fn explain(&self, handler: &str) -> Error {
        let field = self.object.rust_path(self.attribute);
        let detail = match self.fault {
            Fault::LeftUnset => format!(
                "`{handler}` left `{field}` unset. Set it there; {}or make it a `Computed<Option<_>>` if it may be null.",
                if handler == "update" {
                    "or mark it `#[tf(stable)]` if updates keep it; "
                } else {
                    ""
                }
            ),
            Fault::Changed if self.attribute.shape.computed => format!(
                "`{handler}` changed `{field}` from its planned value. Set it only while it is unset; or, if updates \
                 may change it, remove `stable`."
            ),
            Fault::Changed => format!(
                "`{handler}` changed `{field}` from its planned value. Leave it alone; or give its type semantic \
                 equality if the API respells it; or make it a `#[tf(optional)] Computed<_>` if the API chooses it."
            ),
            Fault::Infinite => {
                format!("`{handler}` set `{field}` to an infinity, which Terraform cannot store.")
            }
        };
        Error::new("Bug in the provider")
            .detail(detail)
            .at(self.path.clone())
    }
}

pub(super) fn is_infinite(value: &Value) -> bool {
    matches!(value, Value::Number(number) if !number.is_finite())
}

/// Splits a handler's result into state and private state. Values that cannot be converted are
/// reported, and count as unset.
pub(super) fn settle<'s>(
    schema: &'s Schema,
    (against, expected): (Against, &Value),
    result: Attributes,
    mut private: Private,
    call: &Call,
) -> (Instance, Vec<Breach<'s>>) {
    let (mut actual, errors) = result.into_parts();
    call.learn_secrets(schema, &actual);
    let unconverted: Vec<_> = errors
        .iter()
        .filter_map(|error| error.path().0.first().cloned())
        .collect();
    errors.into_iter().for_each(|error| {
        call.diagnostics
            .fail(Error::from(error).summary("The provider made an invalid value"))
    });
    private
        .absorb(&actual)
        .unwrap_or_else(|error| call.diagnostics.fail(error));

    if let Value::Map(entries) = &mut actual {
        entries.retain(|name, _| !name.starts_with(PRIVATE_PREFIX));
    }
    let mut settler = Settler {
        against,
        path: Path::root(),
        owner: None,
        breaches: Vec::new(),
    };
    settler.value(&schema.shape, expected, &mut actual);
    let state = actual;
    settler.breaches.retain(|breach| {
        !unconverted
            .iter()
            .any(|step| breach.path.0.first() == Some(step))
    });
    (Instance { state, private }, settler.breaches)
}

/// Like [`settle`], where every breach is an error.
pub(super) fn settle_strictly(
    schema: &Schema,
    against: (Against, &Value),
    (result, handler): (Attributes, &str),
    private: Private,
    call: &Call,
) -> Instance {
    let (instance, breaches) = settle(schema, against, result, private, call);
    breaches
        .iter()
        .for_each(|breach| call.diagnostics.fail(breach.explain(handler)));
    instance
}

struct Settler<'s> {
    against: Against,
    path: Path,
    owner: Option<(&'s ObjectSchema, &'s Attribute)>,
    breaches: Vec<Breach<'s>>,
}

impl<'s> Settler<'s> {
    fn breach(&mut self, fault: Fault) {
        let counts = self.against == Against::Plan || fault == Fault::Infinite;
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
        match (expected.is_null(), actual.is_null()) {
            (true, false) => shape.is_empty(actual) && self.stores_empty_as_null(),
            (false, true) => shape.is_empty(expected),
            _ => {
                let is_compared_whole = shape.is_leaf() || shape.equality.is_some();
                is_compared_whole && Likeness::Lenient.holds(shape, expected, actual)
            }
        }
    }

    fn stores_empty_as_null(&self) -> bool {
        match self.against {
            Against::Plan => true,
            Against::State => self
                .owner
                .is_some_and(|(_, attribute)| may_be_left_out(attribute)),
            Against::Nothing => false,
        }
    }

    fn leaf(&mut self, actual: &mut Value) {
        if actual.any(&is_infinite) {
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
                self.elements(shape, expected, actual);
            }
            (Kind::List(_) | Kind::Tuple(_), Value::List(_)) | (Kind::Set(_), Value::Set(_)) => {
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
            Against::State => Pairing::SameObjects,
            Against::Plan | Against::Nothing => Pairing::Outcome,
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

/// Drops what is no attribute, and counts a missing attribute as unset.
fn fit_to_schema(object: &ObjectSchema, entries: &mut Map) {
    for attribute in &object.attributes {
        if !entries.contains_key(&*attribute.name) {
            entries.insert(attribute.name.to_string(), Value::UNKNOWN);
        }
    }
    if entries.len() > object.attributes.len() {
        entries.retain(|name, _| object.get(name).is_some());
    }
}

fn respell_keys(entries: &mut Map, expected: &Value) {
    let Value::Map(expected) = expected else {
        return;
    };
    let respell = |(key, entry): (String, Value)| match unicode::find_entry(expected, &key) {
        Some((spelling, _)) => (spelling.clone(), entry),
        None => (key, entry),
    };
    *entries = std::mem::take(entries).into_iter().map(respell).collect();
}

/// Whether null is how the configuration spells "nothing" here.
fn may_be_left_out(attribute: &Attribute) -> bool {
    attribute.shape.nullable && !attribute.required && !attribute.block && !attribute.is_filled_in()
}
