//! A field on the wire.

use super::Method;
use crate::RustPath;
use serde::{Deserialize, Serialize};

/// The options of `#[rest(…)]` on a field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldOptions {
    /// Its place in requests and replies.
    pub name: Option<String>,
    /// Its place in replies.
    pub read: Option<String>,
    /// Which requests have it.
    pub sent: Sent,
    /// If not as the resource says.
    pub clear: Option<Clear>,
    /// Converts it for a request.
    pub to_wire: Option<RustPath>,
    /// Converts it from a reply.
    pub from_wire: Option<RustPath>,
    /// The path at which it is read and written, if not with the rest of the object. If that has the
    /// field's own name, each element is added and removed by itself.
    pub at: Option<String>,
    /// That writes it there.
    pub method: Option<Method>,
    /// Where requests and replies have it there, if not as the resource says.
    pub envelope: Option<String>,
    /// It is an enum, whose variant is named at this place among that variant's own fields.
    pub tag: Option<String>,
    /// It is an enum, whose variant is told by its fields.
    pub untagged: bool,
    /// It is a map in which others own the keys that the configuration lacks.
    pub shared: bool,
    /// It is computed from other fields, as in `{owner}/{name}`.
    pub template: Option<String>,
}

impl FieldOptions {
    /// Whether a change of the field must replace the object.
    pub fn replaces(&self) -> bool {
        self.sent == Sent::CreateOnly
    }

    /// Whether it is an enum whose variants' names are not keys on the wire.
    pub fn is_union(&self) -> bool {
        self.tag.is_some() || self.untagged
    }

    /// The fields that its options name.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.at
            .iter()
            .chain(&self.template)
            .flat_map(|it| super::path::parameters(it))
    }

    /// For a field that is only read.
    pub fn places_only(&self) -> Self {
        Self {
            name: self.name.clone(),
            read: self.read.clone(),
            at: self.at.clone(),
            envelope: self.envelope.clone(),
            tag: self.tag.clone(),
            untagged: self.untagged,
            ..Self::default()
        }
    }
}

/// Which requests have a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sent {
    /// Creates and updates, if it is an argument that is not in the path.
    #[default]
    AsUsual,
    /// No update.
    CreateOnly,
    /// No create.
    UpdateOnly,
    /// Every create and update, whatever else is true of it.
    Always,
    /// It is neither sent nor read.
    Skip,
}

/// What an update sends for an argument that has been removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clear {
    /// `null`
    #[default]
    Null,
    /// `""`, `0`, `false` or `[]`
    Zero,
    /// Nothing.
    Omit,
}

impl Clear {
    /// The usual one first.
    pub const ALL: [Self; 3] = [Self::Null, Self::Zero, Self::Omit];
}

/// How an API spells names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    /// `host_name`
    #[default]
    Snake,
    /// `hostName`
    Camel,
    /// `HostName`
    Pascal,
    /// `host-name`
    Kebab,
}

impl Case {
    /// The usual one first.
    pub const ALL: [Self; 4] = [Self::Snake, Self::Camel, Self::Pascal, Self::Kebab];

    /// Spells a field's name. Only underscores part its words, so `ip_v4` is `ipV4`.
    pub fn apply(self, name: &str) -> String {
        let capitalised = |word: &str| {
            let (first, rest) = word.split_at(word.len().min(1));
            first.to_uppercase() + rest
        };
        let (first, rest) = name.split_once('_').unwrap_or((name, ""));
        match self {
            Self::Snake => name.to_owned(),
            Self::Kebab => name.replace('_', "-"),
            Self::Pascal => name.split('_').map(capitalised).collect(),
            Self::Camel => first.to_owned() + &String::from_iter(rest.split('_').map(capitalised)),
        }
    }
}
