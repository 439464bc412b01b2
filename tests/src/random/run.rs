//! Runs many cases side by side in one workspace, one step of each to a run of the CLI.

use super::api::Record;
use super::case::{Case, Event, Step};
use super::hcl;
use super::oracle::{self, WriteOnly};
use super::schema::{self, Field, Kind, Leaf};
use crate::host::{Host, state};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::path::PathBuf;
use tfsdk_test::{Change, Outcome, Workspace};

/// What the fixture's planted failures say.
const PLANTED: &str = "the API failed";
const STATE: &str = "terraform.tfstate";

#[derive(Clone, Debug)]
pub struct Fault {
    pub step: usize,
    /// Shrinking keeps to faults of one kind.
    pub kind: String,
    pub detail: String,
}

/// How many steps passed, by what they planned and what happened in them.
pub type Tally = BTreeMap<&'static str, usize>;

pub struct Trial {
    pub host: Host,
    pub fixture: PathBuf,
}

impl Trial {
    /// The first fault of each case.
    pub fn run(&self, cases: &[Case], tally: &mut Tally) -> Vec<Option<Fault>> {
        let instances = cases
            .iter()
            .enumerate()
            .map(|(index, case)| Instance::new(index, case));
        let mut batch = Batch {
            tf: self.host.workspace(&self.fixture, "tests/fx"),
            instances: instances.collect(),
            step: 0,
        };
        let schemas: BTreeMap<_, _> = batch
            .instances
            .iter()
            .map(|it| (&it.type_name, &it.case.schema))
            .collect();
        batch
            .tf
            .write(schema::FILE, serde_json::to_vec(&schemas).unwrap());
        batch.tf.env("FX_RELEASE", "random");
        // Other tests cover it, and here it would be a good part of the time.
        batch.tf.env("TF_DISABLE_PLUGIN_TLS", "1");
        while batch.active().next().is_some() {
            batch.take_step(tally);
            batch.step += 1;
        }
        batch
            .instances
            .into_iter()
            .map(|instance| instance.fault)
            .collect()
    }
}

struct Instance<'c> {
    case: &'c Case,
    type_name: String,
    /// What the API had as the step began, drift included.
    before: Record,
    is_imported: bool,
    is_tainted: bool,
    /// What the last step asked for, if it succeeded.
    applied: Option<Json>,
    fault: Option<Fault>,
}

struct Batch<'c> {
    tf: Workspace,
    instances: Vec<Instance<'c>>,
    step: usize,
}

impl<'c> Batch<'c> {
    fn active(&mut self) -> impl Iterator<Item = &mut Instance<'c>> {
        let step = self.step;
        self.instances
            .iter_mut()
            .filter(move |it| it.fault.is_none() && step < it.case.steps.len())
    }

    fn take_step(&mut self, tally: &mut Tally) {
        let (step, folder) = (self.step, self.tf.path(""));
        for instance in self.active() {
            instance.prepare(
                &instance.case.steps[step],
                Record::load(&folder, &instance.type_name),
            );
            instance.before.save(&folder, &instance.type_name);
        }
        self.forget(|instance| instance.is_imported);
        let applied = self.run_until_planned(&["apply", "-json", "-auto-approve", "-backup=-"]);
        let stored = state(&self.tf);
        for instance in self.active() {
            let after = Record::load(&folder, &instance.type_name);
            let verdict = instance.judge_apply(step, &applied, &after, &stored);
            instance.note(step, verdict);
        }
        let planned = self.run_until_planned(&["plan", "-json"]);
        for instance in self.active() {
            let verdict = instance.judge_next_plan(&planned);
            instance.note(step, verdict);
            for name in instance.tallied_as(step, &applied) {
                *tally.entry(name).or_default() += 1;
            }
        }
    }

    /// An error in one plan stops them all, so the cases at fault are taken out until the rest run.
    fn run_until_planned(&mut self, arguments: &[&str]) -> Outcome {
        let step = self.step;
        loop {
            self.forget(|it| it.fault.is_some() || step >= it.case.steps.len());
            let resources: String = self.active().map(|instance| instance.hcl(step)).collect();
            let outcome = self
                .tf
                .configure(&(hcl::clock(step) + &resources))
                .run(arguments);
            let mut found_any = false;
            for instance in self.active() {
                let error = instance
                    .errors(&outcome)
                    .into_iter()
                    .find(|error| !error.contains(PLANTED));
                found_any |= error.is_some();
                instance.note(
                    step,
                    error.map_or(Ok(()), |error| Err(Verdict::from_error(&error))),
                );
            }
            let has_applied = outcome.events("apply_start").next().is_some();
            if outcome.succeeded() || has_applied {
                return outcome;
            }
            assert!(found_any, "an error belongs to no case:\n{outcome}");
        }
    }

    fn forget(&mut self, is_forgotten: impl Fn(&Instance<'_>) -> bool) {
        let names: Vec<_> = self
            .instances
            .iter()
            .filter(|it| is_forgotten(it))
            .map(|it| &it.type_name)
            .collect();
        if names.is_empty() || !self.tf.path(STATE).exists() {
            return;
        }
        let mut stored = state(&self.tf);
        let resources = stored["resources"].as_array_mut().unwrap();
        resources.retain(|resource| names.iter().all(|name| resource["type"] != ***name));
        self.tf.write(STATE, stored.to_string());
    }
}

