//! YAML as JSON, within limits.

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;
use std::fmt;

/// That of serde_json.
const MAX_DEPTH: usize = 128;
/// With aliases expanded.
pub(super) const MAX_NODES: usize = 5_000_000;

pub(super) fn parse(text: &str) -> Result<Json, serde_saphyr::Error> {
    let options = serde_saphyr::options! {
        // `no` and `on` are words, as YAML 1.2 has it.
        strict_booleans: true,
        // A snippet could show a file that a reference should not have named.
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map(|Rounded(json)| json)
}

pub(super) fn count_nodes(json: &Json) -> usize {
    1 + match json {
        Json::Array(items) => items.iter().map(count_nodes).sum(),
        Json::Object(entries) => entries.values().map(count_nodes).sum(),
        _ => 0,
    }
}

/// Rounds an integer of over 64 bits, as serde_json does in JSON but refuses to elsewhere. Real bounds have them.
struct Rounded(Json);

impl<'de> Deserialize<'de> for Rounded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Rounding).map(Self)
    }
}

struct Rounding;

macro_rules! visit {
    ($($method:ident($ty:ty) as $held:ty),*) => {
        $(fn $method<E>(self, value: $ty) -> Result<Json, E> {
            Ok((value as $held).into())
        })*
    };
}

impl<'de> Visitor<'de> for Rounding {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON has")
    }

    visit!(
        visit_bool(bool) as bool,
        visit_i64(i64) as i64,
        visit_u64(u64) as u64,
        visit_f64(f64) as f64
    );
    visit!(
        visit_i128(i128) as f64,
        visit_u128(u128) as f64,
        visit_str(&str) as &str
    );

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_none<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut given: A) -> Result<Json, A::Error> {
        let mut items = Vec::new();
        while let Some(Rounded(item)) = given.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    /// A key such as `200` or `null` is text.
    fn visit_map<A: MapAccess<'de>>(self, mut given: A) -> Result<Json, A::Error> {
        let mut entries = serde_json::Map::new();
        while let Some((Rounded(key), Rounded(value))) = given.next_entry()? {
            entries.insert(
                key.as_str().map_or_else(|| key.to_string(), str::to_owned),
                value,
            );
        }
        Ok(entries.into())
    }
}
