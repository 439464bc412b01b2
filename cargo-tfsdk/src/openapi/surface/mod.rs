//! What users rely on. Each run records it, so that the next can say what would break them.

mod first_format;

use super::path;
use super::resource::Resource;
use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use tfsdk_model::{Field, Kind, Object, Provider, breaking};

pub(super) const RECORD: &str = ".tfsdk/surface.json";
const VERSION: u32 = 2;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Surface {
    version: u32,
    /// The resources' names, by the outline of their paths.
    pub(super) names: BTreeMap<String, String>,
    /// The resources whose choices are enums, by name.
    with_enums: BTreeSet<String>,
    /// `None` before the first run.
    provider: Option<Provider>,
    /// What format 1 has in place of that.
    parts: first_format::Parts,
}

impl Surface {
    pub(super) fn decode(text: &str) -> Result<Self> {
        let mut surface: Self = serde_json::from_str(text)
            .with_context(|| format!("{RECORD} is damaged; restore or delete it"))?;
        if !(1..=VERSION).contains(&surface.version) {
            bail!("{RECORD} is from a later cargo-tfsdk; install that");
        }
        // A record may have outlines that end in `.json` or `:verb`.
        let names = std::mem::take(&mut surface.names).into_iter();
        surface.names = names.map(|(it, name)| (path::outline(&it), name)).collect();
        Ok(surface)
    }

    /// A type to a line, for small diffs.
    pub(super) fn encode(described: &Provider, resources: &[Resource]) -> String {
        let managed = resources.iter().filter(|it| it.kind == Kind::Resource);
        let has_enums = |it: &&Resource| {
            it.object
                .all_fields()
                .iter()
                .any(|(_, it)| it.rest.is_union())
        };
        let with_enums = Json::from_iter(managed.clone().filter(has_enums).map(|it| &*it.name));
        let names = managed.map(|it| format!("\n    {}: {}", json!(it.outline), json!(it.name)));
        let types = described.resources.iter().map(|it| {
            let mut resource = tfsdk_model::Resource {
                object: bare(&it.object),
                ..it.clone()
            };
            resource
                .identity
                .iter_mut()
                .for_each(|it| it.object = bare(&it.object));
            format!("\n    {}", pruned(json!(resource)))
        });
        let (names, types) = (
            Vec::from_iter(names).join(","),
            Vec::from_iter(types).join(","),
        );
        let config = pruned(json!(bare(&described.config)));
        format!(
            "{{\n  \"version\": {VERSION},\n  \"names\": {{{names}\n  }},\n  \"with_enums\": {with_enums},\n  \"provider\": {{\"config\": {config}, \"resources\": [{types}\n  ]}}\n}}\n"
        )
    }

    /// Whether users know one of its enums as a plain object, or as the resource's own arguments.
    pub(super) fn has_merged(&self, resource: &Resource) -> bool {
        if self.with_enums.contains(&resource.name) || !self.names.contains_key(&resource.outline) {
            return false;
        }
        let known = self.fields_of(&resource.type_name);
        let is_known = |name: &String, field: &Field| {
            self.version == 1 || known.contains(name) || field.rest.name.as_deref() == Some("")
        };
        let fields = resource.object.all_fields();
        fields
            .iter()
            .any(|(name, field)| field.rest.is_union() && is_known(name, field))
    }

    /// At every depth, by names such as `rule.port`.
    pub(super) fn fields_of(&self, type_name: &str) -> BTreeSet<String> {
        let resource = self
            .provider
            .as_ref()
            .and_then(|it| it.get(Kind::Resource, type_name));
        let fields = resource.into_iter().flat_map(|it| it.object.all_fields());
        fields.map(|(name, _)| name).collect()
    }

    /// What would break its users.
    pub(super) fn broken_by(&self, new: &Provider) -> Vec<String> {
        let migrated = (self.version == 1).then(|| first_format::provider(&self.parts, new));
        migrated
            .as_ref()
            .or(self.provider.as_ref())
            .map(|old| breaking::changes(old, new))
            .unwrap_or_default()
    }
}

/// Without what is only for the docs.
fn bare(object: &Object) -> Object {
    let mut object = Object::of(object.fields.clone());
    object.visit_mut(&mut |it| (it.doc, it.demands, it.example, it.rest) = Default::default());
    object
}

/// Without what serde would take for granted.
fn pruned(json: Json) -> Json {
    match json {
        Json::Object(entries) => {
            let is_usual = |value: &Json| {
                matches!(
                    &*value.to_string(),
                    "null" | "false" | "0" | "\"\"" | "[]" | "{}" | "\"as_usual\""
                )
            };
            let kept = entries.into_iter().filter_map(|(key, value)| match &*key {
                "default" | "min" | "max" => Some((key, value)).filter(|(_, it)| !it.is_null()),
                "object" => Some((key, pruned(value))),
                _ => Some((key, pruned(value))).filter(|(_, it)| !is_usual(it)),
            });
            kept.collect()
        }
        Json::Array(items) => items.into_iter().map(pruned).collect(),
        other => other,
    }
}
