//! JSON as an API wrote it. Unlike serde_json's value, it keeps every digit of a number.

use crate::entries::Entries;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

const MAX_DEPTH: usize = 128;
/// In an array or object of more bytes, the smaller objects stay packed, since most are never looked at.
const LONG: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Document {
    #[default]
    Null,
    Bool(bool),
    Number(String),
    String(String),
    Array(Vec<Self>),
    Object(Entries),
}

impl Document {
    pub(crate) const EMPTY: Self = Self::Object(Entries::Open(BTreeMap::new()));

    pub(crate) fn parse(json: &[u8]) -> serde_json::Result<Self> {
        Self::at_depth(serde_json::from_slice(json)?, 0)
    }

    fn at_depth(raw: &RawValue, depth: usize) -> serde_json::Result<Self> {
        if depth > MAX_DEPTH {
            return Err(serde::de::Error::custom("it is nested too deeply"));
        }
        let text = raw.get();
        let inner = |raw: &RawValue| match Self::at_depth(raw, depth + 1)? {
            Self::Object(_) if text.len() > LONG && raw.get().len() <= LONG => {
                Ok(Self::Object(Entries::packed(raw.get())))
            }
            part => serde_json::Result::Ok(part),
        };
        Ok(match text.as_bytes()[0] {
            b'n' => Self::Null,
            b't' | b'f' => Self::Bool(text == "true"),
            b'"' => Self::String(serde_json::from_str(text)?),
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::Array(items.into_iter().map(inner).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let entries: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
                let entries = entries.into_iter().map(|(key, raw)| Ok((key, inner(raw)?)));
                Self::Object(entries.collect::<serde_json::Result<_>>()?)
            }
            _ => Self::Number(text.to_owned()),
        })
    }

    /// For one look at each of many, after which they should take no more room than before.
    pub(crate) fn unpacked(&self) -> Cow<'_, Self> {
        match self {
            Self::Object(entries) => entries
                .unpacked()
                .map_or(Cow::Borrowed(self), |it| Cow::Owned(Self::Object(it))),
            _ => Cow::Borrowed(self),
        }
    }

    /// Null if there is no such entry.
    pub(crate) fn get(&self, key: &str) -> &Self {
        match self {
            Self::Object(entries) => entries.get(key).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> + Clone {
        let entries = match self {
            Self::Object(entries) => Some(&**entries),
            _ => None,
        };
        entries
            .into_iter()
            .flatten()
            .map(|(key, entry)| (&**key, entry))
    }

    /// Makes it an object, if it is none.
    pub(crate) fn entries_mut(&mut self) -> &mut BTreeMap<String, Self> {
        if !self.is_object() {
            *self = Self::EMPTY;
        }
        match self {
            Self::Object(entries) => entries,
            _ => unreachable!("it is an object now"),
        }
    }

    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }

    /// An array's items, or else itself.
    pub(crate) fn one_or_each(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Each entry that is not null, as an array of its key and its value.
    pub(crate) fn pairs(&self) -> Vec<Self> {
        let entries = self.entries().filter(|(_, it)| !it.is_null());
        entries
            .map(|(key, it)| Self::Array(vec![Self::String(key.into()), it.clone()]))
            .collect()
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        self.entries().map(|(_, entry)| entry).chain(self.items())
    }

    pub(crate) fn is_null(&self) -> bool {
        *self == Self::Null
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// A string, number or boolean, as it is written in a URL.
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Number(text) => Some(text),
            Self::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            _ => None,
        }
    }

    /// Whether it is one of the ways in which APIs say "nothing".
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Bool(flag) => !flag,
            Self::Number(text) => text.parse() == Ok(0.0),
            Self::String(text) => text.is_empty(),
            Self::Array(items) => items.is_empty(),
            Self::Object(entries) => entries.values().all(Self::is_blank),
        }
    }

    /// Whether it has what an API shows in place of a secret, at any depth.
    pub(crate) fn has_mask(&self) -> bool {
        self.as_str().is_some_and(is_mask) || self.children().any(Self::has_mask)
    }

    /// For an author's function. An integer that is too long for it becomes text, and loses no digit.
    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(text) => {
                let is_exact =
                    |it: &serde_json::Number| !it.is_f64() || text.contains(['.', 'e', 'E']);
                let number = text.parse().ok().filter(is_exact);
                number.map_or_else(|| text.clone().into(), Json::Number)
            }
            Self::String(text) => text.clone().into(),
            Self::Array(items) => items.iter().map(Self::to_json).collect(),
            Self::Object(_) => self
                .entries()
                .map(|(key, it)| (key, it.to_json()))
                .collect(),
        }
    }
}

impl From<Json> for Document {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(flag),
            Json::Number(number) => Self::Number(number.to_string()),
            Json::String(text) => Self::String(text),
            Json::Array(items) => Self::Array(items.into_iter().map(Self::from).collect()),
            Json::Object(entries) => Self::Object(
                entries
                    .into_iter()
                    .map(|(key, it)| (key, it.into()))
                    .collect(),
            ),
        }
    }
}

impl From<u64> for Document {
    fn from(number: u64) -> Self {
        Self::Number(number.to_string())
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(text) => f.write_str(text),
            Self::String(text) => Json::from(&**text).fmt(f),
            Self::Array(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("]")
            }
            Self::Object(_) => {
                f.write_str("{")?;
                for (index, (key, entry)) in self.entries().enumerate() {
                    write!(f, "{}{}:{entry}", comma(index), Json::from(key))?;
                }
                f.write_str("}")
            }
        }
    }
}

/// A word as every case spells it: `errorMessage` and `ERROR_MESSAGE` are `errormessage`.
pub(crate) fn plain(word: &str) -> String {
    word.to_lowercase()
        .replace(|it: char| !it.is_alphanumeric(), "")
}

/// Whether it is what an API shows in place of a secret.
pub(crate) fn is_mask(text: &str) -> bool {
    ["***", "•••", "●●●"].iter().any(|mask| text.contains(mask))
        || matches!(
            &*plain(text),
            "redacted" | "filtered" | "masked" | "encrypted"
        )
}
