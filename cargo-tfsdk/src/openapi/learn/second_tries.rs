//! For an argument that has failed: as another type, beside others, or without them.

use super::arguments::Tried;
use super::facts::Claim;
use super::scene::has_reference;
use super::study::Study;
use super::subject::Outcome;
use super::values;
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::Type;

const MOST_VALUES: usize = 4;

/// JSON becomes a map, of which Terraform manages only its own keys.
pub(super) fn as_shared_map(name: &str) -> Vec<Claim> {
    vec![
        Claim::of(name, "type", "map(json)"),
        Claim::of(name, "shared", true),
        Claim::of(name, "presence", "optional"),
    ]
}

impl Study<'_> {
    /// It may exclude what stands beside it in a nested object, or have to match that. So a value of
    /// that object which has it goes first, and the one that its other arguments were tried in follows.
    pub(super) fn try_within_outer(&mut self, name: &str, passed: &mut [Tried]) -> Result<()> {
        let outer = name.rsplit_once('.').map_or("", |it| it.0);
        let (Some(index), Some(around)) = (
            passed.iter().position(|it| it.name == outer),
            self.around(outer, passed),
        ) else {
            return Ok(());
        };
        if !self.value_in(&around, outer).is_null()
            || self.is_set_by(&passed[index], name)
            || !self.rebuilt.insert(outer.to_owned())
        {
            return Ok(());
        }
        let usual = passed[index].values[0].clone();
        let with_usual = self.with(&around, outer, &usual);
        for value in self.outer_values_with(name, outer, &with_usual) {
            if self.holds(&[&around, &self.with(&around, outer, &value), &with_usual])? {
                passed[index].values = vec![value, usual];
                return Ok(());
            }
        }
        self.rebuilt.remove(outer);
        Ok(())
    }

    /// With only what is required beside the argument, and then with everything.
    fn outer_values_with(&self, name: &str, outer: &str, config: &Json) -> Vec<Json> {
        let field = self.field(outer);
        let optional = field.inner_fields().filter(|it| !it.is_required());
        let bare = optional.fold(config.clone(), |it, inner| {
            self.with(&it, &format!("{outer}.{}", inner.name), &Json::Null)
        });
        let alone = self
            .candidates(name, &[])
            .into_iter()
            .map(|it| self.value_in(&self.with(&bare, name, &it), outer).clone());
        let has_it = |value: &Json| {
            let tried = Tried {
                name: outer.to_owned(),
                values: vec![value.clone()],
            };
            self.is_set_by(&tried, name)
        };
        let whole = self.candidates(outer, &[]).into_iter().filter(has_it);
        alone.filter(has_it).take(2).chain(whole.take(2)).collect()
    }

    /// JSON to which the API adds keys of its own can be a map, of which Terraform manages its own keys.
    pub(super) fn try_as_shared(
        &mut self,
        name: &str,
        passed: &[Tried],
    ) -> Result<Option<Vec<Json>>> {
        let Some(around) = self
            .around(name, passed)
            .filter(|it| self.field(name).ty == Type::Json && self.value_in(it, name).is_null())
        else {
            return Ok(None);
        };
        let document = json!({"key1": "value1"});
        self.create(&self.with(&around, name, &document.to_string().into()))?;
        if !self
            .shown_for(name)
            .is_some_and(|it| it["key1"] == "value1" && it != document)
        {
            return Ok(None);
        }
        let claims = as_shared_map(name);
        let mut values = None;
        self.finding.facts.remove(name, "stable");
        self.try_claims(&claims, "a GET has more keys than were sent", |it| {
            values = it.try_argument(name, &around)?.ok();
            Ok(values.is_some())
        })?;
        Ok(values)
    }

    /// It may need another argument: one that its refusal names, or a flag that switches it on.
    pub(super) fn try_beside_others(
        &mut self,
        name: &str,
        passed: &[Tried],
    ) -> Result<Option<Vec<Json>>> {
        let candidates = self.candidates(name, &[]);
        let (Some(around), Some(value)) = (self.around(name, passed), candidates.first()) else {
            return Ok(None);
        };
        let outer = name.rsplit_once('.').map(|it| it.0);
        let is_beside = |it: &&Tried| {
            it.name.rsplit_once('.').map(|it| it.0) == outer
                && self.value_in(&around, &it.name).is_null()
        };
        let mut others = Vec::from_iter(passed.iter().filter(is_beside));
        let with_all = |study: &Self, others: &[&Tried]| {
            others.iter().fold(around.clone(), |it, other| {
                study.with(&it, &other.name, &other.values[0])
            })
        };
        let named = match self.run(&[&around, &self.with(&around, name, value)])? {
            Outcome::Refused(refusal) => self.mentioned_by(&refusal),
            _ => Vec::new(),
        };
        let shares_word = |other: &str| {
            values::words(other).any(|word| {
                word.len() > 3
                    && values::words(name)
                        .any(|it| it.trim_end_matches('s') == word.trim_end_matches('s'))
            })
        };
        others.retain(|it| named.contains(&it.name) || shares_word(&it.name));
        let works = |study: &mut Self, others: &[&Tried], value: &Json| {
            let beside = with_all(study, others);
            study.holds(&[&beside, &study.with(&beside, name, value)])
        };
        // Any of the objects that it may name could be the one that is fit for it.
        let mut values = [value]
            .into_iter()
            .chain(candidates[1..].iter().filter(|it| has_reference(it)))
            .take(MOST_VALUES);
        let value = loop {
            match values.next().filter(|_| !others.is_empty()) {
                Some(value) if works(self, &others, value)? => break value,
                Some(_) => {}
                None => return Ok(None),
            }
        };
        for index in (0..others.len()).rev() {
            let fewer = [&others[..index], &others[index + 1..]].concat();
            if works(self, &fewer, value)? {
                others = fewer;
            }
        }
        let needed = Json::from_iter(others.iter().map(|it| it.name.rsplit('.').next()));
        let (beside, mut values) = (with_all(self, &others), None);
        let claims = [Claim::of(name, "requires", needed)];
        self.try_claims(&claims, "it takes effect only beside these", |it| {
            values = it.try_argument(name, &beside)?.ok();
            Ok(values.is_some())
        })?;
        Ok(values)
    }
}
