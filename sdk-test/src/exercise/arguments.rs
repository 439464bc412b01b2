//! Sets, changes and removes each argument.
//!
//! Edits add up, and each step makes one. So every argument is changed while the others are set, which
//! shows an update that erases them.

use super::advice::{self, Advice};
use super::session::{Config, Drift, Session, Step};
use super::subject::{Attribute, Comparison, Difference};
use crate::Change;
use serde_json::Value;
use tfsdk_model::names::is_within;

pub(super) use tfsdk_model::questions::Edit;
use tfsdk_model::questions::{self, Propose, Refusal};

#[derive(PartialEq)]
enum Verdict {
    /// The edit does not apply, or was skipped.
    Untried,
    Passed,
    /// It passed, with a value that a handler would also give if it forgot the argument.
    PassedWithBlank,
    Failed,
}

/// An edit that the provider has worked out.
pub(super) struct Proposal {
    pub(super) config: Config,
    /// Other arguments that the rules made it add.
    added: Vec<String>,
    removed: Vec<String>,
    /// The kinds of change that the schema allows for it, likeliest first.
    expected: &'static [Change],
    is_blank: bool,
}

impl Session<'_> {
    pub(super) fn set_and_change_each_argument(&mut self) {
        for argument in self.arguments() {
            if self.edit(&argument, Edit::Set) == Verdict::Failed {
                self.skip(
                    &format!("change and remove `{argument}`"),
                    "setting it failed",
                );
            } else if self.edit(&argument, Edit::Change) == Verdict::PassedWithBlank {
                self.edit(&argument, Edit::Change);
            }
        }
    }

    /// Inner arguments go before what holds them.
    pub(super) fn remove_each_argument(&mut self) {
        for argument in self.arguments().iter().rev() {
            let removal = format!("remove `{argument}`");
            if !self.report.tried.iter().any(|step| step.contains(&removal)) {
                self.edit(argument, Edit::Remove);
            }
        }
    }

    /// Those to edit. The others are listed as skipped.
    pub(super) fn arguments(&mut self) -> Vec<String> {
        let mut arguments = Vec::new();
        for Attribute {
            name,
            is_read_only,
            is_write_only,
            ..
        } in self.subject.attributes.clone()
        {
            if self.settings.skipped.iter().any(|it| is_within(&name, it)) {
                self.skip(&format!("`{name}`"), "you skip it");
            } else if is_write_only {
                self.skip(
                    &format!("`{name}`"),
                    "it is write-only, so no plan or state shows it",
                );
            } else if !is_read_only {
                arguments.push(name);
            }
        }
        arguments
    }

    fn edit(&mut self, argument: &str, edit: Edit) -> Verdict {
        let Some(proposal) = self.propose(argument, edit) else {
            return Verdict::Untried;
        };
        // This is the last chance to import the object while it has those.
        if edit == Edit::Set && !proposal.removed.is_empty() {
            self.check_import_with(&proposal.removed);
        }
        let step = self.begin_edit(argument, edit, &proposal);
        let (earlier, was_settled) = (self.state(), self.is_settled);
        let Some(change) = self.apply(&step, &proposal.config) else {
            self.recover(&step);
            return Verdict::Failed;
        };
        if was_settled {
            self.check_kind_of_change(&step, argument, change, proposal.expected);
        }
        let Some(drift) = self.drift(&step, &proposal.config) else {
            self.recover(&step);
            return Verdict::Failed;
        };
        let is_carried_out = self.report_drift(&step, change, &drift, &earlier, &proposal);
        if is_carried_out {
            self.config = proposal.config;
            self.is_edited = true;
            if edit == Edit::Change && change == Change::Update {
                let outermost = argument.split('.').next().unwrap_or(argument);
                self.outdated
                    .entry(outermost.to_owned())
                    .or_insert(earlier[outermost].clone());
            }
        }
        if !drift.differences.is_empty() {
            self.recover(&step);
        }
        match (is_carried_out, proposal.is_blank) {
            (false, _) => Verdict::Failed,
            (true, false) => Verdict::Passed,
            (true, true) => Verdict::PassedWithBlank,
        }
    }

    /// `None` if there is nothing to do, or after listing the edit as skipped.
    pub(super) fn propose(&mut self, argument: &str, edit: Edit) -> Option<Proposal> {
        let answer = self.subject.ask(Propose {
            argument: argument.to_owned(),
            edit,
            config: self.config.arguments.clone(),
            example: self.original.clone(),
            state: self.state(),
            given: self.settings.given.clone(),
            import_id: self.settings.import_id.clone().unwrap_or_default(),
            unique: crate::unique_name(""),
            skipped: self.settings.skipped.clone(),
            references: self.config.example.references.clone(),
        });
        let reason = match &answer {
            Err(Refusal::DoesNotApply) => return None,
            _ if self.is_stuck => "an earlier failure could not be undone",
            _ if self.unsettled.iter().any(|it| is_within(argument, it)) => "it drifts already",
            Err(Refusal::Skip(reason)) => reason,
            Ok(proposed) => return Some(self.read_proposal(proposed)),
        };
        self.skip(&format!("{} `{argument}`", edit.verb()), reason);
        None
    }

    fn read_proposal(&self, answer: &questions::Proposal) -> Proposal {
        let mut example = self.config.example.clone();
        for (attribute, source) in self
            .subject
            .changed_members(&self.config.arguments, &answer.config)
        {
            example.replace(&attribute.written_names, &source);
        }
        Proposal {
            config: Config {
                example,
                arguments: answer.config.clone(),
            },
            added: answer.added.clone(),
            removed: answer.removed.clone(),
            expected: match (answer.replaces, answer.may_stay) {
                (true, false) => &[Change::Replace],
                (true, true) => &[Change::Replace, Change::None],
                (false, false) => &[Change::Update],
                (false, true) => &[Change::Update, Change::None],
            },
            is_blank: answer.is_blank,
        }
    }

    pub(super) fn begin_edit(&mut self, argument: &str, edit: Edit, proposal: &Proposal) -> Step {
        let mut parts = vec![format!("{} `{argument}`", edit.verb())];
        parts.extend(proposal.added.iter().map(|name| format!("set `{name}`")));
        parts.extend(
            proposal
                .removed
                .iter()
                .map(|name| format!("remove `{name}`")),
        );
        let hcl = format!(
            "# Apply this:\n{}\n# Then apply it with this resource instead, and plan:\n{}",
            self.config.example.hcl(),
            proposal.config.example.resource()
        );
        Step {
            argument: Some(argument.to_owned()),
            ..self.begin(&parts.join(" and "), hcl)
        }
    }

    fn check_kind_of_change(
        &mut self,
        step: &Step,
        argument: &str,
        change: Change,
        expected: &[Change],
    ) {
        let is_up_to_hook = self
            .settings
            .planned_by_hook
            .iter()
            .any(|it| is_within(argument, it));
        if !is_up_to_hook && !expected.contains(&change) {
            let problem = format!(
                "the schema makes this {}, but it was {}",
                describe(expected[0]),
                describe(change)
            );
            self.fail(step, problem, advice::WRONG_CHANGE);
        }
    }

    /// Returns whether the edited arguments themselves are as configured.
    fn report_drift(
        &mut self,
        step: &Step,
        change: Change,
        drift: &Drift,
        earlier: &Value,
        proposal: &Proposal,
    ) -> bool {
        if drift.differences.is_empty() {
            return true;
        }
        let edited = Vec::from_iter(
            step.argument
                .iter()
                .chain(&proposal.added)
                .chain(&proposal.removed),
        );
        let overlaps = |a: &str, b: &str| is_within(a, b) || is_within(b, a);
        let moved = self.subject.differences(
            Comparison::RefreshedToStored,
            &drift.refreshed,
            earlier,
            &[],
        );
        let mut is_carried_out = true;
        for difference in &drift.differences {
            let argument = &difference.argument;
            let symptom = Symptom {
                change,
                is_edited: !difference.is_read_only
                    && edited.iter().any(|it| overlaps(it, argument)),
                has_moved: moved.iter().any(|it| overlaps(&it.argument, argument)),
                is_unset: difference.should_be_unset,
            };
            is_carried_out &= !symptom.is_edited;
            self.fail_at(
                step,
                difference,
                "after a refresh",
                symptom.advice(difference),
            );
        }
        is_carried_out
    }
}

