//! Plans each edit with a port and with its original. That shows what a schema does not: defaults,
//! validators, and what forces replacement.

use super::arguments::{Edit, describe};
use super::session::{Config, Session, Step, errors, planned_change};
use super::{Report, advice};
use crate::Change;
use crate::values::elements;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use tfsdk_model::written::is_zero;

pub(super) struct Binaries {
    pub(super) ported: PathBuf,
    pub(super) original: PathBuf,
}

impl Binaries {
    pub(super) fn of(workspace: &crate::Workspace, original: &Path) -> Self {
        Self {
            ported: workspace.binary(),
            original: original.to_owned(),
        }
    }
}

struct Planned {
    kind: Change,
    values: Values,
}

/// A part of a plan, with the marks that the CLI gives beside it.
struct Values {
    known: Value,
    unknown: Value,
    sensitive: Value,
}

impl Session<'_> {
    pub(super) fn compare_plans(mut self, binaries: &Binaries) -> Report {
        let config = self.config.clone();
        let step = self.begin("create", format!("# Plan this:\n{}", config.example.hcl()));
        self.compare(&step, &config, binaries);
        match self.apply_with_original(&config, binaries) {
            Ok(()) => self.compare_edits(binaries),
            Err(said) => self.fail(
                &step,
                format!("the original cannot apply the example: {said}"),
                advice::CREATE_FAILS,
            ),
        }
        self.tf.use_binary(&binaries.original);
        self.clean_up()
    }

    fn compare_edits(&mut self, binaries: &Binaries) {
        self.read_example();
        let config = self.config.clone();
        let step = self.begin(
            "no edit",
            format!(
                "# Apply this with the original, and plan:\n{}",
                config.example.hcl()
            ),
        );
        self.compare(&step, &config, binaries);
        for (argument, edit) in self.all_edits() {
            self.compare_edit(&argument, edit, binaries);
        }
    }

    /// Inner arguments are removed before what holds them.
    pub(super) fn all_edits(&mut self) -> Vec<(String, Edit)> {
        let arguments = self.arguments();
        let additions = arguments
            .iter()
            .flat_map(|it| [(it.clone(), Edit::Set), (it.clone(), Edit::Change)]);
        additions
            .chain(arguments.iter().rev().map(|it| (it.clone(), Edit::Remove)))
            .collect()
    }

    fn compare_edit(&mut self, argument: &str, edit: Edit, binaries: &Binaries) {
        let Some(proposal) = self.propose(argument, edit) else {
            return;
        };
        let step = self.begin_edit(argument, edit, &proposal);
        self.compare(&step, &proposal.config, binaries);
        match self.apply_with_original(&proposal.config, binaries) {
            Ok(()) => self.config = proposal.config,
            Err(said) => {
                self.skip(
                    &format!("what follows from {}", step.name),
                    &format!("the original cannot apply it: {said}"),
                );
                self.is_stuck = self
                    .apply_with_original(&self.config.clone(), binaries)
                    .is_err();
            }
        }
    }

    /// Afterwards the port is in place again, to be asked for the next edit.
    pub(super) fn apply_with_original(
        &mut self,
        config: &Config,
        binaries: &Binaries,
    ) -> Result<(), String> {
        let applied = self
            .tf
            .use_binary(&binaries.original)
            .try_apply(&config.example.hcl());
        self.tf.use_binary(&binaries.ported);
        applied
            .succeeded()
            .then_some(())
            .ok_or_else(|| errors(&applied))
    }

    fn plan_with(&mut self, binary: &Path, config: &Config) -> Result<Planned, String> {
        let plan = self
            .tf
            .use_binary(binary)
            .try_plan_with(&config.example.hcl(), &["-refresh=false"]);
        if !plan.succeeded() {
            return Err(errors(&plan));
        }
        let mut change = planned_change(&plan, self.address());
        let values = Values {
            known: change["after"].take(),
            unknown: change["after_unknown"].take(),
            sensitive: change["after_sensitive"].take(),
        };
        Ok(Planned {
            kind: plan.change(self.address()),
            values,
        })
    }

    fn compare(&mut self, step: &Step, config: &Config, binaries: &Binaries) {
        let original = self.plan_with(&binaries.original, config);
        let ported = self.plan_with(&binaries.ported, config);
        match (original, ported) {
            (Err(_), Err(_)) => {}
            (Err(said), Ok(_)) => self.fail(
                step,
                format!("only the original refuses this: {said}"),
                advice::ORIGINAL_REFUSES,
            ),
            (Ok(_), Err(said)) => self.fail(
                step,
                format!("only the port refuses this: {said}"),
                advice::PORT_REFUSES,
            ),
            (Ok(original), Ok(ported)) => self.compare_planned(step, &original, &ported),
        }
    }

    /// Where the kinds of change differ, so do all the computed values, which would be noise.
    fn compare_planned(&mut self, step: &Step, original: &Planned, ported: &Planned) {
        if original.kind != ported.kind {
            let problem = format!(
                "the original plans {}, and the port {}",
                describe(original.kind),
                describe(ported.kind)
            );
            return self.fail(step, problem, advice::OTHER_CHANGE);
        }
        let mut found = Vec::new();
        collect_differences("", &original.values, &ported.values, &mut found);
        for (argument, problem) in found {
            let at = Step {
                argument: Some(argument),
                name: step.name.clone(),
                hcl: step.hcl.clone(),
            };
            self.fail(&at, problem, advice::OTHER_VALUE);
        }
    }
}

