//! YAML as JSON, within limits.

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;
use serde_saphyr::Spanned;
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
    serde_saphyr::from_str_with_options(text, options).map(|it: Node| it.into_json(text))
}

pub(super) fn count_nodes(json: &Json) -> usize {
    1 + match json {
        Json::Array(items) => items.iter().map(count_nodes).sum(),
        Json::Object(entries) => entries.values().map(count_nodes).sum(),
        _ => 0,
    }
}

/// The keywords whose values may be strings that look like numbers.
const VALUES: [&str; 4] = ["default", "enum", "const", "example"];

enum Node {
    Scalar(Json),
    Sequence(Vec<Spanned<Node>>),
    Mapping(Vec<(String, Spanned<Node>)>),
}

impl Node {
    fn into_json(self, source: &str) -> Json {
        self.converted(source, false)
    }

    fn converted(self, source: &str, is_value: bool) -> Json {
        match self {
            Self::Scalar(json) => json,
            Self::Sequence(items) => items
                .into_iter()
                .map(|it| as_written(it, source, is_value))
                .collect(),
            Self::Mapping(entries) => {
                let converted = |(key, it): (String, _)| {
                    let json = as_written(it, source, VALUES.contains(&&*key));
                    (key, json)
                };
                entries.into_iter().map(converted).collect()
            }
        }
    }
}

/// `1.10` and `0644` stay text, since only the schema says whether they are numbers.
fn as_written(node: Spanned<Node>, source: &str, is_value: bool) -> Json {
    let span = node.defined.span();
    let written = || {
        source
            .get(span.byte_offset()? as usize..)?
            .get(..span.byte_len()? as usize)
    };
    match node.value.converted(source, is_value) {
        Json::Number(number) if is_value => {
            match written().filter(|it| *it != number.to_string() && it.parse::<f64>().is_ok()) {
                Some(text) => text.into(),
                None => number.into(),
            }
        }
        other => other,
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Rounding)
    }
}

/// Rounds an integer of over 64 bits, as serde_json does in JSON but refuses to elsewhere. Real bounds have them.
struct Rounding;

macro_rules! visit {
    ($($method:ident($ty:ty) as $held:ty),*) => {
        $(fn $method<E>(self, value: $ty) -> Result<Node, E> {
            Ok(Node::Scalar((value as $held).into()))
        })*
    };
}

impl<'de> Visitor<'de> for Rounding {
    type Value = Node;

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

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Json::Null))
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Json::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut given: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = given.next_element()? {
            items.push(item);
        }
        Ok(Node::Sequence(items))
    }

    /// A key such as `200` or `null` is text.
    fn visit_map<A: MapAccess<'de>>(self, mut given: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = given.next_entry::<Node, _>()? {
            let key = key.into_json("");
            entries.push((
                key.as_str().map_or_else(|| key.to_string(), str::to_owned),
                value,
            ));
        }
        Ok(Node::Mapping(entries))
    }
}
