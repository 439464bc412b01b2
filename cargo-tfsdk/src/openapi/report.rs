//! What a run made, guessed and skipped.

use super::operation::{Method, Operations};
use super::path;
use super::resource::Resource;
use crate::names;
use std::collections::{BTreeMap, BTreeSet};
use tfsdk_model::{Field, Kind, Presence, Type};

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

/// A section of notes shows this many lines, unless all are asked for.
const MOST_NOTES: usize = 12;

#[derive(Clone, Copy)]
pub(crate) enum Detail {
    Folded,
    Full,
}

/// In the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    Breaks,
    Decisions,
    Unmade,
    BrokenReferences,
    UnmatchedTargets,
    Made,
    Guesses,
    Skipped,
}

impl Section {
    fn heading(self) -> &'static str {
        match self {
            Self::Breaks => "These changes would break users",
            Self::Decisions => "To decide",
            Self::Unmade => "Found, but not made",
            Self::BrokenReferences => "Broken references, taken for any JSON",
            Self::UnmatchedTargets => "Overlay targets that match nothing",
            Self::Made => "Made",
            Self::Guesses => "Guessed",
            Self::Skipped => "Skipped",
        }
    }

    fn is_of_notes(self) -> bool {
        matches!(self, Self::BrokenReferences | Self::Guesses | Self::Skipped)
    }
}

#[derive(Default)]
pub(super) struct Report {
    sections: BTreeMap<Section, Vec<String>>,
    /// The operations of the resources that were skipped.
    pub(super) explained: BTreeSet<String>,
}

impl Report {
    pub(super) fn add(&mut self, section: Section, lines: impl IntoIterator<Item = String>) {
        self.sections.entry(section).or_default().extend(lines);
    }

    pub(super) fn add_resources(&mut self, resources: &[Resource], operations: &Operations<'_>) {
        self.add(Section::Decisions, decisions(resources));
        self.add(Section::Made, resources.iter().map(made));
        self.add(Section::Guesses, resources.iter().flat_map(guessed));
        self.explained
            .extend(resources.iter().flat_map(|it| it.operations.clone()));
        let refused = operations.refused.iter();
        self.add(
            Section::Skipped,
            refused.map(|(path, cause)| format!("{path:.200}: {cause}")),
        );
        self.add(Section::Skipped, unused(operations, &self.explained));
    }

    pub(super) fn text(&self, detail: Detail) -> String {
        let sections = self.sections.iter().filter(|(_, lines)| !lines.is_empty());
        sections
            .map(|(section, lines)| text_of(*section, lines, detail))
            .collect()
    }
}

fn text_of(section: Section, lines: &[String], detail: Detail) -> String {
    let is_long = section.is_of_notes() && lines.len() > 2 * MOST_NOTES;
    let shown = match detail {
        Detail::Folded if is_long => MOST_NOTES,
        _ => lines.len(),
    };
    let mut text = format!("{}:\n", section.heading());
    text.extend(
        lines[..shown]
            .iter()
            .map(|it| format!("  {}\n", names::one_line(it))),
    );
    if shown < lines.len() {
        text += &format!(
            "  and {} more, which `--verbose` shows\n",
            lines.len() - shown
        );
    }
    text + "\n"
}

/// What could lose an object or leave one behind. Resources that have the same doubt share a line.
fn decisions(resources: &[Resource]) -> Vec<String> {
    let mut by_doubt = BTreeMap::<_, Vec<_>>::new();
    for resource in resources {
        for doubt in risks(resource) {
            by_doubt
                .entry(doubt)
                .or_default()
                .push(&*resource.type_name);
        }
    }
    by_doubt
        .into_iter()
        .map(|(doubt, names)| format!("{}: {doubt}", names.join(", ")))
        .collect()
}

fn risks(resource: &Resource) -> BTreeSet<String> {
    let fields = resource.object.all_fields().into_iter();
    let replacing = fields
        .filter(|(_, it)| it.rest.replaces() || it.tf.replace)
        .map(|(name, _)| name);
    let implied = [
        listed(
            "no update takes these, so a change replaces the object",
            replacing,
        ),
        resource
            .options
            .never_updated
            .then(|| "nothing updates it, so any change replaces it".into()),
        resource
            .rest
            .delete
            .forget
            .then(|| "nothing deletes it, so destroying it only forgets it".into()),
        (resource.may_be_pending && resource.rest.wait.is_none()).then(|| {
            "a write may answer before it has finished, and nothing waits; give it a `wait`".into()
        }),
    ];
    implied
        .into_iter()
        .flatten()
        .chain(resource.decisions.clone())
        .collect()
}

fn made(resource: &Resource) -> String {
    let companions = match (resource.rest.data_source, resource.rest.has_list()) {
        (true, true) => ", with a data source and a list",
        (true, false) => ", with a data source",
        (false, true) => ", with a list",
        (false, false) if resource.kind != Kind::Resource => &format!(" ({})", resource.kind),
        (false, false) => "",
    };
    format!(
        "{} at {}{companions}",
        resource.type_name, resource.rest.path
    )
}

fn guessed(resource: &Resource) -> Vec<String> {
    let mut guesses = resource.guesses.clone();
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
