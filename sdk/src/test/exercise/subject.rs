//! The resource type under test, as its provider describes it.

use super::patterns;
use crate::test::Workspace;
use crate::test::questions::ask;
use crate::test::runner::Runner;
use crate::test::values::{elements, text, texts};
use serde_json::{Value, json};
use std::path::PathBuf;

pub(super) struct Subject {
    runner: Runner,
    binary: PathBuf,
    pub(super) type_name: String,
    /// At any depth, each before those inside it.
    pub(super) attributes: Vec<Attribute>,
    pub(super) imports_by_id: bool,
    pub(super) imports_by_identity: bool,
    /// Strings that match, by pattern.
    pub(super) matches: Value,
}

#[derive(Clone)]
pub(super) struct Attribute {
    pub(super) name: String,
    /// Its own name, and its aliases.
    pub(super) written_names: Vec<String>,
    pub(super) is_read_only: bool,
    pub(super) is_write_only: bool,
    pub(super) is_identity: bool,
    pub(super) is_unreadable: bool,
    /// Whether generated configuration leaves some of it to the user.
    pub(super) cannot_be_generated: bool,
}

/// A place where two states mean different things.
pub(super) struct Difference {
    pub(super) argument: String,
    pub(super) text: String,
    pub(super) is_read_only: bool,
    pub(super) is_missing: bool,
    pub(super) should_be_unset: bool,
    /// Whether the schema makes a change of it a replacement.
    pub(super) is_replace: bool,
    pub(super) is_reordered: bool,
    /// Whether it is a collection with more or fewer elements.
    pub(super) has_other_size: bool,
}

/// What is held against what.
#[derive(Clone, Copy)]
pub(super) enum Comparison {
    RefreshedToStored,
    ImportedToStored,
    PriorToPlanned,
    ImportedToPlanned,
}

impl Subject {
    #[track_caller]
    pub(super) fn of(workspace: &Workspace, type_name: &str) -> Self {
        let mut subject = Self {
            runner: workspace.runner.clone(),
            binary: workspace.staged(),
            type_name: type_name.to_owned(),
            attributes: Vec::new(),
            imports_by_id: false,
            imports_by_identity: false,
            matches: json!({}),
        };
        let described = subject.ask("describe", json!({}));
        subject.imports_by_id = described["imports_by_id"] == true;
        subject.imports_by_identity = described["imports_by_identity"] == true;
        for it in elements(&described["attributes"]) {
            for pattern in texts(&it["patterns"]) {
                subject.matches[&pattern] = patterns::matches(&pattern).into();
            }
            subject.attributes.push(Attribute {
                name: text(&it["name"]).to_owned(),
                written_names: texts(&it["written_names"]),
                is_read_only: it["is_read_only"] == true,
                is_write_only: it["is_write_only"] == true,
                is_identity: it["is_identity"] == true,
                is_unreadable: it["is_unreadable"] == true,
                cannot_be_generated: it["cannot_be_generated"] == true,
            });
        }
        subject
    }

    #[track_caller]
    pub(super) fn ask(&self, question: &str, mut details: Value) -> Value {
        details["question"] = question.into();
        details["type"] = self.type_name.clone().into();
        match ask(&self.runner, &self.binary, &details) {
            Ok(answer) => answer,
            Err(said) => panic!(
                "the provider cannot describe {}. It must be built with tfsdk's `cli` feature, which is a default one.\n{said}",
                self.type_name
            ),
        }
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name == name)
    }

    pub(super) fn differences(
        &self,
        comparison: Comparison,
        found: &Value,
        expected: &Value,
        ignored: &[String],
    ) -> Vec<Difference> {
        let (from, against) = match comparison {
            Comparison::RefreshedToStored => ("read", "state"),
            Comparison::ImportedToStored => ("import", "state"),
            Comparison::PriorToPlanned => ("read", "plan"),
            Comparison::ImportedToPlanned => ("import", "plan"),
        };
        let details = json!({"from": from, "against": against, "found": found, "expected": expected, "ignored": ignored});
        let difference = |it: &Value| Difference {
            argument: text(&it["argument"]).to_owned(),
            text: text(&it["text"]).to_owned(),
            is_read_only: it["is_read_only"] == true,
            is_missing: it["is_missing"] == true,
            should_be_unset: it["should_be_unset"] == true,
            is_replace: it["is_replace"] == true,
            is_reordered: it["is_reordered"] == true,
            has_other_size: it["has_other_size"] == true,
        };
        elements(&self.ask("differences", details))
            .iter()
            .map(difference)
            .collect()
    }
}
