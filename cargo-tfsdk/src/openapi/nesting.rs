//! Properties that become fields of the resource itself, though bodies have them deeper.

use super::path;
use super::shape::{Schema, Shape};
use crate::names;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use tfsdk_model::rest::place;

const HOLDERS_OF_KEYS: [&str; 2] = ["metadata", "meta"];

#[derive(Default)]
pub(super) enum Nesting<'a> {
    #[default]
    Flat,
    /// All is in `attributes` and `relationships`, beside this `type`.
    JsonApi(Json),
    /// The path's parameters are these properties of an object such as `metadata`.
    Keys {
        holder: &'a str,
        names: Vec<&'a str>,
    },
}

/// Where bodies have each property that has been lifted.
pub(super) type Places<'a> = BTreeMap<&'a str, String>;

impl<'a> Nesting<'a> {
    /// `body` is that of the create, out of its `envelope`.
    pub(super) fn of(body: &Shape<'a>, envelope: &str, path: &str) -> Self {
        let json_api = Self::json_api(body, path).filter(|_| envelope == "data");
        json_api
            .or_else(|| Self::keys(body, path))
            .unwrap_or_default()
    }

    /// Fields stay where they are known to be.
    pub(super) fn unless_known(self, fields: &BTreeSet<String>) -> Self {
        let is_inside = |field: &String| match (&self, field.split_once('.')) {
            (Self::JsonApi(_), Some(("attributes" | "relationships", _))) => true,
            (Self::Keys { holder, names }, Some((outer, inner))) => {
                outer == *holder && names.iter().any(|it| names::snake(it) == inner)
            }
            _ => false,
        };
        if fields.iter().any(is_inside) {
            Self::Flat
        } else {
            self
        }
    }

    fn json_api(body: &Shape<'a>, path: &str) -> Option<Self> {
        let ty = body.property("type")?;
        let has_members = ["attributes", "relationships"]
            .iter()
            .any(|it| body.property(it).is_some_and(|it| it.is_record()));
        let stated = ty
            .only_choice()
            .or(ty.keyword("default"))
            .or(ty.keyword("example"))
            .cloned();
        let by_path = path::words(path).next_back().map(Json::from);
        stated
            .or(by_path)
            .filter(|_| has_members && ty.choices.len() <= 1)
            .map(Self::JsonApi)
    }

    fn keys(body: &Shape<'a>, path: &str) -> Option<Self> {
        let (holder, inner) = HOLDERS_OF_KEYS
            .into_iter()
            .find_map(|it| Some((it, body.property(it)?)))?;
        let parameters = Vec::from_iter(path::parameters(path).into_iter().map(names::snake));
        let own = parameters.last()?;
        let is_key = |name: &&str| {
            let name = names::snake(name);
            parameters.contains(&name) || (name == "name" && own.ends_with("_name"))
        };
        let names = inner.properties.keys().copied().filter(is_key);
        let names = Vec::from_iter(names.filter(|it| !body.properties.contains_key(it)));
        (!names.is_empty()).then_some(Self::Keys { holder, names })
    }

    pub(super) fn flatten(&self, mut body: Shape<'a>, places: &mut Places<'a>) -> Shape<'a> {
        match self {
            Self::Flat => body,
            Self::JsonApi(_) => flat_json_api(body, places),
            Self::Keys { holder, names } => {
                let Some(whole) = body.properties.remove(holder) else {
                    return body;
                };
                let inner = whole.shape();
                for (name, schema) in inner.properties.iter().filter(|(it, _)| names.contains(it)) {
                    body.properties.insert(name, schema.clone());
                    body.required.extend(inner.required.get(name));
                    places.insert(name, place::of(&[holder, name]));
                }
                let others = Schema::Without(whole.into(), names[..].into());
                if others.shape().is_record() {
                    body.properties.insert(holder, others);
                }
                body
            }
        }
    }

    /// Whether a key must be in every body, as well as in the path.
    pub(super) fn holds_key(&self, name: &str) -> bool {
        matches!(self, Self::Keys { names, .. } if names.contains(&name))
    }
}

fn flat_json_api<'a>(body: Shape<'a>, places: &mut Places<'a>) -> Shape<'a> {
    let [attributes, relationships] =
        ["attributes", "relationships"].map(|it| body.property(it).unwrap_or_default());
    let mut flat = body.without(&["type", "attributes", "relationships", "links", "meta"]);
    // The API gives it, and an update only repeats it.
    flat.required.remove("id");
    let own = attributes
        .properties
        .iter()
        .map(|(name, it)| (*name, it.clone(), vec!["attributes", name]));
    let related = relationships.properties.iter().filter_map(|(name, it)| {
        Some((
            *name,
            it.shape().properties.remove("data")?,
            vec!["relationships", name, "data"],
        ))
    });
    for (name, schema, steps) in own.chain(related) {
        if !flat.properties.contains_key(name) {
            flat.properties.insert(name, schema);
            flat.required.extend(
                attributes
                    .required
                    .get(name)
                    .or(relationships.required.get(name)),
            );
            places.insert(name, place::of(&steps));
        }
    }
    flat
}
