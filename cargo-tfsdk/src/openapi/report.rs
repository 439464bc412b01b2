//! What a run made, guessed and skipped.

use super::operation::{Method, Operations};
use super::path;
use super::resource::Resource;
use crate::names;
use std::collections::{BTreeMap, BTreeSet};
use tfsdk_model::{Field, Presence, Type};

/// What follows from the description, but is worth a look.
type Doubt = (&'static str, fn(&Field) -> bool);
const DOUBTS: [Doubt; 4] = [
    ("not returned as sent, so drift is not seen", |it| {
        it.tf.unreadable
    }),
    (
        "left to the API when not set, so removing one does not clear it (to change that, map its `presence` and `clear`)",
        |it| it.presence == Presence::OptionalComputed,
    ),
    ("sensitive", |it| it.sensitive || it.write_only),
    ("JSON, for want of a type", |it| {
        it.ty == Type::Json && it.is_argument()
    }),
];

#[derive(Default)]
pub(super) struct Report {
    sections: Vec<(&'static str, Vec<String>)>,
    pub(super) skipped: Vec<String>,
    /// The operations of the resources that were skipped.
    pub(super) explained: BTreeSet<String>,
}

impl Report {
    pub(super) fn add(&mut self, heading: &'static str, lines: impl IntoIterator<Item = String>) {
        self.sections.push((heading, lines.into_iter().collect()));
    }

    pub(super) fn add_resources(&mut self, resources: &[Resource], operations: &Operations<'_>) {
        self.add("Made", resources.iter().map(made));
        self.add("Guessed", resources.iter().flat_map(guessed));
        self.explained
            .extend(resources.iter().flat_map(|it| it.operations.clone()));
        self.skipped.extend(
            operations
                .refused
                .iter()
                .map(|(path, cause)| format!("{path:.200}: {cause}")),
        );
        self.skipped.extend(unused(operations, &self.explained));
        let skipped = std::mem::take(&mut self.skipped);
        self.add("Skipped", skipped);
    }

    pub(super) fn text(&self) -> String {
        let section = |(heading, lines): &(&str, Vec<String>)| {
            format!(
                "{heading}:\n{}\n",
                String::from_iter(
                    lines
                        .iter()
                        .map(|it| format!("  {}\n", names::one_line(it)))
                )
            )
        };
        self.sections
            .iter()
            .filter(|(_, lines)| !lines.is_empty())
            .map(section)
            .collect()
    }
}

fn made(resource: &Resource) -> String {
    let companions = match (resource.rest.data_source, resource.rest.has_list()) {
        (true, true) => ", with a data source and a list",
        (true, false) => ", with a data source",
        (false, true) => ", with a list",
        (false, false) => "",
    };
    format!(
        "{} at {}{companions}",
        resource.type_name, resource.rest.path
    )
}

fn guessed(resource: &Resource) -> Vec<String> {
    let mut guesses = resource.guesses.clone();
    let replacing = resource
        .object
        .all_fields()
        .into_iter()
        .filter(|(_, it)| it.rest.replaces() || it.tf.replace)
        .map(|(name, _)| name);
    guesses.extend(listed(
        "no update takes these, so a change replaces the object",
        replacing,
    ));
    if resource.options.never_updated {
        guesses.push("nothing updates it, so any change replaces it".into());
    }
    for (doubt, applies) in DOUBTS {
        let all = resource.object.all_fields().into_iter();
        guesses.extend(listed(
            doubt,
            all.filter(|(_, it)| applies(it)).map(|(name, _)| name),
        ));
    }
    guesses
        .into_iter()
        .map(|it| format!("{}: {it}", resource.type_name))
        .collect()
}

fn listed(doubt: &str, names: impl Iterator<Item = String>) -> Option<String> {
    const SHOWN: usize = 12;
    let names = Vec::from_iter(names);
    let more = names
        .len()
        .checked_sub(SHOWN)
        .filter(|it| *it > 0)
        .map(|it| format!(" and {it} more"));
    (!names.is_empty()).then(|| {
        format!(
            "{doubt}: {}{}",
            names[..names.len().min(SHOWN)].join(", "),
            more.unwrap_or_default()
        )
    })
}

/// A line for each path.
fn unused(operations: &Operations<'_>, explained: &BTreeSet<String>) -> Vec<String> {
    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for operation in operations
        .iter()
        .filter(|it| !explained.contains(&it.to_string()))
    {
        by_path
            .entry(operation.path)
            .or_default()
            .push(operation.method);
    }
    let line = |(path, methods): (&str, Vec<Method>)| {
        let is_readable = operations.get(Method::Get, path).is_some();
        let cause = match methods[..] {
            _ if operations
                .iter()
                .any(|it| it.path == path && explained.contains(&it.to_string())) =>
            {
                "its resource has no use for it"
            }
            [Method::Get] => "it only reads, and is no resource's read or list",
            _ if path::is_of_item(path) && is_readable && methods.contains(&Method::Put) => {
                "nothing creates such an object: the PUT is an update, by its name or its ID, and has no 201. If it does create, map it as `create`"
            }
            _ if path::is_of_item(path) && is_readable => "nothing creates such an object",
            _ => "no one object can be read back from it",
        };
        format!(
            "{} {path}: {cause}",
            Vec::from_iter(methods.iter().map(|it| it.to_string())).join(", ")
        )
    };
    by_path.into_iter().map(line).collect()
}
