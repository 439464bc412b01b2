//! Reads stored JSON into a serde struct. It differs from `serde_json` in two ways: a `Duration` or
//! `SystemTime` may be a string, and an `Option` of a type that refuses `""` takes that for `None`.

use crate::FieldType;
use crate::value::limits::MAX_DEPTH;
use crate::value::{Value, ValueError};
use serde_core::de::value::SeqDeserializer;
use serde_core::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor,
};
use serde_json::value::RawValue;
use serde_json::{Error, Result};
use std::any::type_name;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::time::{Duration, SystemTime};

/// The visitors, by type name, of the `Option`s that have refused `""`.
type Refusals = RefCell<BTreeSet<&'static str>>;

pub(super) fn read<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let text = serde_json::from_slice::<&RawValue>(json)?.get();
    let refusals = Refusals::default();
    // A visitor can be tried only once, so each new refusal means starting again.
    loop {
        let known = refusals.borrow().len();
        let result = T::deserialize(Stored {
            text,
            depth: 0,
            refusals: &refusals,
        });
        if result.is_ok() || refusals.borrow().len() == known {
            return result;
        }
    }
}

#[derive(Clone, Copy)]
struct Stored<'de, 'r> {
    text: &'de str,
    depth: usize,
    refusals: &'r Refusals,
}

impl<'de, 'r> Stored<'de, 'r> {
    fn plain(self) -> serde_json::Deserializer<serde_json::de::StrRead<'de>> {
        serde_json::Deserializer::from_str(self.text)
    }

    fn around<T>(self, inner: T) -> Within<'de, 'r, T> {
        Within {
            parent: self,
            inner,
        }
    }

    fn read_child<S: DeserializeSeed<'de>>(
        self,
        child: &'de RawValue,
        seed: S,
    ) -> Result<S::Value> {
        if self.depth >= MAX_DEPTH {
            return Err(Error::custom("the value is nested too deeply"));
        }
        seed.deserialize(Self {
            text: child.get(),
            depth: self.depth + 1,
            ..self
        })
    }

    fn parse<T: FieldType>(self) -> Result<T> {
        let text = Value::String(serde_json::from_str(self.text)?);
        T::from_value(text).map_err(|error: ValueError| Error::custom(format!("invalid, {error}")))
    }

    fn time_since_epoch(self) -> Result<Duration> {
        let since = self
            .parse::<SystemTime>()?
            .duration_since(SystemTime::UNIX_EPOCH);
        since.map_err(|_| Error::custom("invalid, expected a time from 1970 on, or `from_stored`"))
    }
}

/// serde's own form of both types: seconds, then nanoseconds.
fn visit_duration<'de, V: Visitor<'de>>(duration: Duration, visitor: V) -> Result<V::Value> {
    let parts = [duration.as_secs(), duration.subsec_nanos().into()];
    visitor.visit_seq(SeqDeserializer::new(parts.into_iter()))
}

macro_rules! as_serde_json_does {
    ($($method:ident($($parameter:ident: $ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($parameter: $ty,)* visitor: V) -> Result<V::Value> {
            self.plain().$method($($parameter,)* visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Stored<'de, '_> {
    type Error = Error;

    as_serde_json_does! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_bool()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_unit()
        deserialize_unit_struct(name: &'static str)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.text {
            "null" => visitor.visit_none(),
            "\"\"" if self.refusals.borrow().contains(type_name::<V>()) => visitor.visit_none(),
            "\"\"" => visitor.visit_some(self).inspect_err(|_| {
                self.refusals.borrow_mut().insert(type_name::<V>());
            }),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        // `RawValue` asks for its text by a name that no Rust type can have.
        if name.starts_with('$') {
            return self.plain().deserialize_newtype_struct(name, visitor);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.plain().deserialize_seq(self.around(visitor))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.plain().deserialize_map(self.around(visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let is_string = self.text.starts_with('"');
        match (name, fields) {
            ("Duration", ["secs", "nanos"]) if is_string => visit_duration(self.parse()?, visitor),
            ("SystemTime", ["secs_since_epoch", "nanos_since_epoch"]) if is_string => {
                visit_duration(self.time_since_epoch()?, visitor)
            }
            _ => self
                .plain()
                .deserialize_struct(name, fields, self.around(visitor)),
        }
    }
}

/// A visitor of a collection, or the access that it is given, whose children are read as [`Stored`].
struct Within<'de, 'r, T> {
    parent: Stored<'de, 'r>,
    inner: T,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Within<'de, '_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> std::result::Result<V::Value, A::Error> {
        self.inner.visit_seq(self.parent.around(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> std::result::Result<V::Value, A::Error> {
        self.inner.visit_map(self.parent.around(entries))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Within<'de, '_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> std::result::Result<Option<S::Value>, A::Error> {
        let Some(child) = self.inner.next_element()? else {
            return Ok(None);
        };
        let element = self.parent.read_child(child, seed);
        element.map(Some).map_err(A::Error::custom)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Within<'de, '_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> std::result::Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> std::result::Result<S::Value, A::Error> {
        let child = self.inner.next_value()?;
        self.parent
            .read_child(child, seed)
            .map_err(A::Error::custom)
    }
}
