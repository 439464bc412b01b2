//! Types that Terraform holds as strings.

use super::{FieldType, decode_alike, decodes, rewritten};
use crate::schema::Shape;
use crate::value::{Value, ValueError};
use std::fmt::{self, Display};
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::str::FromStr;

impl FieldType for String {
    type Inner = Self;

    fn shape() -> Shape {
        Shape::string().checked_by(|value| match value {
            Value::String(_) => Ok(()),
            other => Err(ValueError::expected("text", other)),
        })
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        match value {
            Value::String(text) => Ok(text),
            other => Err(ValueError::expected("text", &other)),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Value::String(self.clone()))
    }
}

impl FieldType for PathBuf {
    type Inner = Self;

    fn shape() -> Shape {
        String::shape()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        String::from_value(value).map(Self::from)
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        self.to_str()
            .map(Value::from)
            .ok_or_else(|| ValueError::new("the path is not valid UTF-8"))
    }
}

/// A string that need not be UTF-8, such as a file's content or a program's output.
///
/// Terraform carries such bytes intact within a run, but stores U+FFFD for each bad byte; OpenTofu
/// replaces them at once. Offer base64 beside it for data that must survive.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteString(pub Vec<u8>);

impl FieldType for ByteString {
    type Inner = Self;

    fn shape() -> Shape {
        Shape::string()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        match value {
            Value::String(text) => Ok(Self(text.into_bytes())),
            Value::Bytes(bytes) => Ok(Self(bytes)),
            other => Err(ValueError::expected("a string", &other)),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Value::from_bytes(self.0.clone()))
    }
}

impl<T: Into<Vec<u8>>> From<T> for ByteString {
    fn from(bytes: T) -> Self {
        Self(bytes.into())
    }
}

impl Deref for ByteString {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for ByteString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

/// Any `FromStr + Display` type, as a string that is parsed at validate: `Parsed<IpAddr>`.
///
/// Two strings mean the same if they display alike once parsed. Going from `"::1"` to `"0::1"` then
/// plans no change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Parsed<T>(pub T);

pub(crate) fn parsed_shape<T: FieldType>() -> Shape {
    Shape::string()
        .checked_by(decodes::<T>)
        .compared_by(decode_alike::<T>)
        .keyed_by(rewritten::<T>)
}

pub(crate) fn parse<T: FromStr<Err: Display>>(value: Value) -> Result<T, ValueError> {
    String::from_value(value)?.parse().map_err(|error| {
        let path = std::any::type_name::<T>()
            .split('<')
            .next()
            .unwrap_or_default();
        ValueError::new(format!(
            "not a valid {}",
            path.rsplit("::").next().unwrap_or(path)
        ))
        .because(error)
    })
}

impl<T: FromStr<Err: Display> + Display> FieldType for Parsed<T> {
    type Inner = Self;

    fn shape() -> Shape {
        parsed_shape::<Self>()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        parse(value).map(Self)
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Value::String(self.0.to_string()))
    }
}

impl<T: Display> Display for Parsed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! transparent {
    ($($wrapper:ident)*) => {$(
        impl<T> Deref for $wrapper<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> DerefMut for $wrapper<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0
            }
        }

        impl<T> From<T> for $wrapper<T> {
            fn from(inner: T) -> Self {
                Self(inner)
            }
        }
    )*};
}
pub(super) use transparent;
transparent!(Parsed);
