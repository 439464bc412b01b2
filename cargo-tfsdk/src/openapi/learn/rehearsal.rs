//! The object as a whole, in the order in which `exercise` will try it: all edits added up, an import,
//! and its list.

use super::arguments::Tried;
use super::facts::Claim;
use super::scene::has_reference;
use super::study::Study;
use super::subject::Outcome;
use anyhow::Result;
use serde_json::Value as Json;
use tfsdk_model::names::is_within;
use tfsdk_model::{Quantity, Rule, Type};

const MOST_REHEARSALS: usize = 60;
/// A mend may take away as many steps as one argument has.
const STEPS_BACK: usize = 4;

/// One edit of a rehearsal that has not held.
struct Mishap {
    /// Among the steps.
    index: usize,
    name: String,
    before: Json,
    after: Json,
    outcome: Outcome,
}

/// An argument that is set already is only changed, and a flag ends up on.
fn as_exercise_tries<'v>(values: &'v [Json], present: &Json) -> Vec<&'v Json> {
    let mut tried = Vec::from_iter(values.iter().filter(|it| *it != present));
    tried.truncate(if present.is_null() { 2 } else { 1 });
    let on = values.iter().find(|it| **it == true);
    tried.extend(on.filter(|_| tried.last().is_some_and(|it| **it == false)));
    tried
}

