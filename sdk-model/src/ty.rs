//! The types of fields.

use crate::Object;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// What a field holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "most are Terraform's own")]
pub enum Type {
    Bool,
    /// With every digit.
    Number,
    Integer(Integer),
    Float,
    #[default]
    String,
    /// A string in RFC 3339.
    Time,
    /// A string that is a JSON document.
    Json,
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Object(Object),
    /// An element that may be null.
    Nullable(Box<Type>),
}

/// A Rust type of whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "they are Rust's own")]
pub enum Integer {
    I32,
    I64,
    U32,
    U64,
}

impl Integer {
    /// What it can hold.
    pub fn range(self) -> RangeInclusive<i128> {
        match self {
            Self::I32 => i32::MIN.into()..=i32::MAX.into(),
            Self::I64 => i64::MIN.into()..=i64::MAX.into(),
            Self::U32 => 0..=u32::MAX.into(),
            Self::U64 => 0..=u64::MAX.into(),
        }
    }
}

impl Type {
    /// Itself, whether or not it may be null.
    pub fn non_null(&self) -> &Self {
        match self {
            Self::Nullable(inner) => inner,
            other => other,
        }
    }

    /// Of a list, set or map.
    pub fn element(&self) -> Option<&Self> {
        match self.non_null() {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                Some(element.non_null())
            }
            _ => None,
        }
    }

    /// What is inside all levels of collection.
    pub fn innermost(&self) -> &Self {
        self.element().map_or(self.non_null(), Self::innermost)
    }

    /// The object that it is, or that is innermost in it.
    pub fn nested(&self) -> Option<&Object> {
        match self.innermost() {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// See [`nested`](Self::nested).
    pub fn nested_mut(&mut self) -> Option<&mut Object> {
        match self {
            Self::List(inner) | Self::Set(inner) | Self::Map(inner) | Self::Nullable(inner) => {
                inner.nested_mut()
            }
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Whether Terraform has it as a number.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number | Self::Integer(_) | Self::Float)
    }

    /// Whether Terraform has it as a string.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::String | Self::Time | Self::Json)
    }
}

/// As Terraform writes it, such as `list(object({port = number}))`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Number | Self::Integer(_) | Self::Float => f.write_str("number"),
            Self::String | Self::Time | Self::Json => f.write_str("string"),
            Self::Dynamic => f.write_str("any"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Nullable(inner) => inner.fmt(f),
            Self::Tuple(elements) => write!(
                f,
                "tuple([{}])",
                Vec::from_iter(elements.iter().map(Self::to_string)).join(", ")
            ),
            Self::Object(object) => {
                let mut members = Vec::from_iter(
                    object
                        .fields
                        .iter()
                        .map(|it| format!("{} = {}", it.name, it.ty)),
                );
                members.sort();
                write!(f, "object({{{}}})", members.join(", "))
            }
        }
    }
}

/// As a mapping writes it, such as `set(integer)`.
impl FromStr for Type {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str = "write a type such as \"string\", \"bool\", \"integer\", \"number\", \"time\", \"json\" or \"set(string)\"";
        let (outer, inner) = name.split_once('(').unwrap_or((name, ""));
        let element = || Ok(Box::new(inner.strip_suffix(')').ok_or(ADVICE)?.parse()?));
        match (outer, inner) {
            ("string", "") => Ok(Self::String),
            ("bool", "") => Ok(Self::Bool),
            ("integer", "") => Ok(Self::Integer(Integer::I64)),
            ("number", "") => Ok(Self::Float),
            ("time", "") => Ok(Self::Time),
            ("json", "") => Ok(Self::Json),
            ("list", _) => element().map(Self::List),
            ("set", _) => element().map(Self::Set),
            ("map", _) => element().map(Self::Map),
            _ => Err(ADVICE),
        }
    }
}
