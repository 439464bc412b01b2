//! One edit of an argument, and why an update may refuse or ignore it.

use super::facts::Claim;
use super::reading::{Hypothesis, hypothesis};
use super::refusal::Refusal;
use super::refusal::complaint;
use super::study::Study;
use super::subject::Outcome;
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::rest::Sent;
use tfsdk_rest::Method;

impl Study<'_> {
    /// Gets from one configuration to the other, with whatever facts that takes.
    pub(super) fn try_edit(
        &mut self,
        name: &str,
        before: &Json,
        after: &Json,
        is_first: bool,
    ) -> Result<Outcome> {
        if !matches!(self.reach(before)?, Outcome::Held) {
            return Ok(Outcome::Broken(
                "the object cannot be brought back to where it was".into(),
            ));
        }
        let earlier = self.shown_for(name);
        let outcome = self.apply(after)?;
        let is_unmoved = matches!(&outcome, Outcome::Drifted(names) if names.iter().any(|it| it == name))
            && self.shown_for(name) == earlier;
        let of_update = match &outcome {
            Outcome::Held => Vec::new(),
            Outcome::Refused(refusal)
                if refusal.method != Method::POST || self.subject.exists() =>
            {
                self.of_refused_update(name, refusal, is_first)
            }
            _ if is_unmoved => self.of_ignored_update(name),
            _ => Vec::new(),
        };
        let outcome = self.mend_sequence(outcome, &[before, after])?;
        if matches!(outcome, Outcome::Held) {
            return Ok(outcome);
        }
        for Hypothesis { claims, evidence } in of_update {
            // Each is tried once for an argument.
            if !self.refuted.insert(format!("{name} {}", claims[0].line())) {
                continue;
            }
            if self.try_claims(&claims, &evidence, |it| it.holds(&[before, after]))? {
                return Ok(Outcome::Held);
            }
        }
        Ok(outcome)
    }

    /// By a new object, unless the present one has that configuration.
    pub(super) fn reach(&mut self, config: &Json) -> Result<Outcome> {
        let wanted = self.scene.resolve(&self.resource.object, config)?;
        if let Some(sent) = wanted.filter(|it| self.subject.settled_on.as_ref() == Some(it)) {
            self.sent = sent;
            return Ok(Outcome::Held);
        }
        self.create(config)
    }

    pub(super) fn of_refused_update(
        &self,
        name: &str,
        refusal: &Refusal,
        is_first: bool,
    ) -> Vec<Hypothesis> {
        let (said, named) = (&*refusal.message, self.named_by(refusal));
        let mut all = Vec::new();
        if matches!(refusal.status, 404 | 405 | 415 | 501) && is_first {
            let styles = [
                json!({"replace": true, "method": "PUT"}),
                json!({"merge": true, "method": "PATCH"}),
                json!({"merge": true, "method": "POST"}),
            ];
            all.extend(styles.map(|it| hypothesis([Claim::of_resource("update", it)], said)));
        }
        for other in named.iter().filter(|it| *it != name) {
            let is_known = !self.subject.state()[other].is_null();
            all.extend(is_known.then(|| hypothesis([Claim::of(other, "always", true)], said)));
            all.extend(
                is_known.then(|| {
                    hypothesis([Claim::of_resource("update", json!({"merge": true}))], said)
                }),
            );
        }
        if is_first
            && named.is_empty()
            && self.finding.tested.len() <= self.finding.base.as_object().map_or(0, |it| it.len())
        {
            all.extend(
                ["merge", "overlay"]
                    .map(|it| hypothesis([Claim::of_resource("update", json!({it: true}))], said)),
            );
        }
        if is_about_changing(refusal) && self.field(name).rest.sent == Sent::AsUsual {
            all.push(hypothesis(
                [Claim::of(name, "create_only", true)],
                format!("a create takes what an update does not: {said}"),
            ));
        }
        all
    }

    pub(super) fn of_ignored_update(&self, name: &str) -> Vec<Hypothesis> {
        let is_usual = self.field(name).rest.sent == Sent::AsUsual;
        Vec::from_iter(is_usual.then(|| {
            hypothesis(
                [Claim::of(name, "create_only", true)],
                "an update ignores it, and a create takes it",
            )
        }))
    }
}

/// Any other refusal may be about the value, and is no reason to replace an object.
pub(super) fn is_about_changing(refusal: &Refusal) -> bool {
    const SIGNS: [&str; 12] = [
        "chang",
        "modif",
        "updat",
        "edit",
        "immutable",
        "read_only",
        "readonly",
        "not_allowed",
        "not_permitted",
        "unknown",
        "unexpected",
        "creat",
    ];
    let said = crate::names::snake(&complaint(&refusal.body));
    matches!(refusal.status, 400 | 403 | 405 | 409 | 422)
        && SIGNS.iter().any(|it| said.contains(it))
}
