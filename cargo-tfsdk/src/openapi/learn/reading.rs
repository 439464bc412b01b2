//! Why an object that the API has taken is not read back as it was sent, and the facts that mend that.

use super::facts::Claim;
use super::json;
use super::spellings::{equalities, reordering};
use super::study::Study;
use super::subject::Outcome;
use super::values;
use anyhow::Result;
use serde_json::Value as Json;
use tfsdk_model::{Presence, Type};
use tfsdk_rest::Method;

const FILLED_IN: &str = "left out of a write, it has a value of the API's in the next GET";
const MOST_MENDS: usize = 40;

/// Claims that may explain a symptom, and what showed it.
pub(super) struct Hypothesis {
    pub(super) claims: Vec<Claim>,
    pub(super) evidence: String,
}

pub(super) fn hypothesis(
    claims: impl IntoIterator<Item = Claim>,
    evidence: impl Into<String>,
) -> Hypothesis {
    Hypothesis {
        claims: claims.into_iter().collect(),
        evidence: evidence.into(),
    }
}

impl Study<'_> {
    /// Mends one symptom after another, each time on a new object.
    pub(super) fn mend_reading(&mut self, outcome: Outcome, config: &Json) -> Result<Outcome> {
        self.mend_sequence(outcome, &[config])
    }

    /// `outcome` is that of the last of `configs`, applied in turn to a new object.
    pub(super) fn mend_sequence(
        &mut self,
        mut outcome: Outcome,
        configs: &[&Json],
    ) -> Result<Outcome> {
        'mending: for _ in 0..MOST_MENDS {
            let symptoms = self.symptoms(&outcome);
            for Hypothesis { claims, evidence } in self.hypotheses(&outcome)? {
                let mut next = None;
                let is_kept = self.try_claims(&claims, &evidence, |study| {
                    let found = study.run(configs)?;
                    let left = study.symptoms(&found);
                    let is_better = match found {
                        Outcome::Held | Outcome::Drifted(_)
                            if matches!(outcome, Outcome::Broken(_)) =>
                        {
                            true
                        }
                        Outcome::Broken(_) => {
                            matches!(outcome, Outcome::Broken(_)) && left != symptoms
                        }
                        Outcome::Refused(_) => false,
                        _ => left.len() < symptoms.len(),
                    };
                    next = Some(found);
                    Ok(is_better)
                })?;
                if let Some(next) = next.filter(|_| is_kept) {
                    outcome = next;
                    continue 'mending;
                }
            }
            break;
        }
        self.note_volatile(&outcome);
        Ok(self.without_volatile(outcome))
    }

    /// A computed attribute that changes by itself leads to no plan, so only tests need to know.
    fn note_volatile(&mut self, outcome: &Outcome) {
        let Outcome::Drifted(names) = outcome else {
            return;
        };
        let outermost = Vec::from_iter(names.iter().map(|it| json::outermost(it)));
        if !outermost.iter().any(|it| self.subject.is_argument(it)) {
            outermost.iter().for_each(|it| {
                self.note(
                    Claim::of(it, "untested", true),
                    "it changes between a write and the next GET",
                )
            });
        }
    }

    /// Stops at the first that does not hold.
    pub(super) fn run(&mut self, configs: &[&Json]) -> Result<Outcome> {
        self.discard()?;
        let mut outcome = Outcome::Held;
        for config in configs {
            outcome = self.apply(config)?;
            if !matches!(outcome, Outcome::Held) {
                break;
            }
        }
        Ok(outcome)
    }

    fn symptoms(&self, outcome: &Outcome) -> Vec<String> {
        match outcome {
            Outcome::Drifted(names) => names
                .iter()
                .cloned()
                .chain(self.misfits())
                .chain(["drift".into()])
                .collect(),
            Outcome::Broken(error) => vec![format!("{:.60}{:?}", error, misfit_in(error))],
            _ => self.misfits(),
        }
    }

    /// The computed fields whose values in replies are of another type.
    fn misfits(&self) -> Vec<String> {
        Vec::from_iter(std::collections::BTreeSet::from_iter(
            self.subject.warnings.iter().filter_map(|it| misfit_in(it)),
        ))
    }

    fn hypotheses(&mut self, outcome: &Outcome) -> Result<Vec<Hypothesis>> {
        let mut all = Vec::from_iter(self.misfits().iter().flat_map(|it| self.of_misfit(it)));
        match outcome {
            Outcome::Broken(error) => match misfit_in(error) {
                Some(name) => all.extend(self.of_misfit(&name)),
                None => match self.of_respelled_key() {
                    Some(hypothesis) => all.push(hypothesis),
                    None => all.extend(self.of_lost_object()?),
                },
            },
            Outcome::Drifted(names) => {
                let is_filled_in = |it: &&String| {
                    self.subject.is_argument(it) && self.value_in(&self.sent, it).is_null()
                };
                let filled_in = Vec::from_iter(
                    names
                        .iter()
                        .filter(is_filled_in)
                        .map(|it| self.left_to_api(it)),
                );
                all.push(hypothesis(filled_in.concat(), FILLED_IN));
                all.extend(names.iter().find_map(|it| self.of_reordered_holder(it)));
                all.extend(names.iter().flat_map(|it| self.of_drift(it)));
            }
            _ => {}
        }
        Ok(all)
    }

    pub(super) fn left_to_api(&self, name: &str) -> Vec<Claim> {
        match self.field(name).presence {
            Presence::OptionalComputed => vec![Claim::of(name, "stable", false)],
            _ => vec![Claim::of(name, "presence", "optional_computed")],
        }
    }

    /// What the last reply has for the object that holds the field.
    fn shown_around(&self, name: &str) -> Json {
        let Some((outer, _)) = name.rsplit_once('.') else {
            return self.subject.shown();
        };
        let held = self.shown_for(outer).unwrap_or_default();
        held.get(0).cloned().unwrap_or(held)
    }

    pub(super) fn shown_for(&self, name: &str) -> Option<Json> {
        let field = self.field(name);
        json::at(
            &self.shown_around(name),
            &self
                .resource
                .rest
                .place_in_replies(&field.name, &field.rest),
        )
    }

    fn of_misfit(&self, name: &str) -> Vec<Hypothesis> {
        let (field, shown) = (self.field(name), self.shown_for(name).unwrap_or_default());
        let evidence = format!("a GET has {} there", kind_of(&shown));
        if !field.is_argument() {
            let outermost = json::outermost(name);
            return [name, outermost]
                .map(|it| hypothesis([Claim::of(it, "type", "json")], &*evidence))
                .into();
        }
        let place = self
            .resource
            .rest
            .place_in_replies(&field.name, &field.rest);
        let each = if shown.is_array() { ".*" } else { "" };
        let inside = shown.get(0).unwrap_or(&shown);
        let keys = ["id", "value", "name", "slug"]
            .into_iter()
            .filter(|it| inside.get(it).is_some());
        let guessed = keys.map(|key| {
            hypothesis(
                [Claim::of(name, "read", format!("{place}{each}.{key}"))],
                &*evidence,
            )
        });
        let retyped =
            ["json", "string"].map(|it| hypothesis([Claim::of(name, "type", it)], &*evidence));
        self.found_elsewhere(name)
            .into_iter()
            .chain(guessed)
            .chain(retyped)
            .collect()
    }

    /// The places of the reply that have the value which was sent.
    pub(super) fn found_elsewhere(&self, name: &str) -> Vec<Hypothesis> {
        let (field, sent) = (self.field(name), self.value_in(&self.sent, name));
        let own = self
            .resource
            .rest
            .place_in_replies(&field.name, &field.rest);
        let stem = field
            .name
            .trim_end_matches("_value")
            .trim_end_matches("_ids")
            .trim_end_matches("_id")
            .trim_end_matches('s');
        let is_marked = json::texts(sent)
            .iter()
            .any(|it| values::is_marker(it) || it.len() > 11);
        // A flag or a small number is in many places by chance.
        let is_likely = |place: &String| is_marked || crate::names::snake(place).contains(stem);
        let mut places = json::places_of(sent, &self.shown_around(name));
        places.retain(|it| (*it != own || field.tf.unreadable) && is_likely(it) && !sent.is_null());
        places
            .iter()
            .take(2)
            .map(|it| {
                hypothesis(
                    [Claim::of(name, "read", &**it)],
                    "a GET has the value that was sent there",
                )
            })
            .collect()
    }

    /// In a list of objects, another order shows as drift inside the first.
    fn of_reordered_holder(&self, name: &str) -> Option<Hypothesis> {
        let (outer, _) = name.rsplit_once('.')?;
        reordering(
            outer,
            self.value_in(&self.sent, outer),
            &self.field(outer).ty,
        )
    }

    fn of_drift(&self, name: &str) -> Vec<Hypothesis> {
        let (field, sent) = (self.field(name), self.value_in(&self.sent, name));
        if !field.is_argument() {
            let outermost = json::outermost(name);
            return vec![hypothesis(
                [Claim::of(outermost, "stable", false)],
                "it changes with an update",
            )];
        }
        if sent.is_null() {
            let changing = [
                Claim::of(name, "presence", "optional_computed"),
                Claim::of(name, "stable", false),
            ];
            return vec![
                hypothesis(self.left_to_api(name), FILLED_IN),
                hypothesis(changing, FILLED_IN),
            ];
        }
        let mut all = self.found_elsewhere(name);
        match self.shown_for(name) {
            Some(shown) if !is_masked(&shown) => {
                all.extend(equalities(name, sent, &shown, &field.ty));
                let is_wanted = self
                    .subject
                    .exchanges
                    .iter()
                    .all(|it| it.method != Method::PATCH)
                    && field.ty.nested().is_none();
                all.extend(is_wanted.then(|| {
                    hypothesis(
                        [Claim::of(name, "update_only", true)],
                        "a create ignores it, and an update takes it",
                    )
                }));
                let has_more = matches!(field.ty, Type::Map(_))
                    && sent.as_object().is_some_and(|it| {
                        it.iter().all(|(key, it)| json::is_same(it, &shown[key]))
                    });
                all.extend(has_more.then(|| {
                    hypothesis(
                        [Claim::of(name, "shared", true)],
                        "a GET has more keys than were sent",
                    )
                }));
                if json::is_blank(&shown) && field.has_secret() {
                    all.push(hypothesis(
                        [Claim::of(name, "unreadable", true)],
                        "a GET has an empty value for the secret that was sent",
                    ));
                }
            }
            None if json::is_blank(sent) || !self.is_never_shown(name) => {}
            _ => all.push(hypothesis(
                [Claim::of(name, "unreadable", true)],
                "a GET lacks or masks it, after it was sent",
            )),
        }
        all
    }

    /// One value may have been dropped as invalid, so it takes two that no GET has.
    fn is_never_shown(&self, name: &str) -> bool {
        let mut unseen = self.unseen.borrow_mut();
        let values = unseen.entry(name.to_owned()).or_default();
        values.insert(self.value_in(&self.sent, name).to_string());
        let has_one_value = self
            .candidates(name, &[])
            .iter()
            .filter(|it| !json::is_blank(it))
            .count()
            < 2;
        values.len() > 1 || has_one_value || self.field(name).has_secret()
    }
}

/// The field in "`a[0].b` is of type …, but the reply has …".
fn misfit_in(error: &str) -> Option<String> {
    let path = error.split_once("` is of type")?.0.rsplit('`').next()?;
    let steps = path.split('.').map(|it| it.split('[').next().unwrap_or(it));
    Some(Vec::from_iter(steps.filter(|it| tfsdk_model::names::is_valid(it))).join("."))
}

fn kind_of(value: &Json) -> &'static str {
    match value {
        Json::Object(_) => "an object",
        Json::Array(_) => "an array",
        _ => "another type",
    }
}

pub(super) fn is_masked(shown: &Json) -> bool {
    shown
        .as_str()
        .is_some_and(|it| it.contains("***") || it.eq_ignore_ascii_case("redacted"))
}
