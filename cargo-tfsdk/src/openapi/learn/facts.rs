//! What has been found out, in the mapping's language, each fact with the exchange that showed it.

use crate::names;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;

pub(in crate::openapi) const FILE: &str = "learned.toml";
pub(in crate::openapi) const VERSION: u64 = 1;
const LONGEST_EVIDENCE: usize = 160;

/// One option, of a resource or of one of its fields.
#[derive(Clone)]
pub(super) struct Claim {
    field: Option<String>,
    option: &'static str,
    value: Json,
}

impl Claim {
    pub(super) fn of_resource(option: &'static str, value: impl Into<Json>) -> Self {
        Self {
            field: None,
            option,
            value: value.into(),
        }
    }

    pub(super) fn of(field: &str, option: &'static str, value: impl Into<Json>) -> Self {
        Self {
            field: Some(field.to_owned()),
            option,
            value: value.into(),
        }
    }

    /// As a line of the resource's table.
    pub(super) fn line(&self) -> String {
        line(self.field.as_deref(), self.option, &self.value)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Fact {
    value: Json,
    evidence: String,
}

/// Of one resource.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Facts {
    options: BTreeMap<String, Fact>,
    fields: BTreeMap<String, BTreeMap<String, Fact>>,
}

/// These say how to test, and the others where the description is wrong or silent.
const FOR_TESTS: [&str; 7] = [
    "beside",
    "unproven",
    "example",
    "values",
    "references",
    "untested",
    "unimportable",
];

/// The options that are tables, to which each claim adds.
const MERGED: [&str; 6] = ["create", "read", "update", "list", "ignore", "beside"];
/// An update has only one.
const STYLES: [&str; 5] = ["full", "merge", "replace", "overlay", "json_patch"];

impl Facts {
    pub(super) fn add(&mut self, claim: &Claim, evidence: &str) {
        let table = match &claim.field {
            Some(field) => self.fields.entry(field.clone()).or_default(),
            None => &mut self.options,
        };
        let mut value = claim.value.clone();
        if let (Some(Json::Object(earlier)), Json::Object(added)) =
            (table.get(claim.option).map(|it| &it.value), &mut value)
            && MERGED.contains(&claim.option)
        {
            let is_restyled = added.keys().any(|it| STYLES.contains(&&**it));
            let is_kept = |name: &str| !is_restyled || !STYLES.contains(&name);
            for (name, it) in earlier.iter().filter(|it| is_kept(it.0)) {
                added.entry(name).or_insert(it.clone());
            }
        }
        let evidence = format!("{:.LONGEST_EVIDENCE$}", names::one_line(evidence));
        table.insert(claim.option.to_owned(), Fact { value, evidence });
    }

    pub(super) fn has(&self, field: &str, option: &str) -> bool {
        self.fields
            .get(field)
            .is_some_and(|it| it.contains_key(option))
    }

    pub(super) fn remove(&mut self, field: &str, option: &str) {
        self.fields.get_mut(field).map(|it| it.remove(option));
    }

    fn all(&self) -> impl Iterator<Item = (Option<&str>, &str, &Fact)> {
        let own = self
            .options
            .iter()
            .map(|(option, it)| (None, &**option, it));
        own.chain(self.fields.iter().flat_map(|(field, options)| {
            options
                .iter()
                .map(move |(option, it)| (Some(&**field), &**option, it))
        }))
    }

    /// The lines that correct the description.
    pub(super) fn corrections(&self) -> Vec<String> {
        let corrections = self
            .all()
            .filter(|(_, option, _)| !FOR_TESTS.contains(option));
        corrections
            .map(|(field, option, it)| line(field, option, &it.value))
            .collect()
    }

    pub(super) fn table(&self, resource: &str) -> String {
        let mut text = format!("[resources.{resource}]\n");
        for (field, option, Fact { value, evidence }) in self.all() {
            if !evidence.is_empty() {
                text += &format!("# {evidence}\n");
            }
            text += &(line(field, option, value) + "\n");
        }
        text
    }
}

fn line(field: Option<&str>, option: &str, value: &Json) -> String {
    let key = match field {
        Some(name) if name.contains('.') => format!("fields.\"{name}\".{option}"),
        Some(name) => format!("fields.{name}.{option}"),
        None => option.to_owned(),
    };
    format!("{key} = {}", in_toml(value))
}

/// TOML has no null, which in a configuration is the same as nothing.
fn in_toml(value: &Json) -> toml::Value {
    match value {
        Json::Array(items) => toml::Value::Array(
            items
                .iter()
                .filter(|it| !it.is_null())
                .map(in_toml)
                .collect(),
        ),
        Json::Object(entries) => {
            let given = entries.iter().filter(|(_, it)| !it.is_null());
            toml::Value::Table(given.map(|(key, it)| (key.clone(), in_toml(it))).collect())
        }
        scalar => toml::Value::try_from(scalar).unwrap_or_else(|_| scalar.to_string().into()),
    }
}

pub(super) fn file<'a>(resources: impl Iterator<Item = (&'a String, &'a Facts)>) -> String {
    let head = "# What `cargo tfsdk learn` has found on a server. It rewrites this file; mapping.toml wins over it.";
    let tables = resources
        .filter(|(_, it)| it.all().next().is_some())
        .map(|(name, it)| format!("\n{}", it.table(name)));
    format!("{head}\nversion = {VERSION}\n{}", String::from_iter(tables))
}
