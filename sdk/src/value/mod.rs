//! Terraform's values and types, and their encodings.
//!
//! Most providers never name these: the derives convert to and from plain Rust types. They are for
//! [`Dynamic`] attributes, hand-written [`FieldType`](crate::FieldType)s and run-time resources.

pub(crate) mod document;
mod dynamic;
mod error;
pub mod json;
pub(crate) mod limits;
mod map;
pub mod msgpack;
mod number;
mod path;
mod types;
pub(crate) mod unicode;

pub use dynamic::Dynamic;
pub use error::ValueError;
pub use map::Map;
pub use number::Number;
pub use path::Path;
pub(crate) use path::Step;
pub use types::Type;

use foldhash::{HashMap, HashMapExt};
use std::hash::{BuildHasher, Hash, Hasher};

/// Any Terraform value. Sets compare without regard to order, and all unknowns compare equal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// A value that is not known until apply.
    Unknown(Unknown),
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(Number),
    /// Text.
    String(String),
    /// A string that is not UTF-8, which Terraform carries within one run.
    Bytes(Vec<u8>),
    /// A list or a tuple.
    List(Vec<Value>),
    /// A set.
    Set(Vec<Value>),
    /// A map or an object.
    Map(Map),
    /// A value together with its type, where the schema allows any.
    Dynamic(Box<Dynamic>),
}

/// What is known about an unknown value. Opaque; see [`Value::UNKNOWN`].
#[derive(Clone, Debug)]
pub struct Unknown(Origin);

#[derive(Clone, Debug)]
enum Origin {
    /// The provider picks the value, so any value will do.
    Provider,
    /// The host will supply it. Its refinements, if any, go back as they came.
    Host(Box<[u8]>),
}

impl Value {
    /// A value that the provider has yet to supply.
    pub const UNKNOWN: Self = Self::Unknown(Unknown(Origin::Provider));

    /// Whether this is null, with or without a type.
    pub fn is_null(&self) -> bool {
        matches!(self.concrete(), Self::Null)
    }

    /// Whether this value as a whole is unknown.
    pub fn is_unknown(&self) -> bool {
        matches!(self.concrete(), Self::Unknown(_))
    }

    /// Whether there is no unknown at any depth.
    pub fn is_wholly_known(&self) -> bool {
        !self.any(&Self::is_unknown)
    }

    /// The attribute or map entry of that name; null if there is none.
    pub fn get(&self, name: &str) -> &Self {
        match self.concrete() {
            Self::Map(entries) => entries.get(name).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self.concrete() {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::String)
    }

    pub(crate) fn host_unknown(refinements: &[u8]) -> Self {
        Self::Unknown(Unknown(Origin::Host(refinements.into())))
    }

    /// Whether this is an unknown that the provider is free to fill.
    pub(crate) fn is_left_to_provider(&self) -> bool {
        matches!(self, Self::Unknown(Unknown(Origin::Provider)))
    }

    /// Whether there is, at any depth, an unknown that the host will fill before apply.
    pub(crate) fn has_host_unknown(&self) -> bool {
        self.any(&|value| matches!(value, Self::Unknown(Unknown(Origin::Host(_)))))
    }

    /// Whether there is, at any depth, a number that Terraform can plan but not store.
    pub(crate) fn has_infinity(&self) -> bool {
        self.any(&|value| matches!(value, Self::Number(number) if !number.is_finite()))
    }

    pub(crate) fn concrete(&self) -> &Self {
        match self {
            Self::Dynamic(dynamic) => dynamic.value().concrete(),
            other => other,
        }
    }

    pub(crate) fn is_empty_collection(&self) -> bool {
        match self {
            Self::List(items) | Self::Set(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// The elements of a list or set.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) | Self::Set(items) => items,
            _ => &[],
        }
    }

    /// How many elements or entries a collection has.
    pub(crate) fn child_count(&self) -> usize {
        match self {
            Self::Map(entries) => entries.len(),
            _ => self.items().len(),
        }
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        let (entries, inner) = match self {
            Self::Map(entries) => (Some(entries.values()), None),
            Self::Dynamic(dynamic) => (None, Some(dynamic.value())),
            _ => (None, None),
        };
        self.items()
            .iter()
            .chain(entries.into_iter().flatten())
            .chain(inner)
    }

    pub(crate) fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (items, entries): (&mut [Self], _) = match self {
            Self::List(items) | Self::Set(items) => (items, None),
            Self::Map(entries) => (&mut [], Some(entries.values_mut())),
            Self::Dynamic(dynamic) => (std::slice::from_mut(&mut dynamic.value), None),
            _ => (&mut [], None),
        };
        items.iter_mut().chain(entries.into_iter().flatten())
    }

    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    pub(crate) fn replace_unknowns(&mut self, with: &Self) {
        if self.is_unknown() {
            *self = with.clone();
        } else {
            self.children_mut()
                .for_each(|child| child.replace_unknowns(with));
        }
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        match self {
            Self::Map(entries) => entries.get_mut(name),
            _ => None,
        }
    }

    /// Sets an attribute. Does nothing to a null or unknown object.
    pub(crate) fn put(&mut self, name: &str, value: Self) {
        if let Self::Map(entries) = self {
            entries.insert(name, value);
        }
    }

    /// Names the kind for messages, which never quote a value: it may be secret or ephemeral.
    pub(crate) fn kind_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Unknown(_) => "a value that is not known yet",
            Self::Bool(_) => "a bool",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::Bytes(_) => "a string that is not valid UTF-8",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map or object",
            Self::Dynamic(dynamic) => dynamic.value().kind_name(),
        }
    }
}

pub(crate) fn hash_of(item: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(item)
}

fn hash_in_any_order(items: &[Value]) -> u64 {
    items.iter().map(hash_of).fold(0, u64::wrapping_add)
}

fn same_members(a: &[Value], b: &[Value]) -> bool {
    let in_step = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[in_step..], &b[in_step..]);
    // Most sets that differ are told apart here, with no table.
    if hash_in_any_order(a) != hash_in_any_order(b) {
        return false;
    }
    let mut balance = HashMap::<&Value, isize>::with_capacity(a.len());
    a.iter()
        .for_each(|item| *balance.entry(item).or_default() += 1);
    b.iter()
        .for_each(|item| *balance.entry(item).or_default() -= 1);
    balance.values().all(|count| *count == 0)
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Unknown(_), Self::Unknown(_)) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Set(a), Self::Set(b)) => a.len() == b.len() && same_members(a, b),
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Dynamic(a), Self::Dynamic(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Null | Self::Unknown(_) => {}
            Self::Bool(flag) => flag.hash(state),
            Self::Number(number) => number.hash(state),
            Self::String(text) => text.hash(state),
            Self::Bytes(bytes) => bytes.hash(state),
            Self::List(items) => items.hash(state),
            Self::Set(items) => hash_in_any_order(items).hash(state),
            Self::Map(entries) => entries.hash(state),
            Self::Dynamic(dynamic) => dynamic.value().hash(state),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl From<Dynamic> for Value {
    fn from(dynamic: Dynamic) -> Self {
        match dynamic.ty {
            Type::Dynamic => dynamic.value,
            _ => Self::Dynamic(Box::new(dynamic)),
        }
    }
}
