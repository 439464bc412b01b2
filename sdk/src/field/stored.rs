//! The SDK's types in the serde structs that describe earlier state.

use super::{ByteString, Computed, FieldType, Json, Parsed, WriteOnly};
use crate::value::{Dynamic, Number, json};
use serde_core::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use serde_json::value::RawValue;
use std::fmt::Display;
use std::str::FromStr;

/// Reads any [`FieldType`] from stored state, in the serde struct of an upgrade or a move. It is for
/// your own types that have no `Deserialize`, in any wrapper or collection.
///
/// ```
/// #[derive(tfsdk::FieldType)]
/// enum Tier { Free, Paid }
///
/// #[derive(serde::Deserialize)]
/// struct AccountV0 {
///     #[serde(deserialize_with = "tfsdk::from_stored")]
///     tiers: Vec<Tier>,
/// }
/// ```
pub fn from_stored<'de, T: FieldType, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    let stored = Box::<RawValue>::deserialize(input)?;
    let shape = T::shape();
    let mut value = json::decode(stored.get().as_bytes(), &shape.ty()).map_err(D::Error::custom)?;
    super::erase_placeholders(&shape, &mut value);
    T::from_value(shape.with_defaults(value)).map_err(D::Error::custom)
}

/// Unlike [`from_stored`], this works where serde buffers its input, as it does to flatten.
fn from_text<'de, T: FieldType, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    let text = String::deserialize(input)?;
    T::from_value(crate::value::Value::String(text)).map_err(D::Error::custom)
}

/// As stored in state.
impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_stored(input)
    }
}

/// As stored in state, with its type.
impl<'de> Deserialize<'de> for Dynamic {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_stored(input)
    }
}

/// As stored in state: a string.
impl<'de> Deserialize<'de> for ByteString {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text(input)
    }
}

/// As stored in state: a string.
impl<'de, T: FromStr<Err: Display> + Display> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text(input)
    }
}

/// As stored in state: a string that holds JSON.
impl<'de, T: serde_core::Serialize + DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text(input)
    }
}

/// As stored in state, where null is unset.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Computed<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Option::deserialize(input).map(Self::from_option)
    }
}

/// As stored in state, where it is null.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for WriteOnly<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(input)?.map_or_else(Self::unset, Self::new))
    }
}
