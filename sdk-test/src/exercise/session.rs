//! One run of an exercise: what has been applied, and what has been found.

use super::advice::{self, Advice};
use super::example::Example;
use super::haste::Refresh;
use super::subject::{Comparison, Difference, Subject};
use super::{Failure, Report, Settings};
use crate::state::{Instance, STATE, Snapshot};
use crate::values::{elements, text};
use crate::{Change, Outcome, Workspace};
use serde_json::Value;
use std::collections::BTreeMap;

/// A configuration of the resource, for the CLI and for the provider.
#[derive(Clone)]
pub(super) struct Config {
    pub(super) example: Example,
    pub(super) arguments: Value,
}

pub(super) struct Session<'a> {
    pub(super) tf: &'a mut Workspace,
    pub(super) settings: &'a Settings,
    pub(super) subject: Subject,
    /// The arguments of the example.
    pub(super) original: Value,
    /// What is applied now.
    pub(super) config: Config,
    /// Attributes that drift whatever is done. They have been reported, and hide nothing else.
    pub(super) unsettled: Vec<String>,
    /// Whether the last plan was empty, so that the next change is the edit's alone.
    pub(super) is_settled: bool,
    pub(super) refresh: Refresh,
    /// How many the workspace had set.
    variables_before: usize,
    /// Whether the object is in a state that no further step can start from.
    pub(super) is_stuck: bool,
    /// Whether an edit has been applied since the last check of imports.
    pub(super) is_edited: bool,
    /// What top-level arguments held before they were changed in place.
    pub(super) outdated: BTreeMap<String, Value>,
    /// A state without the resource, once that has been deleted through it.
    pub(super) state_after_delete: Option<String>,
    pub(super) report: Report,
}

/// A step under way, and how to take it by hand.
pub(super) struct Step {
    pub(super) name: String,
    pub(super) argument: Option<String>,
    pub(super) hcl: String,
}

/// How the object has drifted from what was just applied.
pub(super) struct Drift {
    pub(super) differences: Vec<Difference>,
    pub(super) refreshed: Value,
}

impl<'a> Session<'a> {
    #[track_caller]
    pub(super) fn new(tf: &'a mut Workspace, settings: &'a Settings) -> Self {
        let example = match Example::parse(&settings.hcl, &settings.address) {
            Ok(example) => example,
            Err(mistake) => panic!("{mistake}"),
        };
        let subject = Subject::of(tf, settings.address.split('.').next().unwrap_or_default());
        let named = [
            &settings.skipped,
            &settings.not_imported,
            &settings.planned_by_hook,
        ];
        for name in named.into_iter().flatten().chain(settings.given.keys()) {
            let known = Vec::from_iter(subject.attributes.iter().map(|it| &*it.name));
            assert!(
                known.contains(&&**name),
                "{} has no `{name}`; it has {}",
                subject.type_name,
                known.join(", ")
            );
        }
        let variables_before = tf.runner.env.len();
        super::haste::set_variables(tf, &settings.hcl);
        Self {
            variables_before,
            tf,
            settings,
            subject,
            original: Value::Null,
            config: Config {
                example,
                arguments: Value::Null,
            },
            unsettled: Vec::new(),
            is_settled: true,
            refresh: Refresh::Needed,
            is_stuck: false,
            is_edited: true,
            outdated: BTreeMap::new(),
            state_after_delete: None,
            report: Report {
                address: settings.address.clone(),
                ..Report::default()
            },
        }
    }

