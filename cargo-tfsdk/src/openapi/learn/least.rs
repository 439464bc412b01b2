//! From a configuration that the API takes to the least one, which becomes the example.

use super::facts::Claim;
use super::refusal::Refusal;
use super::refusal::complaint;
use super::scene::referent;
use super::study::Study;
use super::subject::Outcome;
use super::{json, values};
use anyhow::Result;
use serde_json::Value as Json;
use tfsdk_model::Type;

impl Study<'_> {
    /// Takes out what the API does not need, mends the model until the object holds, and notes its example.
    pub(super) fn settle_on(&mut self, mut config: Json) -> Result<()> {
        let names = Vec::from_iter(
            config
                .as_object()
                .into_iter()
                .flatten()
                .map(|it| it.0.clone()),
        );
        for name in names
            .iter()
            .filter(|it| !self.resource.own_examples.contains(*it))
            .cloned()
            .collect::<Vec<_>>()
        {
            if self.field(&name).is_required() || self.resource.references.contains_key(&name) {
                continue;
            }
            let without = self.with(&config, &name, &Json::Null);
            match self.create(&without)? {
                Outcome::Refused(refusal) if self.has_alternative(&name, &refusal) => {
                    let others = self.offered_instead(&name, &refusal);
                    self.finding.alternatives.insert(name.clone(), others);
                    self.note(Claim::of(&name, "untested", true), &refusal.message)
                }
                Outcome::Refused(refusal) => {
                    _ = self.claim(
                        &[Claim::of(&name, "presence", "required")],
                        &format!("without it, {}", refusal.message),
                    )?
                }
                _ if self.must_be_named(&name) => {}
                outcome => {
                    if matches!(self.mend_reading(outcome, &without)?, Outcome::Held) {
                        config = without;
                    }
                }
            }
        }
        let outcome = self.create(&config)?;
        let outcome = self.mend_reading(outcome, &config)?;
        if !matches!(outcome, Outcome::Held) {
            self.ask(
                &format!("it can be made, but not read back: {}", outcome.describe()),
                &Claim::of_resource("envelope", "…"),
            );
            return Ok(());
        }
        self.note_examples(&config);
        self.finding.base = config;
        Ok(())
    }

    /// Another argument may do as well, so that this one is not known to be required.
    pub(super) fn has_alternative(&self, name: &str, refusal: &Refusal) -> bool {
        let said = complaint(&refusal.body);
        let is_choice = values::words(&said).any(|it| matches!(&*it, "either" | "or" | "both"))
            || said.contains("at least one");
        is_choice && self.named_by(refusal).iter().any(|it| it != name)
    }

    /// A refusal that speaks of a "module type" does not mean the argument `type`.
    fn offered_instead(&self, name: &str, refusal: &Refusal) -> Vec<String> {
        let named = self.named_by(refusal);
        let is_part = |short: &String| {
            let mut others = named.iter().filter(|it| *it != short);
            others.any(|long| long.split('_').any(|it| it == short))
        };
        let others = named.iter().filter(|it| *it != name && !is_part(it));
        others.cloned().collect()
    }

    pub(super) fn note_examples(&mut self, config: &Json) {
        for (name, value) in config.as_object().into_iter().flatten() {
            let provider = self.resource.type_prefix();
            let claim = match json::texts(value)[..] {
                [only]
                    if !value.is_object() && !value[0].is_object() && referent(only).is_some() =>
                {
                    let (type_name, attribute) = referent(only).unwrap_or_default();
                    Claim::of(
                        name,
                        "references",
                        format!(
                            "{}.{attribute}",
                            type_name.strip_prefix(provider).unwrap_or(type_name)
                        ),
                    )
                }
                _ => Claim::of(name, "example", self.in_mapping(name, value)),
            };
            self.note(claim, "");
            self.finding.tested.insert(name.clone());
        }
    }

    /// A mapping has JSON as it is, and a configuration as a string.
    pub(super) fn in_mapping(&self, name: &str, value: &Json) -> Json {
        let parsed = value
            .as_str()
            .filter(|_| self.field(name).ty == Type::Json)
            .and_then(|it| it.parse().ok());
        parsed.unwrap_or(value.clone())
    }
}
