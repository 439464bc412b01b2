//! Wrappers that say who supplies a value, and who may see it.
//!
//! The conversions are compiled for each type that is wrapped. They use `match`, since each combinator would be too.

use super::{FieldType, Traits};
use crate::schema::Shape;
use crate::value::{Value, ValueError};
use std::fmt;

impl<T: FieldType> FieldType for Option<T> {
    type Inner = T::Inner;
    const TRAITS: Traits = Traits {
        nullable: true,
        ..T::TRAITS
    };

    fn shape() -> Shape {
        T::shape().nullable()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        if value.is_null() {
            return Ok(None);
        }
        match T::from_value(value) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(error),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        match self {
            Some(value) => value.to_value(),
            None => Ok(Value::Null),
        }
    }
}

/// The error of reading a [`Computed`] or [`WriteOnly`] that holds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unset(&'static str);

impl fmt::Display for Unset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Unset {}

/// A value that the provider supplies.
///
/// It is unset wherever the plan says "known after apply", and `create` or `update` must then set it.
/// Only a `Computed<Option<T>>` may stay unset, and is then stored as null.
///
/// If `read` leaves it unset, it keeps its stored value. The exception is an element of a list or set
/// that has no `key` and was changed outside Terraform, since it cannot be matched to a stored one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Computed<T>(Option<T>);

impl<T> Computed<T> {
    /// A set value.
    pub const fn new(value: T) -> Self {
        Self(Some(value))
    }

    /// No value yet.
    pub const fn unset() -> Self {
        Self(None)
    }

    /// A value that is set if an API's answer has it.
    pub const fn from_option(value: Option<T>) -> Self {
        Self(value)
    }

    /// The value, or an error if it is unset.
    pub fn get(&self) -> Result<&T, Unset> {
        self.0.as_ref().ok_or(Unset(
            "a computed field was read while unset; to keep its value during an update, mark it `#[tf(stable)]`",
        ))
    }

    /// Sets the value.
    pub fn set(&mut self, value: T) {
        self.0 = Some(value);
    }

    /// The value, if it is set.
    pub fn as_option(&self) -> Option<&T> {
        self.0.as_ref()
    }

    /// The value, after setting it from `make` if it was unset.
    pub fn get_or_insert_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        self.0.get_or_insert_with(make)
    }

    /// Unwraps the value, if it is set.
    pub fn into_option(self) -> Option<T> {
        self.0
    }
}

impl<T> Default for Computed<T> {
    fn default() -> Self {
        Self::unset()
    }
}

impl<T> From<T> for Computed<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: fmt::Debug> fmt::Debug for Computed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str("(unset)"),
        }
    }
}

fn unless_absent<T: FieldType>(value: Value) -> Result<Option<T>, ValueError> {
    let is_null = value.is_null();
    match T::from_value(value) {
        Ok(value) => Ok(Some(value)),
        Err(_) if is_null => Ok(None),
        Err(error) => Err(error),
    }
}

impl<T: FieldType> FieldType for Computed<T> {
    type Inner = T::Inner;
    const TRAITS: Traits = Traits {
        computed: true,
        ..T::TRAITS
    };

    fn shape() -> Shape {
        T::shape().computed()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        if value.is_unknown() {
            return Ok(Self(None));
        }
        match unless_absent(value) {
            Ok(value) => Ok(Self(value)),
            Err(error) => Err(error),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        match &self.0 {
            Some(value) => value.to_value(),
            None => Ok(Value::UNKNOWN),
        }
    }
}

/// A value that Terraform hides in its output, and that `Debug` does not print. It is still stored
/// in state: see [`WriteOnly`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sensitive<T>(T);

impl<T> Sensitive<T> {
    /// Wraps a secret.
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    /// The secret.
    pub const fn expose(&self) -> &T {
        &self.0
    }

    /// Unwraps the secret.
    pub fn into_exposed(self) -> T {
        self.0
    }
}

impl<T> From<T> for Sensitive<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

/// For the structs of earlier state. There is no `Serialize`, so that a secret is sent only on purpose.
impl<'de, T: serde_core::Deserialize<'de>> serde_core::Deserialize<'de> for Sensitive<T> {
    fn deserialize<D: serde_core::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        T::deserialize(input).map(Self)
    }
}

impl<T> fmt::Debug for Sensitive<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(sensitive)")
    }
}

impl<T: FieldType> FieldType for Sensitive<T> {
    type Inner = T::Inner;
    const TRAITS: Traits = T::TRAITS;

    fn shape() -> Shape {
        T::shape().sensitive()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        T::from_value(value).map(Self)
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        self.0.to_value()
    }
}

/// An argument that `create`, `update` or an action receives, and that is never in a plan or state.
/// It may be given an ephemeral value. It holds nothing in `read`, `delete` and `prior`. Needs
/// Terraform or OpenTofu 1.11.
///
/// Nothing is stored to compare it with, so editing it alone plans no change. Pair it with an ordinary
/// argument that users change along with it, such as a version number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WriteOnly<T>(Option<T>);

impl<T> WriteOnly<T> {
    /// A given value.
    pub const fn new(value: T) -> Self {
        Self(Some(value))
    }

    /// No value.
    pub const fn unset() -> Self {
        Self(None)
    }

    /// The value, where there is one.
    pub fn as_option(&self) -> Option<&T> {
        self.0.as_ref()
    }

    /// The value, or an error where there is none.
    pub fn get(&self) -> Result<&T, Unset> {
        self.0.as_ref().ok_or(Unset(
            "a write-only field was read where it has no value: only create and update get one",
        ))
    }
}

impl<T> From<T> for WriteOnly<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> Default for WriteOnly<T> {
    fn default() -> Self {
        Self::unset()
    }
}

impl<T> fmt::Debug for WriteOnly<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(write-only)")
    }
}

impl<T: FieldType> FieldType for WriteOnly<T> {
    type Inner = T::Inner;
    const TRAITS: Traits = Traits {
        write_only: true,
        ..T::TRAITS
    };

    fn shape() -> Shape {
        T::shape().write_only()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        unless_absent(value).map(Self)
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Value::Null)
    }
}