    pub(super) fn address(&self) -> &'a str {
        &self.settings.address
    }

    pub(super) fn stored(&self) -> Option<Instance> {
        Snapshot::of(&self.tf.path(STATE)).find(self.address())
    }

    pub(super) fn state(&self) -> Value {
        self.stored().map(|it| it.attributes).unwrap_or_default()
    }

    /// The attributes that are not compared.
    pub(super) fn ignored(&self) -> Vec<String> {
        let is_read_only = |name: &&String| {
            self.subject
                .attribute(name)
                .is_some_and(|it| it.is_read_only)
        };
        let volatile = self.settings.skipped.iter().filter(is_read_only);
        volatile.chain(&self.unsettled).cloned().collect()
    }

    pub(super) fn begin(&mut self, name: &str, hcl: String) -> Step {
        self.report.tried.push(name.to_owned());
        Step {
            name: name.to_owned(),
            argument: None,
            hcl,
        }
    }

    pub(super) fn skip(&mut self, step: &str, reason: &str) {
        let line = format!("{step}: {reason}");
        if !self.report.skipped.contains(&line) {
            self.report.skipped.push(line);
        }
    }

    pub(super) fn fail(&mut self, step: &Step, problem: String, advice: Advice) {
        self.record(step, step.argument.clone(), problem, advice);
    }

    pub(super) fn fail_at(
        &mut self,
        step: &Step,
        difference: &Difference,
        when: &str,
        advice: Advice,
    ) {
        let problem = format!("{when}, {}", difference.text);
        self.record(step, Some(difference.argument.clone()), problem, advice);
    }

    /// One mistake often shows in many steps, and is reported for the first.
    fn record(&mut self, step: &Step, argument: Option<String>, problem: String, advice: Advice) {
        let Advice { handler, remedy } = advice;
        let is_known = |it: &Failure| it.argument == argument && it.remedy == remedy;
        if !self.report.failures.iter().any(is_known) {
            let (step, hcl) = (step.name.clone(), step.hcl.clone());
            self.report.failures.push(Failure {
                argument,
                step,
                problem,
                handler,
                remedy,
                hcl,
            });
        }
    }

    /// `None` if it fails, which has then been reported.
    pub(super) fn apply(&mut self, step: &Step, config: &Config) -> Option<Change> {
        let refresh = std::mem::replace(&mut self.refresh, Refresh::Needed).option();
        let applied = self.tf.try_apply_with(&config.example.hcl(), &[refresh]);
        if applied.succeeded() {
            return Some(applied.change(self.address()));
        }
        let failed = applied.events("apply_errored").next();
        let advice = match failed.map(|event| text(&event["hook"]["action"])) {
            Some("create") => advice::CREATE_FAILS,
            Some("update") => advice::UPDATE_FAILS,
            Some("delete") => advice::DELETE_FAILS,
            _ => advice::PLAN_FAILS,
        };
        self.fail(
            step,
            format!("the apply fails: {}", errors(&applied)),
            advice,
        );
        None
    }

    /// Refreshes and plans. `None` if that fails or loses the object, which has then been reported.
    pub(super) fn drift(&mut self, step: &Step, config: &Config) -> Option<Drift> {
        let address = self.address();
        let stored = self.state();
        let plan = self.tf.try_plan(&config.example.hcl());
        if !plan.succeeded() {
            self.fail(
                step,
                format!("the next plan fails: {}", errors(&plan)),
                advice::PLAN_FAILS,
            );
            return None;
        }
        self.is_settled = plan.change(address) == Change::None;
        self.refresh = Refresh::after(&plan, &self.subject, &Snapshot::of(&self.tf.path(STATE)));
        let has_drifted = plan
            .events("resource_drift")
            .any(|it| it["change"]["resource"]["addr"] == address);
        if self.is_settled && !has_drifted {
            return Some(Drift {
                differences: Vec::new(),
                refreshed: stored,
            });
        }
        let change = planned_change(&plan, address);
        let refreshed = change["before"].clone();
        if refreshed.is_null() {
            self.fail(
                step,
                "the next refresh finds that the object is gone".into(),
                advice::NOT_FOUND,
            );
            return None;
        }
        let differences = self.subject.differences(
            Comparison::RefreshedToStored,
            &refreshed,
            &stored,
            &self.ignored(),
        );
        if !self.is_settled && differences.is_empty() && self.unsettled.is_empty() {
            self.report_endless_plan(step, &change, plan.change(address));
        }
        Some(Drift {
            differences,
            refreshed,
        })
    }

    fn report_endless_plan(&mut self, step: &Step, change: &Value, kind: Change) {
        let planned = self.subject.differences(
            Comparison::PriorToPlanned,
            &change["before"],
            &change["after"],
            &[],
        );
        let unknowns = change["after_unknown"].as_object().into_iter().flatten();
        let unknowns = unknowns
            .filter(|(_, it)| **it == true)
            .map(|(name, _)| format!("`{name}` is known after apply"));
        let lines = Vec::from_iter(
            planned
                .iter()
                .map(|it| format!("{} as planned", it.text))
                .chain(unknowns),
        );
        let problem = format!(
            "nothing has drifted, but the next plan is {kind:?}: {}",
            lines.join("; ")
        );
        self.record(
            step,
            planned.first().map(|it| it.argument.clone()),
            problem,
            advice::NEVER_SETTLES,
        );
    }

    /// Applies the present configuration again after a failure, so that later steps are judged alone.
    pub(super) fn recover(&mut self, step: &Step) {
        let config = self.config.clone();
        self.refresh = Refresh::Needed;
        // The failure may be one of `read`, for the value that is stored.
        self.tf.configure(&config.example.hcl()).run(&[
            "apply",
            "-json",
            "-auto-approve",
            "-refresh=false",
        ]);
        let reported = self.report.failures.len();
        let drift = self
            .apply(step, &config)
            .and_then(|_| self.drift(step, &config));
        self.report.failures.truncate(reported);
        match drift {
            Some(drift) => self
                .unsettled
                .extend(drift.differences.into_iter().map(|it| it.argument)),
            None => self.is_stuck = true,
        }
    }

    /// Whether there is an object to go on with.
    pub(super) fn create(&mut self) -> bool {
        let config = self.config.clone();
        let step = self.begin(
            "create",
            format!("# Apply this, and plan:\n{}", config.example.hcl()),
        );
        let applied = self.apply(&step, &config);
        self.read_example();
        if applied.is_none() || !self.check_created(&step) {
            self.skip("everything else", "the example could not be created");
            return false;
        }
        true
    }

    /// Learns the example's arguments, once it has been applied.
    pub(super) fn read_example(&mut self) {
        let example = &self.config.example;
        self.original = self.subject.ask(tfsdk_model::questions::ReadExample {
            written: example.written.clone(),
            references: example.references.clone(),
            state: self.state(),
        });
        self.config.arguments = self.original.clone();
    }

    /// Checks an object that has just been created. Returns whether it is still there.
    pub(super) fn check_created(&mut self, step: &Step) -> bool {
        let Some(drift) = self.drift(step, &self.config.clone()) else {
            return false;
        };
        for difference in &drift.differences {
            let advice = match difference {
                it if it.is_read_only => advice::STALE_COMPUTED,
                it if it.is_reordered => advice::REORDERED,
                it if it.is_missing => advice::NOT_CREATED,
                it if it.should_be_unset => advice::FILLED_IN,
                _ => advice::REWRITTEN,
            };
            self.fail_at(step, difference, "after a refresh", advice);
        }
        if !drift.differences.is_empty() {
            self.recover(step);
        }
        true
    }

    /// Destroys everything, in whatever way works.
    pub(super) fn clean_up(mut self) -> Report {
        let hcl = self.config.example.hcl();
        let step = self.begin("destroy", format!("# Apply this, and destroy it:\n{hcl}"));
        let mut destroyed = self.tf.configure(&hcl).try_destroy();
        let without_refresh = ["destroy", "-json", "-auto-approve", "-refresh=false"];
        if !destroyed.succeeded() {
            destroyed = self.tf.run(&without_refresh);
        }
        if !destroyed.succeeded() && self.adopt_state_after_delete() {
            destroyed = self.tf.run(&without_refresh);
        }
        if !destroyed.succeeded() && self.stored().is_some() {
            self.fail(
                &step,
                format!("the destroy fails: {}", errors(&destroyed)),
                advice::DELETE_FAILS,
            );
        }
        self.tf.runner.env.truncate(self.variables_before);
        self.report
    }
}

/// The `before`, `after` and `after_unknown` of a resource.
pub(super) fn planned_change(plan: &Outcome, address: &str) -> Value {
    let mut changes = elements(&plan.shown()["resource_changes"]).iter();
    changes
        .find(|it| it["address"] == address)
        .map(|it| it["change"].clone())
        .unwrap_or_default()
}

pub(super) fn errors(outcome: &Outcome) -> String {
    let errors = Vec::from_iter(outcome.errors().into_iter().map(|it| it.text));
    if errors.is_empty() {
        outcome.to_string()
    } else {
        errors.join("\n")
    }
}
