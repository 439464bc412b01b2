//! Trying each argument: set it, read it, change it, spell it otherwise, and clear it.

use super::facts::Claim;
use super::json;
use super::reading::Hypothesis;
use super::refusal::complaint;
use super::relations::holds_id;
use super::scene::referent;
use super::study::Study;
use super::subject::Outcome;
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::{Presence, Type};

const MOST_VALUES: usize = 16;
/// An argument is given up after so many values that had no effect, or were refused alike.
const MOST_IGNORED: usize = 5;

/// What one argument has been found to take.
#[derive(Clone)]
pub(super) struct Tried {
    pub(super) name: String,
    pub(super) values: Vec<Json>,
}

impl Study<'_> {
    /// Returns those that have passed, in the struct's order.
    pub(super) fn try_arguments(&mut self) -> Result<Vec<Tried>> {
        let (mut passed, mut failed) = (Vec::<Tried>::new(), Vec::new());
        for name in self.untouchable.clone() {
            self.leave_untested(
                &name,
                "no GET shows its value, which so could not be put back",
            );
        }
        self.create(&self.finding.base.clone())?;
        self.usual = self.subject.state();
        for name in self.arguments() {
            let Some(around) = self.around(&name, &passed) else {
                continue;
            };
            if name.contains('.') && self.names_one_object(&name, self.value_in(&around, &name)) {
                self.note(Claim::of(&name, "untested", true), "it names an object");
                continue;
            }
            if let Some(values) = self.try_defined_keys(&name)? {
                passed.push(Tried { name, values });
                continue;
            }
            match self.try_argument(&name, &around)? {
                Ok(values) => passed.push(Tried { name, values }),
                Err(outcome) => failed.push((name, outcome)),
            }
        }
        passed.extend(self.try_in_pairs(&Vec::from_iter(failed.iter().map(|it| &*it.0)))?);
        failed.retain(|(name, _)| passed.iter().all(|it| it.name != *name));
        let mut left = Vec::new();
        for (name, outcome) in failed {
            let mut values = self.try_as_shared(&name, &passed)?;
            if values.is_none() {
                values = self.try_instead(&name)?;
            }
            if values.is_none() {
                values = self.try_beside_others(&name, &passed)?;
            }
            match values {
                Some(values) => passed.push(Tried { name, values }),
                None => left.push((name, outcome)),
            }
        }
        for (name, outcome) in left {
            self.try_within_outer(&name, &mut passed)?;
            self.leave_untested(&name, &outcome);
        }
        let order = self.arguments();
        passed.sort_by_key(|tried| order.iter().position(|it| *it == tried.name));
        Ok(passed)
    }

    fn arguments(&self) -> Vec<String> {
        let is_open = |name: &str| {
            !self.resource.rest.use_of(name).is_parent()
                && !self.lab.is_left_by_author(&self.resource.name, name)
        };
        let mut all = json::arguments(&self.resource.object);
        all.retain(|it| !self.field(it).write_only && is_open(it));
        all
    }

    /// The least configuration in which the argument has a place; `None` if what holds it has not passed.
    pub(super) fn around(&self, name: &str, passed: &[Tried]) -> Option<Json> {
        let Some((outer, _)) = name.rsplit_once('.') else {
            return Some(self.finding.base.clone());
        };
        let config = self.around(outer, passed)?;
        let value = passed.iter().find(|it| it.name == outer)?.values.first()?;
        let is_set = !self.value_in(&config, outer).is_null();
        Some(if is_set {
            config
        } else {
            self.with(&config, outer, value)
        })
    }

    /// Whether the value is bound to one object, so that any other could only hold by chance.
    fn names_one_object(&self, name: &str, value: &Json) -> bool {
        let (field, texts) = (self.field(name), json::texts(value));
        let is_reference = !texts.is_empty() && texts.iter().all(|it| referent(it).is_some());
        let is_part = name.contains('.') || field.ty.nested().is_some();
        (is_reference && (holds_id(&field) || is_part)) || self.paired_id(name, value).is_some()
    }

    /// It goes only when another takes its place.
    pub(super) fn is_variant(&self, name: &str) -> bool {
        let outer = name
            .rsplit_once('.')
            .and_then(|it| self.resource.object.field(it.0));
        outer
            .and_then(|it| it.ty.nested())
            .is_some_and(|it| it.is_choice)
    }

    pub(super) fn leave_untested(&mut self, name: &str, outcome: &str) {
        self.finding.tested.retain(|it| {
            !tfsdk_model::names::is_within(it, name) || !self.finding.base[it].is_null()
        });
        self.finding.facts.remove(name, "values");
        self.note(Claim::of(name, "untested", true), outcome);
        self.ask(
            &format!("`{name}` is not tested: {outcome}"),
            &Claim::of(name, "values", json!(["…"])),
        );
    }

    /// One that has no edit of its own is still set and read back, if a value of what holds it has it.
    pub(super) fn count_inner_arguments(&mut self, passed: &[Tried]) {
        for name in json::arguments(&self.resource.object) {
            if passed.iter().any(|it| self.is_set_by(it, &name)) {
                let problem = format!("`{name}` is not tested");
                self.finding
                    .questions
                    .retain(|it| !it.problem.starts_with(&problem));
                self.finding.tested.insert(name);
            }
        }
    }

    pub(super) fn is_set_by(&self, outer: &Tried, name: &str) -> bool {
        let Some(inner) = name.strip_prefix(&format!("{}.", outer.name)) else {
            return false;
        };
        let holder = tfsdk_model::Object {
            fields: vec![self.field(&outer.name)],
            ..Default::default()
        };
        let own = &holder.fields[0].name;
        let default = self.field(name).tf.default.unwrap_or_default();
        outer.values.iter().any(|it| {
            let config = json!({own: it});
            let value = json::argument(&holder, &config, &format!("{own}.{inner}"));
            !value.is_null() && *value != default
        })
    }

    /// Up to two values that hold, or else what went wrong.
    pub(super) fn try_argument(
        &mut self,
        name: &str,
        around: &Json,
    ) -> Result<Result<Vec<Json>, String>> {
        let present = self.value_in(around, name).clone();
        let (mut good, mut tried, mut refusals) = (Vec::new(), vec![present.clone()], Vec::new());
        let (mut problem, mut ignored, mut config) = (None, 0, around.clone());
        let mut gists = Vec::new();
        good.extend(Some(present.clone()).filter(|it| !it.is_null()));
        while good.len() < 2 && tried.len() <= MOST_VALUES && ignored < MOST_IGNORED {
            if good.iter().any(|it| self.names_one_object(name, it)) {
                break;
            }
            let is_new = |it: &Json| {
                !tried.contains(it)
                    && (!good.is_empty() || Some(it) != self.field(name).tf.default.as_ref())
            };
            let Some(value) = self.candidates(name, &refusals).into_iter().find(is_new) else {
                break;
            };
            tried.push(value.clone());
            let edited = self.with(around, name, &value);
            match self.try_edit(name, &config, &edited, tried.len() == 2)? {
                Outcome::Held if !good.is_empty() && !self.subject.has_changed => {}
                Outcome::Held => {
                    good.push(value);
                    config = edited;
                }
                outcome => {
                    ignored += usize::from(!matches!(outcome, Outcome::Refused(_)));
                    if let Outcome::Refused(refusal) = &outcome {
                        ignored += usize::from(
                            gists.contains(&refusal.gist())
                                && self.field(name).ty.innermost() != &Type::String,
                        );
                        gists.push(refusal.gist());
                        refusals.push(complaint(&refusal.body));
                    }
                    problem.get_or_insert(outcome.describe());
                }
            }
        }
        // A value that the API gives by itself shows nothing, nor does a flag that stays off.
        if good
            .iter()
            .all(|it| present.is_null() && *it == self.usual[name])
            || (self.field(name).ty == Type::Bool && good.len() < 2 && problem.is_some())
        {
            return Ok(Err(problem.unwrap_or_else(|| {
                "no value is known to be safe, since it may name another object".into()
            })));
        }
        self.question_description(name, around, &config)?;
        if self.is_dropped(name, &config)? {
            return Ok(Err("a GET has null for it".into()));
        }
        self.try_spellings(name, around, &good)?;
        if present.is_null()
            && !self.is_variant(name)
            && !self.try_clearing(name, around, &self.with(around, name, &good[0]))?
        {
            return Ok(Err("nothing that was tried clears it".into()));
        }
        Ok(Ok(good))
    }

    /// It may be wrong that no reply has the field, or that no update takes it.
    pub(super) fn question_description(
        &mut self,
        name: &str,
        before: &Json,
        after: &Json,
    ) -> Result<()> {
        if self.field(name).tf.unreadable && matches!(self.reach(after)?, Outcome::Held) {
            for Hypothesis { claims, evidence } in self.found_elsewhere(name) {
                self.try_claims(&claims, &evidence, |it| it.holds(&[before, after]))?;
            }
        }
        Ok(())
    }

    /// No refresh compares what the description calls unreadable, so there it is looked for.
    pub(super) fn is_dropped(&mut self, name: &str, config: &Json) -> Result<bool> {
        let field = self.field(name);
        let is_unchecked = field.tf.unreadable
            && !field.has_secret()
            && !self.finding.facts.has(name, "unreadable")
            && !json::is_blank(self.value_in(config, name));
        Ok(is_unchecked
            && matches!(self.reach(config)?, Outcome::Held)
            && self.subject.shown().is_object()
            && self.shown_for(name) == Some(Json::Null))
    }

    pub(super) fn try_clearing(&mut self, name: &str, without: &Json, with: &Json) -> Result<bool> {
        if self.field(name).presence == Presence::OptionalComputed {
            return Ok(true);
        }
        let outcome = match self.subject.exists() && matches!(self.apply(with)?, Outcome::Held) {
            true => self.apply(without)?,
            false => self.run(&[with, without])?,
        };
        if matches!(outcome, Outcome::Held) {
            return Ok(true);
        }
        let evidence = format!(
            "when it is removed in the usual way, {}",
            outcome.describe()
        );
        let ways = ["null", "zero", "omit"].map(|it| Claim::of(name, "clear", it));
        for claim in ways
            .into_iter()
            .chain([Claim::of(name, "presence", "optional_computed")])
        {
            if self.try_claims(&[claim], &evidence, |it| it.holds(&[with, without]))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