struct Verdict {
    kind: String,
    detail: String,
}

impl Verdict {
    fn from_error(error: &str) -> Self {
        Self {
            kind: error.split(':').next().unwrap().to_owned(),
            detail: error.to_owned(),
        }
    }
}

fn demand(holds: bool, kind: &str, detail: impl FnOnce() -> String) -> Result<(), Verdict> {
    if holds {
        Ok(())
    } else {
        Err(Verdict {
            kind: kind.to_owned(),
            detail: detail(),
        })
    }
}

impl<'c> Instance<'c> {
    fn new(index: usize, case: &'c Case) -> Self {
        Self {
            case,
            type_name: format!("fx_r{index}"),
            before: Record::default(),
            is_imported: false,
            is_tainted: false,
            applied: None,
            fault: None,
        }
    }

    fn address(&self) -> String {
        format!("{}.it", self.type_name)
    }

    fn prepare(&mut self, step: &Step, mut record: Record) {
        let exists = !record.object.is_null();
        self.is_imported = exists && step.event == Event::Import;
        self.is_tainted &= !self.is_imported;
        record.failure = None;
        match &step.event {
            Event::Failure(failure) => record.failure = Some(*failure),
            Event::Drift { field, value } if exists => {
                if let Some(field) = self
                    .case
                    .schema
                    .fields()
                    .iter()
                    .find(|it| it.name == *field)
                {
                    record.object[&field.name] =
                        record.accept_field(field, &value.request_for(field));
                    self.applied = None;
                }
            }
            _ => {}
        }
        self.before = record;
    }

    fn hcl(&self, step: usize) -> String {
        let body = hcl::body(self.case.schema.fields(), &self.case.steps[step].config);
        let mut text = format!("resource {:?} \"it\" {{\n{body}\n}}\n", self.type_name);
        if self.is_imported {
            text += &format!("import {{\nto = {}\nid = \"it\"\n}}\n", self.address());
        }
        text
    }

    fn errors(&self, outcome: &Outcome) -> Vec<String> {
        let names = [self.address(), format!("\\\"{}\\\"", self.type_name)];
        let diagnostics = outcome
            .events("diagnostic")
            .map(|event| &event["diagnostic"]);
        diagnostics
            .filter(|it| it["severity"] == "error")
            .filter(|it| names.iter().any(|name| it.to_string().contains(name)))
            .map(|it| {
                format!(
                    "{}: {}",
                    it["summary"].as_str().unwrap(),
                    it["detail"].as_str().unwrap()
                )
            })
            .collect()
    }