impl Values {
    fn at(&self, index: impl serde_json::value::Index + Copy) -> Self {
        let inherited = |marks: &Value| {
            if *marks == true {
                json!(true)
            } else {
                marks[index].clone()
            }
        };
        Self {
            known: self.known[index].clone(),
            unknown: inherited(&self.unknown),
            sensitive: inherited(&self.sensitive),
        }
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        [&self.known, &self.unknown]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|it| it.keys())
    }

    /// SDKv2 plans null or a zero as it happens to.
    fn is_unset(&self) -> bool {
        self.unknown != true && is_zero(&self.known)
    }

    fn shown(&self) -> String {
        match (self.unknown == true, has_mark(&self.sensitive)) {
            (true, _) => "known after apply".into(),
            (_, true) if !self.known.is_null() => "a sensitive value".into(),
            _ => self.known.to_string(),
        }
    }
}

fn has_mark(marks: &Value) -> bool {
    match marks {
        Value::Array(items) => items.iter().any(has_mark),
        Value::Object(entries) => entries.values().any(has_mark),
        other => *other == true,
    }
}

/// In any order, since the CLI sorts a set by its values, and a zero sorts otherwise than null.
fn are_same_objects(original: &Values, ported: &Values) -> bool {
    let are_same = |left: &Values, right: &Values| {
        let mut found = Vec::new();
        collect_differences("", left, right, &mut found);
        left.known.is_object() && found.is_empty()
    };
    let indices = 0..elements(&original.known).len();
    let mut unmatched = Vec::from_iter(indices.clone().map(|index| ported.at(index)));
    indices.map(|index| original.at(index)).all(|object| {
        let twin = unmatched.iter().position(|it| are_same(&object, it));
        twin.map(|index| unmatched.swap_remove(index)).is_some()
    })
}

/// Each argument that is planned otherwise, and how.
fn collect_differences(
    argument: &str,
    original: &Values,
    ported: &Values,
    found: &mut Vec<(String, String)>,
) {
    match (&original.known, &ported.known) {
        (Value::Object(_), Value::Object(_)) => {
            for name in BTreeSet::from_iter(original.names().chain(ported.names())) {
                let inner = tfsdk_model::names::nested(argument, name);
                collect_differences(&inner, &original.at(name), &ported.at(name), found);
            }
        }
        (Value::Array(items), other)
            if !items.is_empty() && items.len() == elements(other).len() =>
        {
            if are_same_objects(original, ported) {
                return;
            }
            for index in 0..items.len() {
                collect_differences(argument, &original.at(index), &ported.at(index), found);
            }
        }
        _ if original.is_unset() && ported.is_unset() => {}
        (a, b) if a == b && (original.unknown == true) == (ported.unknown == true) => {}
        _ => {
            let problem = format!(
                "the original plans `{argument}` as {}, and the port as {}",
                original.shown(),
                ported.shown()
            );
            found.push((argument.to_owned(), problem));
        }
    }
}