impl Study<'_> {
    /// Returns the configuration that has all that can be set at once; `None` if it never holds.
    pub(super) fn rehearse(&mut self, passed: &mut Vec<Tried>) -> Result<Option<Json>> {
        // After a mishap it goes on from there, and starts again only once it has reached the end.
        let mut start = 0;
        for _ in 0..MOST_REHEARSALS {
            match self.edit_all(passed, start)? {
                Ok(full) if start == 0 => return Ok(Some(full)),
                Ok(_) => start = 0,
                Err(mishap) if start > 0 && mishap.index <= start => start = 0,
                Err(mishap) if mishap.name.is_empty() => {
                    self.ask(
                        &format!("its example does not hold: {}", mishap.outcome.describe()),
                        &Claim::of("NAME", "example", "…"),
                    );
                    break;
                }
                Err(mishap) => {
                    start = mishap.index.saturating_sub(STEPS_BACK);
                    self.mend_mishap(mishap, passed)?
                }
            }
        }
        Ok(None)
    }

    /// Each configuration in turn, by the argument that it edits; and the one that has most.
    fn steps(&self, passed: &[Tried]) -> (Vec<(String, Json)>, Json) {
        let base = self.finding.base.clone();
        let mut steps = vec![(String::new(), base.clone())];
        for Tried { name, values } in passed {
            let present = self.value_in(&steps[steps.len() - 1].1, name).clone();
            for value in as_exercise_tries(values, &present) {
                steps.push((
                    name.clone(),
                    self.with_partners(&steps[steps.len() - 1].1, name, value, passed),
                ));
            }
        }
        let full = steps[steps.len() - 1].1.clone();
        for Tried { name, .. } in passed
            .iter()
            .rev()
            .filter(|it| self.is_removed_by_test(&it.name))
        {
            steps.push((
                name.clone(),
                self.without_dependents(&steps[steps.len() - 1].1, name),
            ));
        }
        steps.dedup_by(|later, earlier| later.1 == earlier.1);
        (steps, full)
    }

    fn is_removed_by_test(&self, name: &str) -> bool {
        let is_needed =
            self.field(name).is_required() || self.finding.alternatives.contains_key(name);
        !is_needed && !self.is_variant(name)
    }

    /// The others of its `exactly_one_of`.
    fn rivals(&self, name: &str) -> impl Iterator<Item = &String> {
        let groups = self.resource.object.rules.iter().filter_map(|it| match it {
            Rule::OneOf(Quantity::Exactly, names) => Some(names),
            _ => None,
        });
        let own = groups.filter(move |it| it.iter().any(|it| it == name));
        own.flatten().filter(move |it| *it != name)
    }

    fn edit_all(&mut self, passed: &[Tried], start: usize) -> Result<Result<Json, Mishap>> {
        let (steps, full) = self.steps(passed);
        self.discard()?;
        for (index, (name, after)) in steps.iter().enumerate().skip(start) {
            let is_second_value = passed
                .iter()
                .any(|it| it.name == *name && it.values.get(1) == Some(self.value_in(after, name)));
            let outcome = match self.apply(after)? {
                Outcome::Held if is_second_value && !self.subject.has_changed => {
                    Outcome::Broken("the API has that value by itself".into())
                }
                outcome => outcome,
            };
            if !matches!(outcome, Outcome::Held) {
                let before = steps[index.saturating_sub(1)].1.clone();
                return Ok(Err(Mishap {
                    index,
                    name: name.clone(),
                    before,
                    after: after.clone(),
                    outcome,
                }));
            }
        }
        Ok(match self.create(&full)? {
            Outcome::Held => Ok(full),
            outcome => Err(Mishap {
                index: steps.len() + STEPS_BACK,
                name: self.culprit(&outcome, passed),
                before: full.clone(),
                after: full,
                outcome,
            }),
        })
    }

    /// With what the argument requires, and without what it conflicts with.
    fn with_partners(&self, config: &Json, name: &str, value: &Json, passed: &[Tried]) -> Json {
        let (mut config, outer) = (
            self.with(config, name, value),
            name.rsplit_once('.').map_or("", |it| it.0),
        );
        let siblings = passed
            .iter()
            .filter(|it| it.name.rsplit_once('.').map_or("", |it| it.0) == outer);
        for other in siblings {
            let (own, theirs) = (self.field(name), self.field(&other.name));
            if own.tf.requires.contains(&theirs.name)
                && self.value_in(&config, &other.name).is_null()
            {
                config = self.with(&config, &other.name, &other.values[0]);
            } else if own.tf.conflicts_with.contains(&theirs.name)
                || theirs.tf.conflicts_with.contains(&own.name)
                || self.rivals(name).any(|it| *it == other.name)
            {
                config = self.with(&config, &other.name, &Json::Null);
            }
        }
        config
    }

    /// A rival takes its place, as the example has that.
    fn without_dependents(&self, config: &Json, name: &str) -> Json {
        let config = &self.rivals(name).fold(config.clone(), |it, rival| {
            self.with(&it, rival, &self.finding.base[rival])
        });
        let all = self.resource.object.all_fields().into_iter();
        let dependents = all.filter(|(_, it)| it.tf.requires.iter().any(|it| it == name));
        dependents.fold(
            self.with(config, name, &Json::Null),
            |it, (dependent, _)| self.with(&it, &dependent, &Json::Null),
        )
    }

    /// Of a create that has all arguments.
    fn culprit(&self, outcome: &Outcome, passed: &[Tried]) -> String {
        let named = match outcome {
            Outcome::Refused(refusal) => self.named_by(refusal),
            Outcome::Drifted(names) => names.clone(),
            _ => Vec::new(),
        };
        let mut suspects = passed
            .iter()
            .rev()
            .filter(|it| self.value_in(&self.finding.base, &it.name).is_null());
        let first = suspects
            .clone()
            .find(|it| named.contains(&it.name))
            .or(passed
                .iter()
                .rfind(|it| named.contains(&it.name) && it.values.len() > 1))
            .or(suspects.next());
        first.map(|it| it.name.clone()).unwrap_or_default()
    }

    /// Each call finds a fact or leaves one argument untested, so that the next rehearsal gets further.
    fn mend_mishap(
        &mut self,
        Mishap {
            name,
            before,
            after,
            outcome,
            ..
        }: Mishap,
        passed: &mut Vec<Tried>,
    ) -> Result<()> {
        let (facts, said) = (self.finding.facts.clone(), outcome.describe());
        let outcome = self.mend_sequence(outcome, &[&before, &after])?;
        if self.finding.facts != facts {
            return Ok(());
        }
        if let Outcome::Refused(refusal) = &outcome
            && self.try_agreeing(refusal, &before, &after)?
        {
            return Ok(());
        }
        let involved = match &outcome {
            Outcome::Refused(refusal) => self.named_by(refusal),
            Outcome::Drifted(names) => names.clone(),
            _ => Vec::new(),
        };
        let is_partner = |it: &&String| {
            **it != name
                && !it.contains('.')
                && !name.contains('.')
                && self.finding.base[it].is_null()
                && !after[it].is_null()
        };
        let is_partner =
            |it: &&String| is_partner(it) && passed.iter().any(|tried| tried.name == **it);
        let partners = Vec::from_iter(involved.iter().filter(is_partner));
        let is_setting =
            self.finding.base[&name].is_null() && !self.value_in(&after, &name).is_null();
        let is_refused = matches!(outcome, Outcome::Refused(_));
        if let Some(other) = partners
            .first()
            .filter(|_| is_refused && !involved.contains(&name))
        {
            // That one is in the way of any edit.
            passed.retain(|it| !is_within(&it.name, other));
            self.leave_untested(other, &format!("while it is set, {said}"));
            return Ok(());
        }
        let excludes = |other: &&String| {
            let says_so = super::refusal::speaks_of_excluding(&said);
            is_setting
                && is_refused
                && (says_so || !has_reference(&after[&name]) || !has_reference(&after[other]))
        };
        for other in Vec::from_iter(partners.into_iter().filter(excludes)) {
            let (apart, mut conflicts) = (
                self.with(&after, other, &Json::Null),
                self.field(&name).tf.conflicts_with,
            );
            conflicts.push(other.clone());
            let evidence = format!("beside that, {said}");
            if self.try_claims(
                &[Claim::of(&name, "conflicts_with", conflicts)],
                &evidence,
                |it| it.holds(&[&before, &apart]),
            )? {
                return Ok(());
            }
        }
        // Its second value may switch off what the others need.
        if let Some(tried) = passed.iter_mut().find(|it| {
            it.name == name && it.values.len() > 1 && it.values[1] == *self.value_in(&after, &name)
        }) {
            tried.values.truncate(1);
            return Ok(());
        }
        passed.retain(|it| !is_within(&it.name, &name));
        self.leave_untested(&name, &format!("beside the other arguments, {said}"));
        Ok(())
    }

    /// The API may count a number down by itself, which a test is slow enough to see.
    pub(super) fn drop_fleeting(&mut self, passed: &mut Vec<Tried>) {
        let is_number =
            |it: &&Tried| self.field(&it.name).ty.is_number() && it.values[0].is_number();
        if passed.iter().filter(is_number).count() < 2 {
            return;
        }
        self.lab.sandbox.pause();
        if let Outcome::Drifted(names) = self.subject.settle(&self.sent) {
            for Tried { name, .. } in
                Vec::from_iter(passed.extract_if(.., |it| names.contains(&it.name)))
            {
                self.leave_untested(&name, "it changes by itself");
            }
        }
    }

    pub(super) fn note_values(&mut self, passed: &[Tried]) {
        for Tried { name, values } in passed {
            self.finding.tested.insert(name.clone());
            if self.field(name).ty != Type::Bool || values.len() < 2 {
                // The example's own is made unique, so a test would take it for another.
                let is_new = |it: &&Json| *it != self.value_in(&self.finding.base, name);
                let others = Vec::from_iter(
                    values
                        .iter()
                        .filter(is_new)
                        .map(|it| self.in_mapping(name, it)),
                );
                let claim = if others.is_empty() {
                    Claim::of(name, "untested", true)
                } else {
                    Claim::of(name, "values", others)
                };
                self.note(claim, "");
            }
        }
    }

    /// Whether an import gives what an apply has stored, but for what no reply has.
    pub(super) fn try_import(&mut self, config: &Json) -> Result<bool> {
        for _ in 0..MOST_REHEARSALS {
            self.create(config)?;
            let id = self.subject.keys().unwrap_or_default().join("/");
            let imported = match self.subject.imported(if id.is_empty() {
                super::singletons::ANY_ID
            } else {
                &id
            }) {
                Ok(imported) if !imported.is_null() => imported.attributes(),
                other => {
                    let problem = other.err().unwrap_or("it finds nothing".into());
                    self.ask(
                        &format!("an import fails: {problem}"),
                        &Claim::of_resource("import", "crate::custom::import"),
                    );
                    return Ok(false);
                }
            };
            let mut lacking = self.subject.differences(&self.subject.state(), &imported);
            lacking.retain(|it| !self.field(it).tf.unreadable && !self.is_volatile(it));
            let is_mendable = |it: &&String| {
                self.subject.is_argument(it) && !self.resource.rest.use_of(it).is_key()
            };
            let hypotheses = Vec::from_iter(
                lacking
                    .iter()
                    .filter(is_mendable)
                    .flat_map(|it| self.found_elsewhere(it)),
            );
            let mut is_mended = false;
            for it in hypotheses.iter().take(1) {
                is_mended = self.try_claims(&it.claims, &it.evidence, |it| it.holds(&[config]))?;
            }
            if !is_mended {
                for name in lacking {
                    self.note(
                        Claim::of(&name, "unimportable", true),
                        "an import gives another value than a create has stored",
                    );
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// One listing serves a refresh of many objects, if it shows all that a GET does.
    pub(super) fn try_list(&mut self, config: &Json) -> Result<()> {
        if self.resource.rest.read.from_list || !matches!(self.create(config)?, Outcome::Held) {
            return Ok(());
        }
        if self
            .lab
            .items(&self.resource.rest, &self.subject.state())
            .is_some_and(|it| it.contains(&self.subject.shown()))
        {
            self.try_claims(
                &[Claim::of_resource("batch", true)],
                "its list shows all that a GET does",
                |it| it.holds(&[config]),
            )?;
        }
        Ok(())
    }
}