    fn note(&mut self, step: usize, verdict: Result<(), Verdict>) {
        if let Err(Verdict { kind, detail }) = verdict {
            self.fault = Some(Fault { step, kind, detail });
        }
    }

    fn judge_apply(
        &mut self,
        step: usize,
        outcome: &Outcome,
        after: &Record,
        stored: &Json,
    ) -> Result<(), Verdict> {
        let schema = &self.case.schema;
        let request = self.case.steps[step].config.request(schema);
        let change = outcome.change(&self.address());
        self.judge_change(step, change, &request)?;

        let mut resources = stored["resources"].as_array().unwrap().iter();
        let stored = resources
            .find(|it| it["type"] == self.type_name)
            .map_or(&Json::Null, |it| &it["instances"][0]);
        self.is_tainted = stored["status"] == "tainted";
        let (before, held) = (&self.before.object, &after.object);
        let recorded =
            Record::default().accept(schema, &without_types(schema, &stored["attributes"]));
        let is_recorded = oracle::holds(schema, &recorded, held, WriteOnly::Ignored);
        demand(is_recorded, "State is not what the API holds", || {
            format!("{recorded}\n{held}")
        })?;

        self.applied = None;
        if !self.errors(outcome).is_empty() {
            return Ok(());
        }
        let write_only = if after.writes > self.before.writes {
            WriteOnly::Compared
        } else {
            WriteOnly::Ignored
        };
        let is_held = oracle::holds(schema, &request, held, write_only);
        demand(is_held, "The API does not hold what was configured", || {
            format!("{request}\n{held}")
        })?;
        let ids_stay = change == Change::Replace || oracle::ids_stay(schema, before, held);
        demand(ids_stay, "An id has moved or changed", || {
            format!("{before}\n{held}")
        })?;
        self.applied = Some(request);
        Ok(())
    }

    fn judge_change(&self, step: usize, change: Change, request: &Json) -> Result<(), Verdict> {
        let schema = &self.case.schema;
        let config = &self.case.steps[step].config;
        let is_only_respelt = self.applied.as_ref() == Some(request)
            && !self.is_imported
            && !config.has_unknown(schema);
        let allowed: &[Change] = if self.before.object.is_null() {
            &[Change::Create]
        } else if self.is_tainted || oracle::replaces(schema, config, &self.before.object) {
            &[Change::Replace]
        } else if is_only_respelt {
            &[Change::None]
        } else {
            &[Change::None, Change::Update]
        };
        demand(
            allowed.contains(&change),
            &format!("{change:?}, not one of {allowed:?}"),
            || self.before.object.to_string(),
        )
    }

    fn judge_next_plan(&self, outcome: &Outcome) -> Result<(), Verdict> {
        let change = outcome.change(&self.address());
        demand(
            self.applied.is_none() || change == Change::None,
            "The next plan is not empty",
            || format!("{change:?}"),
        )
    }

    fn tallied_as(&self, step: usize, applied: &Outcome) -> Vec<&'static str> {
        let Step { config, event } = &self.case.steps[step];
        let change = applied.change(&self.address());
        let labels = [
            (true, "steps"),
            (change == Change::None, "no change"),
            (change == Change::Update, "updates"),
            (change == Change::Replace, "replacements"),
            (config.has_unknown(&self.case.schema), "with unknowns"),
            (matches!(event, Event::Drift { .. }), "after drift"),
            (self.is_imported, "imports"),
            (self.applied.is_none(), "failed on purpose"),
        ];
        labels
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, label)| label)
            .collect()
    }
}

/// Stored state, without the types that it gives beside dynamic values.
fn without_types(kind: &Kind, stored: &Json) -> Json {
    match (kind, stored) {
        (Kind::Leaf(Leaf::Dynamic), _) => stored["value"].clone(),
        (Kind::Object(fields), Json::Object(_)) => {
            let plain = |field: &Field| without_types(&field.kind, &stored[&field.name]);
            fields
                .iter()
                .map(|field| (&field.name, plain(field)))
                .collect()
        }
        _ => stored.clone(),
    }
}
