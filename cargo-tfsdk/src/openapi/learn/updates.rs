//! One edit of an argument, and why an update may refuse or ignore it.

use super::facts::Claim;
use super::json;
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
        all.extend(is_first.then(|| self.by_id(said)).flatten());
        let (known, lacking): (Vec<_>, Vec<_>) = (named.iter().filter(|it| *it != name))
            .partition(|it| !self.subject.state()[*it].is_null());
        if known.len() > 1 {
            all.push(hypothesis(
                known.iter().map(|it| Claim::of(it, "always", true)),
                said,
            ));
        }
        all.extend(lacking.iter().filter_map(|it| self.as_key_again(it, said)));
        for other in known {
            all.push(hypothesis([Claim::of(other, "always", true)], said));
            all.push(hypothesis(
                [Claim::of_resource("update", json!({"merge": true}))],
                said,
            ));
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

    /// A read may take the name or the ID, and an update only the ID. A GET must find the object there, or else a
    /// PUT could make another.
    fn by_id(&self, evidence: &str) -> Option<Hypothesis> {
        let (rest, state) = (&self.resource.rest, self.subject.state());
        let key = rest.keys().pop().filter(|it| *it != "id")?;
        let (id, read) = (state["id"].as_str()?, rest.read_route());
        let found = self
            .lab
            .sandbox
            .get(read.path, &self.keys_ending_in(id, read.path))?;
        let is_ours = json::texts(&found).contains(&state[key].as_str()?);
        let with_id = |name: &str| if name == key { "id" } else { name }.to_owned();
        let path = tfsdk_model::rest::path::renamed(rest.update_route().path, with_id);
        let claim = Claim::of_resource("update", json!({"path": path}));
        (is_ours && path != rest.update_route().path).then(|| hypothesis([claim], evidence))
    }

    /// What only updates take, and demand, may be the object's key under another name.
    fn as_key_again(&self, name: &str, evidence: &str) -> Option<Hypothesis> {
        let (field, rest) = (self.field(name), &self.resource.rest);
        let body =
            json!({rest.place_in_requests(name, &field.rest): {"field": rest.keys().pop()?}});
        let claims = [
            Claim::of_resource("update", json!({"body": body})),
            Claim::of(name, "omit", true),
        ];
        (field.rest.sent == Sent::UpdateOnly).then(|| hypothesis(claims, evidence))
    }

    pub(super) fn of_ignored_update(&self, name: &str) -> Vec<Hypothesis> {
        // A fault of the mask must not be taken for a reason to replace objects.
        let unmasked = self.resource.rest.update.mask.as_ref().map(|_| {
            let claim = Claim::of_resource("update", json!({"mask": false}));
            hypothesis([claim], "an update with the mask has no effect")
        });
        let fixed = (self.field(name).rest.sent == Sent::AsUsual).then(|| {
            let claim = Claim::of(name, "create_only", true);
            hypothesis([claim], "an update ignores it, and a create takes it")
        });
        unmasked.into_iter().chain(fixed).collect()
    }
}

/// Any other refusal may be about the value or this account's rights, and is no reason to replace an object.
pub(super) fn is_about_changing(refusal: &Refusal) -> bool {
    const SIGNS: [&str; 13] = [
        "be_moved",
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
    // A name from the server's code, such as `update_user` in a traceback, says nothing.
    let said = complaint(&refusal.body);
    let words = said.split_whitespace();
    let words = words.filter(|it| !it.contains(['_', '/']) || SIGNS.contains(it));
    let said = crate::names::snake(&Vec::from_iter(words).join(" "));
    matches!(refusal.status, 400 | 405 | 409 | 422) && SIGNS.iter().any(|it| said.contains(it))
}

#[test]
fn only_a_refusal_to_change_is_a_reason_to_replace() {
    for (status, said, is_so) in [
        (400, "The zone cannot be changed", true),
        (400, "It cannot be moved to another zone", true),
        (400, "Its members must be removed first", false),
        (422, "zone is read_only", true),
        (403, "You cannot change the email of another user", false),
        (422, "bad UUID, in update_zone at /app/update.py", false),
    ] {
        let refusal = Refusal {
            method: Method::PUT,
            status,
            body: said.into(),
            message: String::new(),
        };
        assert_eq!(is_about_changing(&refusal), is_so, "{said}");
    }
}
