//! For an argument that has failed alone: as another type, or beside others.

use super::arguments::Tried;
use super::facts::Claim;
use super::study::Study;
use super::subject::Outcome;
use super::values;
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::Type;

impl Study<'_> {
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
        let claims = [
            Claim::of(name, "type", "map(json)"),
            Claim::of(name, "shared", true),
            Claim::of(name, "presence", "optional"),
        ];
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
        let (Some(around), Some(value)) = (
            self.around(name, passed),
            self.candidates(name, &[]).into_iter().next(),
        ) else {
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
        let named = match self.run(&[&around, &self.with(&around, name, &value)])? {
            Outcome::Refused(refusal) => self.named_by(&refusal),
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
        let works = |study: &mut Self, others: &[&Tried]| {
            let beside = with_all(study, others);
            study.holds(&[&beside, &study.with(&beside, name, &value)])
        };
        if others.is_empty() || !works(self, &others)? {
            return Ok(None);
        }
        for index in (0..others.len()).rev() {
            let fewer = [&others[..index], &others[index + 1..]].concat();
            if works(self, &fewer)? {
                others = fewer;
            }
        }
        let needed = Json::from_iter(others.iter().map(|it| it.name.rsplit('.').next()));
        self.claim(
            &[Claim::of(name, "requires", needed)],
            "it takes effect only beside these",
        )?;
        let beside = with_all(self, &others);
        Ok(self.try_argument(name, &beside)?.ok())
    }
}
