//! Reading a schema, for crates that work on values, as `tfsdk-rest` does.

use super::validate::Validation;
use super::{Attribute, Kind, Likeness, ObjectSchema, Pairing, Place, Rule, Shape, Validator};
use crate::value::{Path, Value};
use std::any::Any;
use std::sync::Arc;

/// What a [`Shape`] holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Contents<'a> {
    /// A boolean.
    Bool,
    /// A number.
    Number,
    /// A string.
    String,
    /// A string that is a JSON document.
    Json,
    /// A value of any type.
    Dynamic,
    /// A list of these.
    List(&'a Shape),
    /// A set of these.
    Set(&'a Shape),
    /// A map of these.
    Map(&'a Shape),
    /// A tuple of these.
    Tuple(&'a [Shape]),
    /// An object.
    Object(&'a ObjectSchema),
}

/// A part of a value, beside the same part of another. See [`Shape::visit_counterparts`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Counterpart<'a> {
    /// `None` for an element.
    pub attribute: Option<&'a Attribute>,
    /// The shape of both.
    pub shape: &'a Shape,
    /// The part.
    pub value: &'a mut Value,
    /// Null if the other value has no such part.
    pub other: &'a Value,
    place: Place<'a, 'a>,
}

impl Counterpart<'_> {
    /// Its path, given that of the value which holds it. In a set, it has the index at which it is held.
    pub fn path_in(&self, parent: &Path) -> Path {
        match self.place {
            Place::Attribute(attribute) => parent.attribute(&attribute.name),
            Place::Key(key) => parent.key(key),
            Place::Index(index) | Place::Member(index) => parent.index(index),
        }
    }
}

impl Shape {
    /// What it holds.
    pub fn holds(&self) -> Contents<'_> {
        match &self.kind {
            Kind::Bool => Contents::Bool,
            Kind::Number => Contents::Number,
            Kind::String if self.holds_json => Contents::Json,
            Kind::String => Contents::String,
            Kind::Dynamic => Contents::Dynamic,
            Kind::List(element) => Contents::List(element),
            Kind::Set(element) => Contents::Set(element),
            Kind::Map(element) => Contents::Map(element),
            Kind::Tuple(elements) => Contents::Tuple(elements),
            Kind::Object(object) => Contents::Object(object),
        }
    }

    /// Whether its Rust type can hold null, as an `Option` can.
    pub fn is_nullable(&self) -> bool {
        self.nullable
    }

    /// Whether the provider may supply it.
    pub fn is_computed(&self) -> bool {
        self.computed
    }

    /// Whether it is never stored.
    pub fn is_write_only(&self) -> bool {
        self.write_only
    }

    /// Whether it is hidden in plans and messages.
    pub fn is_sensitive(&self) -> bool {
        self.sensitive
    }

    /// The sensitive and write-only texts in a value of it.
    pub fn secrets_of(&self, value: &Value) -> Vec<String> {
        self.secrets_in(value).into_iter().map(Into::into).collect()
    }

    /// Whether its Rust type can hold this value, whatever its validators say. The parts of an object or a
    /// collection are not looked at.
    pub fn can_hold(&self, value: &Value) -> bool {
        match self.check {
            Some(check) => !value.is_wholly_known() || check(value).is_ok(),
            // An enum has only its choices to say what it holds.
            None => self
                .validators
                .iter()
                .all(|it| !matches!(it, Validator::OneOf(_)) || it.allows(value)),
        }
    }

    /// Whether any attribute inside it passes `test`, at any depth.
    pub fn has_attribute(&self, test: impl Fn(&Attribute) -> bool) -> bool {
        self.any_attribute(&test)
    }

    /// Whether two values are no change: by the type's own equality, and with null for empty.
    pub fn means_same(&self, a: &Value, b: &Value) -> bool {
        Likeness::Lenient.holds(self, a, b)
    }

    /// Whether a configuration could have this value.
    pub fn accepts(&self, value: &Value) -> bool {
        !Validation::run(self, value).iter().any(|it| it.is_error())
    }

    /// Calls `visit` on each attribute or element of `value`, beside the same one of `other`. Elements
    /// are told apart by their keys, then by their values, and last by their places.
    pub fn visit_counterparts(
        &self,
        value: &mut Value,
        other: &Value,
        mut visit: impl FnMut(Counterpart<'_>),
    ) {
        let by_place =
            value.child_count() == other.child_count() && self.innermost().keys().is_empty();
        Pairing::SameObjects.visit_pairs(self, value, other, |pair| {
            let in_place = pair.place.find_in(other).filter(|_| by_place);
            visit(Counterpart {
                attribute: pair.place.attribute(),
                shape: pair.shape,
                other: pair.other.or(in_place).unwrap_or(&Value::Null),
                value: pair.value,
                place: pair.place,
            });
        });
    }
}

impl Attribute {
    /// Its name in Terraform.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The shape of its value.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Whether a configuration may set it.
    pub fn is_argument(&self) -> bool {
        !self.is_read_only()
    }

    /// Whether it is marked [`replace`](Self::replace).
    pub fn is_replace(&self) -> bool {
        self.replace
    }

    /// Whether it is marked [`unreadable`](Self::unreadable).
    pub fn is_unreadable(&self) -> bool {
        self.unreadable
    }

    /// Whether it is marked [`stable`](Self::stable).
    pub fn is_stable(&self) -> bool {
        self.stable
    }

    /// Whether it is marked [`key`](Self::key).
    pub fn is_key(&self) -> bool {
        self.key
    }

    /// The value that it has if it is left out.
    pub fn default(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// Whether it is part of the identity.
    pub fn is_identity(&self) -> bool {
        self.identity
    }

    /// A value that its Rust type is likely to hold, for when the real one cannot be known: its default,
    /// null, its first choice, or zero.
    pub fn placeholder(&self) -> Value {
        let mut validators = self.shape.validators.iter();
        let first_choice = validators.find_map(|validator| match validator {
            Validator::OneOf(choices) => choices.first(),
            _ => None,
        });
        let first_choice = first_choice.filter(|_| self.is_required() && !self.shape.nullable);
        let usual = first_choice.cloned().unwrap_or_else(|| self.blank());
        if usual.as_str() != Some("") || self.shape.can_hold(&usual) {
            return usual;
        }
        // Such as JSON, a duration or a time.
        let others = ["{}", "0s", "1970-01-01T00:00:00Z"].map(Value::from);
        others
            .into_iter()
            .find(|it| self.shape.can_hold(it))
            .unwrap_or(usual)
    }

    /// Attaches data of another crate's, which this one never reads.
    pub fn annotate<T: Any + Send + Sync>(&mut self, annotation: T) -> &mut Self {
        self.annotations.push(Arc::new(annotation));
        self
    }

    /// The data of this type that [`annotate`](Self::annotate) has attached.
    pub fn annotation<T: Any>(&self) -> Option<&T> {
        self.annotations.iter().find_map(|it| it.downcast_ref())
    }
}

impl ObjectSchema {
    /// Its attributes and blocks, in order.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// Whether the attribute `name` [requires](Self::requires) `other`.
    pub fn is_requiring(&self, name: &str, other: &str) -> bool {
        let is_it = |rule: &Rule| matches!(rule, Rule::Requires(first, others) if first == name && others.iter().any(|it| it == other));
        self.rules.iter().any(is_it)
    }

    /// Whether its attributes are the variants of an enum.
    pub fn is_choice(&self) -> bool {
        self.is_choice
    }
}
