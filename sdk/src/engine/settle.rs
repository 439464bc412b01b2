//! Turns what a handler left into a state that Terraform accepts: spellings that mean the same go
//! back as they came, nothing stays unknown, and broken promises are found before Terraform finds them.

use super::{Instance, Private};
use crate::api::call::Call;
use crate::field::PRIVATE_PREFIX;
use crate::schema::compare::{Likeness, entry};
use crate::schema::pairing::Pairing;
use crate::schema::{Attribute, Kind, ObjectSchema, Schema, Shape};
use crate::value::{Map, Path, Step, Value};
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
        call.fail(Error::from(error).summary("The provider made an invalid value"))
    });
    private
        .absorb(&actual)
        .unwrap_or_else(|error| call.fail(error));

    if let Value::Map(entries) = &mut actual {
        entries.retain(|name, _| !name.starts_with(PRIVATE_PREFIX));
    }
    let mut settler = Settler {
        against,
        path: Path::root(),
        owner: None,
        breaches: Vec::new(),
    };
    let state = settler.value(&schema.shape, expected, actual);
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
        .for_each(|breach| call.fail(breach.explain(handler)));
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

    /// The expectation for something that has no counterpart.
    fn anything(&self) -> &'static Value {
        static OPEN: Value = Value::UNKNOWN;
        if self.against == Against::Plan {
            &OPEN
        } else {
            &Value::Null
        }
    }

    fn child(
        &mut self,
        step: Step,
        shape: &'s Shape,
        expected: Option<&Value>,
        actual: Value,
    ) -> Value {
        self.path.0.push(step);
        let value = self.value(shape, expected.unwrap_or(self.anything()), actual);
        self.path.0.pop();
        value
    }

    fn value(&mut self, shape: &'s Shape, expected: &Value, mut actual: Value) -> Value {
        if actual.is_unknown() && expected.is_unknown() {
            if !shape.nullable {
                self.breach(Fault::LeftUnset);
            }
            return Value::Null;
        }
        if actual.is_unknown() {
            actual = expected.clone();
        }
        let is_whole = shape.as_object().is_none() && shape.elements().is_empty();
        if expected.is_wholly_known() {
            let keeps_null = self.against == Against::Plan
                || self.owner.is_some_and(|(_, a)| may_be_left_out(a));
            let is_respelt = match (expected.is_null(), actual.is_null()) {
                (true, false) => {
                    keeps_null && self.against != Against::Nothing && shape.is_empty(&actual)
                }
                (false, true) => shape.is_empty(expected),
                _ => {
                    (is_whole || shape.equality.is_some())
                        && Likeness::Lenient.holds(shape, expected, &actual)
                }
            };
            if is_respelt {
                return expected.clone();
            }
            if *expected == actual {
                return actual;
            }
        }
        let expected = Some(expected).filter(|expected| !expected.is_unknown());
        if expected.is_some_and(|expected| is_whole || expected.is_null() || actual.is_null()) {
            self.breach(Fault::Changed);
        }
        self.contents(
            shape,
            expected.filter(|expected| !expected.is_null()),
            actual,
        )
    }

    fn contents(&mut self, shape: &'s Shape, expected: Option<&Value>, actual: Value) -> Value {
        match (&shape.kind, actual) {
            (Kind::Object(object), Value::Map(entries)) => {
                Value::Map(self.object(object, expected, entries))
            }
            (Kind::Map(element), Value::Map(entries)) => {
                Value::Map(self.map(element, expected, entries))
            }
            (Kind::List(_) | Kind::Tuple(_), Value::List(items)) => {
                Value::List(self.items(shape, expected, items))
            }
            (Kind::Set(_), Value::Set(items)) => Value::Set(self.items(shape, expected, items)),
            (_, actual) if actual.any(&is_infinite) => {
                self.breach(Fault::Infinite);
                Value::Null
            }
            (_, mut actual) => {
                actual.replace_unknowns(&Value::Null);
                actual
            }
        }
    }

    fn object(
        &mut self,
        object: &'s ObjectSchema,
        expected: Option<&Value>,
        mut entries: Map,
    ) -> Map {
        let outer = self.owner;
        let mut settled = Map::new();
        for attribute in &object.attributes {
            let (name, actual) = entries
                .remove_entry(&*attribute.name)
                .unwrap_or_else(|| (attribute.name.to_string(), Value::UNKNOWN));
            self.owner = Some((object, attribute));
            let value = match attribute.shape.write_only {
                true => Value::Null,
                false => self.child(
                    Step::Attribute(name.clone()),
                    &attribute.shape,
                    expected.map(|e| e.get(&name)),
                    actual,
                ),
            };
            settled.insert(
                name,
                if value.is_null() && attribute.block {
                    attribute.absent()
                } else {
                    value
                },
            );
        }
        self.owner = outer;
        settled
    }

    fn map(&mut self, element: &'s Shape, expected: Option<&Value>, entries: Map) -> Map {
        let expected = if let Some(Value::Map(expected)) = expected {
            Some(expected)
        } else {
            None
        };
        if expected.is_some_and(|e| {
            e.len() != entries.len() || entries.keys().any(|key| entry(e, key).is_none())
        }) {
            self.breach(Fault::Changed);
        }
        let settle = |(key, actual): (String, Value)| {
            let (spelling, expected) = expected.and_then(|expected| entry(expected, &key)).unzip();
            let key = spelling.cloned().unwrap_or(key);
            let value = self.child(Step::Key(key.clone()), element, expected, actual);
            (key, value)
        };
        entries.into_iter().map(settle).collect()
    }

    fn items(
        &mut self,
        shape: &'s Shape,
        expected: Option<&Value>,
        items: Vec<Value>,
    ) -> Vec<Value> {
        let counterparts = expected.map_or(&[][..], Value::items);
        let partners = match &shape.kind {
            Kind::List(element) if self.against == Against::State => {
                Pairing::of_same_objects(element, &items, counterparts).into_partners()
            }
            Kind::Set(element) => {
                Pairing::of_same_objects(element, &items, counterparts).into_partners()
            }
            _ => (0..items.len())
                .map(|index| (index < counterparts.len()).then_some(index))
                .collect(),
        };
        if expected.is_some() && (items.len() != counterparts.len() || partners.contains(&None)) {
            self.breach(Fault::Changed);
        }
        let is_set = matches!(shape.kind, Kind::Set(_));
        let items = items
            .into_iter()
            .zip(partners)
            .zip(shape.elements().iter().cycle())
            .enumerate();
        let settle = |(index, ((actual, partner), element)): (
            usize,
            ((Value, Option<usize>), &'s Shape),
        )| {
            let step = if is_set {
                Step::Member
            } else {
                Step::Index(index)
            };
            self.child(
                step,
                element,
                partner.map(|partner| &counterparts[partner]),
                actual,
            )
        };
        items.map(settle).collect()
    }
}

/// Whether null is how the configuration spells "nothing" here.
fn may_be_left_out(attribute: &Attribute) -> bool {
    attribute.shape.nullable && !attribute.required && !attribute.block && !attribute.is_filled_in()
}
