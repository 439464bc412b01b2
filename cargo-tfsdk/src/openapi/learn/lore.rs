//! Values that an API's description, or its read-only lists, have for a name anywhere.

use super::json;
use super::sandbox::Sandbox;
use crate::names;
use crate::openapi::operation::{Method, Operations};
use crate::openapi::{naming, path};
use serde_json::Value as Json;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

const MOST_VALUES: usize = 6;

#[derive(Default)]
pub(super) struct Lore {
    /// Each enum and example of the properties and parameters of one name.
    described: BTreeMap<String, Vec<Vec<Json>>>,
    /// Values for the properties that may be of several types, which a schema cannot tell.
    alternatives: BTreeMap<String, Vec<Json>>,
    arrays: BTreeSet<String>,
    catalogues: Vec<Catalogue>,
}

/// A list to which nobody can add, such as `/licenses`. So it names nobody's objects.
struct Catalogue {
    path: String,
    names: OnceCell<Vec<Json>>,
}

impl Lore {
    pub(super) fn new(description: &Json, operations: &Operations<'_>) -> Self {
        let writes = operations.iter().filter(|it| it.method != Method::Get);
        let written = BTreeSet::from_iter(writes.filter_map(|it| path::words(it.path).next_back()));
        let is_written = |list: &str| {
            path::words(list)
                .next_back()
                .is_none_or(|it| written.contains(it))
        };
        let lists = operations.iter().filter(|it| {
            it.method == Method::Get && path::parameters(it.path).is_empty() && !is_written(it.path)
        });
        let mut lore = Self {
            catalogues: lists
                .map(|it| Catalogue {
                    path: it.path.to_owned(),
                    names: OnceCell::new(),
                })
                .collect(),
            ..Self::default()
        };
        lore.gather(description);
        lore
    }

    fn gather(&mut self, node: &Json) {
        let properties = node["properties"].as_object().into_iter().flatten();
        let named = properties
            .map(|(name, it)| (&**name, it))
            .chain(node["name"].as_str().map(|name| (name, node)));
        for (name, it) in named {
            self.note_types(name, it);
            for schema in [it, &it["items"], &it["schema"], &it["schema"]["items"]] {
                self.note(name, &schema["enum"]);
                self.note(name, &schema["example"]);
                self.note(name, &schema["examples"]);
            }
        }
        match node {
            Json::Object(entries) => entries.values().for_each(|it| self.gather(it)),
            Json::Array(items) => items.iter().for_each(|it| self.gather(it)),
            _ => {}
        }
    }

    fn note_types(&mut self, name: &str, schema: &Json) {
        if schema["type"] == "array" {
            self.arrays.insert(names::snake(name));
        }
        let members = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
        let members = Vec::from_iter(
            members
                .into_iter()
                .flatten()
                .filter(|it| it["type"] != "null"),
        );
        // An integer may be the ID of somebody's object.
        let samples = |member: &&Json| match member["enum"].as_array() {
            Some(choices) => choices.iter().take(2).cloned().collect(),
            None if member["type"] == "number" => vec![60.into(), 120.into()],
            None => Vec::new(),
        };
        let values = Vec::from_iter(members.iter().flat_map(samples));
        if members.len() > 1 && !values.is_empty() {
            self.alternatives
                .entry(names::snake(name))
                .or_insert(values);
        }
    }

    /// For a field whose type says less than the description does.
    pub(super) fn alternatives(&self, field: &tfsdk_model::Field) -> Vec<Json> {
        let mut all = self
            .alternatives
            .get(&field.name)
            .cloned()
            .unwrap_or_default();
        if field.is_required() && self.arrays.contains(&field.name) {
            all.push(Json::Array(Vec::new()));
        }
        all
    }

    fn note(&mut self, name: &str, given: &Json) {
        let all = given
            .as_array()
            .map_or(std::slice::from_ref(given), Vec::as_slice);
        let group = Vec::from_iter(
            all.iter()
                .filter(|it| !json::is_blank(it))
                .take(MOST_VALUES)
                .cloned(),
        );
        if !group.is_empty() {
            let known = self.described.entry(names::snake(name)).or_default();
            known.extend((!known.contains(&group)).then_some(group));
        }
    }

    /// The enums that have `usual`, which the API gives by itself, come first.
    pub(super) fn described(&self, name: &str, usual: &Json) -> Vec<Json> {
        let mut groups = Vec::from_iter(self.described.get(name).into_iter().flatten());
        groups.sort_by_key(|it| !it.contains(usual.get(0).unwrap_or(usual)));
        groups
            .into_iter()
            .flatten()
            .take(MOST_VALUES)
            .cloned()
            .collect()
    }

    /// From the first catalogue that has the name's last word in its path.
    pub(super) fn listed(&self, name: &str, sandbox: &Sandbox) -> Vec<Json> {
        let word = naming::singular(tfsdk_model::names::last_word(name));
        let is_about = |it: &&Catalogue| {
            path::words(&it.path).any(|it| naming::singular(&names::snake(it)) == word)
        };
        let found = self
            .catalogues
            .iter()
            .find(is_about)
            .filter(|_| !super::harmless::names_somebody(name));
        found
            .map(|it| it.names.get_or_init(|| it.read(sandbox)).clone())
            .unwrap_or_default()
    }
}

impl Catalogue {
    fn read(&self, sandbox: &Sandbox) -> Vec<Json> {
        let reply = sandbox.get(&self.path, &[]).unwrap_or_default();
        let items = reply
            .as_array()
            .or_else(|| reply.as_object()?.values().find_map(Json::as_array));
        let name_of = |item: &Json| {
            [item, &item["key"], &item["slug"], &item["name"]]
                .into_iter()
                .find(|it| it.is_string())
                .cloned()
        };
        items
            .into_iter()
            .flatten()
            .filter_map(name_of)
            .take(2)
            .collect()
    }
}
