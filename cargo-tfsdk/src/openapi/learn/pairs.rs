//! Two arguments of which the API takes neither alone, such as a weight and its unit, or only one.

use super::arguments::Tried;
use super::facts::Claim;
use super::refusal::speaks_of_excluding;
use super::study::Study;
use super::subject::Outcome;
use super::updates::is_about_changing;
use super::values::words;
use anyhow::Result;
use serde_json::{Value as Json, json};

impl Study<'_> {
    /// Returns those of `failed` that have passed two by two.
    pub(super) fn try_in_pairs(&mut self, failed: &[&str]) -> Result<Vec<Tried>> {
        let mut passed = Vec::<Tried>::new();
        for name in failed {
            let mut pair = self.try_in_pair(name, failed)?;
            pair.retain(|new| passed.iter().all(|it| it.name != new.name));
            passed.extend(pair);
        }
        Ok(passed)
    }

    fn try_in_pair(&mut self, name: &str, failed: &[&str]) -> Result<Vec<Tried>> {
        let Some(partner) = failed.iter().find(|it| is_partner(name, it)) else {
            return Ok(Vec::new());
        };
        let base = self.finding.base.clone();
        for (own, theirs) in self.pairs_of_values(name, partner) {
            let both = self.with(&self.with(&base, name, &own), partner, &theirs);
            if !matches!(self.try_edit(name, &base, &both, false)?, Outcome::Held) {
                continue;
            }
            let is_only_use = !failed
                .iter()
                .any(|it| *it != name && is_partner(it, partner));
            if self.holds_alone(name, &own)? {
                break;
            }
            let mut claims = vec![Claim::of(name, "requires", json!([partner]))];
            if is_only_use && !self.holds_alone(partner, &theirs)? {
                claims.push(Claim::of(partner, "requires", json!([name])));
            }
            let mut passed = Vec::new();
            self.try_claims(&claims, "the API refuses or drops it alone", |it| {
                passed = it.try_each_of_pair([name, partner], &both)?;
                Ok(!passed.is_empty())
            })?;
            return Ok(passed);
        }
        Ok(Vec::new())
    }

    fn holds_alone(&mut self, name: &str, value: &Json) -> Result<bool> {
        let alone = self.with(&self.finding.base, name, value);
        Ok(self.holds(&[&alone])? && !self.is_dropped(name, &alone)?)
    }

    fn pairs_of_values(&self, name: &str, partner: &str) -> Vec<(Json, Json)> {
        if super::polymorphic::follows_type(&self.resource.object, name) {
            let types = self.lab.content_types(&self.resource).into_iter();
            let pairs = types.filter_map(|it| Some((self.paired_id(partner, &it)?.1, it)));
            return pairs.collect();
        }
        let first = |name| self.candidates(name, &[]).into_iter().next();
        Vec::from_iter(first(name).zip(first(partner)))
    }

    /// Empty unless each can be read and changed, and both removed.
    fn try_each_of_pair(&mut self, names: [&str; 2], both: &Json) -> Result<Vec<Tried>> {
        let mut passed = Vec::new();
        for name in names {
            match self.try_argument(name, both)? {
                Ok(values) => passed.push(Tried {
                    name: name.to_owned(),
                    values,
                }),
                Err(_) => return Ok(Vec::new()),
            }
        }
        let base = self.finding.base.clone();
        for name in names.iter().rev() {
            if self.try_clearing(name, &base, both)? {
                return Ok(passed);
            }
        }
        Ok(Vec::new())
    }

    /// It may stand for one of the example's arguments, of which the API then wants just one.
    pub(super) fn try_instead(&mut self, name: &str) -> Result<Option<Vec<Json>>> {
        let base = self.finding.base.clone();
        let Some(value) = self.candidates(name, &[]).into_iter().next() else {
            return Ok(None);
        };
        let mut alternatives = self.finding.alternatives.iter();
        let replaceable = alternatives.find(|(_, offered)| **offered == [name]);
        let Some(usual) = replaceable.map(|it| it.0.clone()) else {
            return Ok(None);
        };
        let both = self.with(&base, name, &value);
        let swapped = self.with(&both, &usual, &Json::Null);
        if !matches!(self.create(&both)?, Outcome::Refused(it) if speaks_of_excluding(&it.message))
        {
            return Ok(None);
        }
        let rule = Claim::of_resource("exactly_one_of", json!([usual, name]));
        let is_kept = self.try_claims(&[rule], "the API refuses both, and neither", |it| {
            it.try_swapping([&usual, name], &swapped)
        })?;
        Ok(is_kept.then(|| vec![value]))
    }

    /// Whether an object gets from the least configuration to `swapped` and back, with whatever facts that takes.
    fn try_swapping(&mut self, [usual, name]: [&str; 2], swapped: &Json) -> Result<bool> {
        let base = self.finding.base.clone();
        let outcome = self.create(swapped)?;
        if !matches!(self.mend_reading(outcome, swapped)?, Outcome::Held) {
            return Ok(false);
        }
        self.question_description(name, swapped, swapped)?;
        let there_and_back = [&base, swapped, &base];
        let outcome = self.run(&there_and_back)?;
        let of_both =
            |option, value: Json| [usual, name].map(|it| Claim::of(it, option, value.clone()));
        let claims = match &outcome {
            Outcome::Held => return Ok(true),
            Outcome::Refused(refusal) if is_about_changing(refusal) => {
                vec![Claim::of(name, "create_only", true)]
            }
            _ => [
                of_both("presence", json!("optional")),
                of_both("clear", json!("null")),
            ]
            .concat(),
        };
        let evidence = format!("when one takes the other's place, {}", outcome.describe());
        self.try_claims(&claims, &evidence, |it| it.holds(&there_and_back))
    }
}

/// Whether `partner` says what the other is: its unit, or the type of the object that it names.
fn is_partner(name: &str, partner: &str) -> bool {
    let Some((stem, last)) = partner.rsplit_once('_') else {
        return false;
    };
    let is_about_it = words(name).next() == words(stem).next() && name != partner;
    let is_kind = match last {
        "type" => name.strip_suffix("_id") == Some(stem),
        _ => matches!(last, "unit" | "units" | "currency"),
    };
    is_about_it && is_kind && !name.contains('.') && !partner.contains('.')
}
