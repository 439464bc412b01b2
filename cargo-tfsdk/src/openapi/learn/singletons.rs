//! What exists whatever is done, such as an account's settings. It is tried only if `only` names it,
//! and is then put back as it was.

use super::facts::Claim;
use super::journal::Made;
use super::reading::is_masked;
use super::study::Study;
use super::subject::{Served, Subject};
use super::{Lab, json};
use crate::openapi::path;
use anyhow::Result;
use serde_json::Value as Json;
use std::rc::Rc;
use tfsdk_model::Field;
use tfsdk_model::rest::{Method, Rest};

/// A singleton is imported by any ID.
pub(super) const ANY_ID: &str = "any";

/// Whether experiments leave no trace: each object is deleted, or goes with a parent that was made for it.
pub(super) fn is_ours_alone(rest: &Rest) -> bool {
    let has_parent = !path::parameters(rest.create_route().path).is_empty()
        || (rest.singleton && !rest.keys().is_empty());
    has_parent || !rest.outlives_delete()
}

impl Study<'_> {
    pub(super) fn is_ours_alone(&self) -> bool {
        is_ours_alone(&self.resource.rest)
    }

    fn is_named_singleton(&self) -> bool {
        let only = self.lab.mapping.value["only"].as_array();
        !self.is_ours_alone()
            && self.resource.rest.singleton
            && only.is_some_and(|it| it.iter().any(|it| *it == *self.resource.name))
    }

    /// For one that is not ours alone: the reason, and a line of mapping that would help.
    pub(super) fn why_untouchable(&self) -> Option<(String, Claim)> {
        let delete = Claim::of_resource("delete", "DELETE /…");
        if !self.resource.rest.singleton {
            return Some((
                "nothing deletes it, and it belongs to no object that was made for it".into(),
                delete,
            ));
        }
        if !self.is_named_singleton() {
            return Some(("it was not made for the experiments; name it in the mapping's `only` to have it changed and put back".into(), delete));
        }
        // A PUT would erase even one that is left out.
        let erases = self.resource.rest.update_route().method == Method::Put;
        let at_risk = self.untouchable.iter().find(|it| {
            erases
                || self
                    .resource
                    .object
                    .field(it)
                    .is_some_and(Field::is_required)
        })?;
        Some((
            format!("no GET shows its `{at_risk}`, which so could not be put back"),
            Claim::of(at_risk, "read", "…"),
        ))
    }

    /// Returns the number under which the journal has the singleton's arguments, if it is to be changed.
    pub(super) fn note_original(&mut self) -> Result<Option<usize>> {
        if !self.is_named_singleton() {
            return Ok(None);
        }
        self.lab.sandbox.take_exchanges();
        let state = self
            .subject
            .imported(ANY_ID)
            .unwrap_or_default()
            .attributes();
        self.subject.exchanges = self.lab.sandbox.take_exchanges();
        let is_shown = |field: &&Field| {
            !field.has_secret()
                && !field.tf.unreadable
                && self
                    .shown_for(&field.name)
                    .is_some_and(|it| !is_masked(&it))
        };
        let arguments = self
            .resource
            .object
            .fields
            .iter()
            .filter(|it| it.is_argument());
        let (shown, hidden): (Vec<_>, Vec<_>) = arguments.partition(is_shown);
        let original = Json::from_iter(shown.iter().map(|it| (&it.name, state[&it.name].clone())));
        self.untouchable = hidden.iter().map(|it| it.name.clone()).collect();
        if self.why_untouchable().is_some() {
            return Ok(None);
        }
        // No request has what the model lacks.
        let hiding = Vec::from_iter(
            self.untouchable
                .iter()
                .map(|it| Claim::of(it, "omit", true)),
        );
        anyhow::ensure!(
            self.claim(&hiding, "")?,
            "the secrets of {} cannot be kept out of experiments",
            self.resource.type_name
        );
        let made = Made {
            original: Some(original),
            ..self.subject.as_made(&Json::Null)
        };
        self.lab.journal.add(made).map(Some)
    }
}

impl Lab<'_> {
    /// It stays in the journal unless a GET then shows each original value.
    pub(super) fn put_back(&self, number: usize, served: Rc<Served>) -> Result<()> {
        let Some(original) = self.journal.get(number).and_then(|it| it.original) else {
            return Ok(());
        };
        let mut subject = Subject::new(self, served);
        let Ok(present) = subject.imported(ANY_ID) else {
            return Ok(());
        };
        subject.resume(present, None);
        subject.carry_out(&original)?;
        let state = subject.imported(ANY_ID).unwrap_or_default().attributes();
        let is_back = |(name, value): (&String, &Json)| json::is_same(value, &state[name]);
        if original.as_object().into_iter().flatten().all(is_back) {
            self.journal.strike(number)?;
        }
        Ok(())
    }
}
