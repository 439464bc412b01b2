//! A configuration, in terms of what each value means and how it is spelt.

use super::api::{self, CHOOSE, DEFAULT_MEANING};
use super::schema::{Collection, Field, Kind, Presence};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub(super) content: Content,
    /// Whether it is known only at apply.
    pub(super) is_unknown: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    LeftOut,
    Leaf {
        meaning: u8,
        spelling: u8,
    },
    Items(Vec<Node>),
    /// Of a map or an object.
    Entries(BTreeMap<String, Node>),
}

pub(super) static LEFT_OUT: Node = Node {
    content: Content::LeftOut,
    is_unknown: false,
};

impl From<Content> for Node {
    fn from(content: Content) -> Self {
        Self {
            content,
            is_unknown: false,
        }
    }
}

impl Node {
    pub(super) fn is_left_out(&self) -> bool {
        self.content == Content::LeftOut
    }

    pub(super) fn get(&self, name: &str) -> &Self {
        match &self.content {
            Content::Entries(entries) => entries.get(name).unwrap_or(&LEFT_OUT),
            _ => &LEFT_OUT,
        }
    }

    pub(super) fn items(&self) -> &[Self] {
        match &self.content {
            Content::Items(items) => items,
            _ => &[],
        }
    }

    pub(super) fn entries(&self) -> Vec<(&String, &Self)> {
        match &self.content {
            Content::Entries(entries) => entries.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.content {
            Content::Items(items) => items.iter_mut().collect(),
            Content::Entries(entries) => entries.values_mut().collect(),
            Content::LeftOut | Content::Leaf { .. } => Vec::new(),
        }
    }

    /// Write-only values are never compared, so their being unknown does not count.
    pub(super) fn has_unknown(&self, kind: &Kind) -> bool {
        let inside = match kind {
            Kind::Leaf(_) => false,
            Kind::Many(_, element) if has_only_write_only_fields(element) => false,
            Kind::Many(_, element) => self.elements().any(|it| it.has_unknown(element)),
            Kind::Object(fields) => fields
                .iter()
                .filter(|field| field.presence != Presence::WriteOnly)
                .any(|field| self.get(&field.name).has_unknown(&field.kind)),
        };
        self.is_unknown || inside
    }

    fn elements(&self) -> impl Iterator<Item = &Self> {
        self.items()
            .iter()
            .chain(self.entries().into_iter().map(|(_, entry)| entry))
    }

    /// What it asks of the API: canonical, with defaults, and with sets in one order.
    pub(super) fn request(&self, kind: &Kind) -> Json {
        match (kind, &self.content) {
            (Kind::Leaf(leaf), Content::Leaf { meaning, .. }) => api::canonical(*leaf, *meaning),
            (Kind::Object(fields), Content::Entries(_)) => fields
                .iter()
                .map(|field| (&field.name, self.get(&field.name).request_for(field)))
                .collect(),
            (Kind::Many(_, element), Content::Entries(entries)) => entries
                .iter()
                .map(|(key, entry)| (key, entry.request(element)))
                .collect(),
            (Kind::Many(collection, element), Content::Items(items)) => {
                let mut requests: Vec<_> = items.iter().map(|item| item.request(element)).collect();
                if *collection == Collection::Set {
                    requests.sort_by_key(Json::to_string);
                    requests.dedup();
                }
                requests.into()
            }
            _ => Json::Null,
        }
    }

    pub(super) fn request_for(&self, field: &Field) -> Json {
        match (&field.kind, field.presence) {
            _ if !self.is_left_out() => self.request(&field.kind),
            (_, Presence::Computed | Presence::OptionalComputed) => CHOOSE.into(),
            (Kind::Leaf(leaf), Presence::Default) => api::canonical(*leaf, DEFAULT_MEANING),
            (Kind::Many(Collection::Map, _), _) if field.block => json!({}),
            (Kind::Many(..), _) if field.block => json!([]),
            _ => Json::Null,
        }
    }
}

/// Such an element is stored alike whatever it turns out to be.
fn has_only_write_only_fields(element: &Kind) -> bool {
    matches!(element, Kind::Object(fields) if fields.iter().all(|it| it.presence == Presence::WriteOnly))
}