/// What is known of one drifted attribute.
struct Symptom {
    change: Change,
    /// Whether the step was about it.
    is_edited: bool,
    /// Whether the API has another value than before the step.
    has_moved: bool,
    /// Whether the configuration leaves it out.
    is_unset: bool,
}

impl Symptom {
    fn advice(&self, difference: &Difference) -> Advice {
        let is_update = self.change != Change::Replace;
        match self {
            _ if difference.is_read_only => advice::STALE_COMPUTED,
            _ if difference.is_reordered => advice::REORDERED,
            Self {
                is_edited: false, ..
            } if is_update => advice::CLOBBERED,
            Self {
                is_unset: true,
                has_moved: false,
                ..
            } if is_update => advice::NOT_CLEARED,
            Self { is_unset: true, .. } => advice::FILLED_IN,
            Self {
                has_moved: false, ..
            } if is_update => advice::NOT_UPDATED,
            _ if !is_update && (difference.is_missing || !self.has_moved) => advice::NOT_CREATED,
            _ if is_update && difference.has_other_size => advice::PARTLY_UPDATED,
            _ => advice::REWRITTEN,
        }
    }
}

pub(super) fn describe(change: Change) -> &'static str {
    match change {
        Change::Update => "an update",
        Change::Replace => "a replacement",
        Change::Create => "a create",
        _ => "no change",
    }
}
