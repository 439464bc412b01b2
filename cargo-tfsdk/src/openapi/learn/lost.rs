//! An object that the API has made, and that the provider cannot find.

use super::facts::Claim;
use super::json;
use super::reading::{Hypothesis, hypothesis};
use super::spellings::equalities;
use super::study::Study;
use super::values;
use crate::openapi::path;
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::rest::place;
use tfsdk_rest::Method;

/// Of the values in a create's reply that are tried as the object's ID.
const MOST_IDS: usize = 12;

impl Study<'_> {
    /// Its list may have it under another spelling of its name.
    pub(super) fn of_respelled_key(&self) -> Option<Hypothesis> {
        let key = self.resource.rest.keys().pop()?;
        let shown = self.shown_for(key)?;
        equalities(key, &self.sent[key], &shown, &self.field(key).ty)
            .into_iter()
            .next()
    }

    /// The API has taken a create, and the provider cannot find the object. The reply may show where it is.
    pub(super) fn of_lost_object(&mut self) -> Result<Vec<Hypothesis>> {
        let mut writes = self
            .subject
            .exchanges
            .iter()
            .filter(|it| it.method != Method::GET && it.is_success());
        let (Some(created), Some(key)) = (
            writes.next().cloned(),
            self.resource.rest.keys().pop().map(str::to_owned),
        ) else {
            return Ok(Vec::new());
        };
        let envelope = self
            .envelope_in(&created.reply)
            .unwrap_or(self.resource.rest.create_route().envelope.to_owned());
        let object = json::at(&created.reply, &envelope).unwrap_or_default();
        let mut scalars = json::scalars(&object);
        scalars.sort_by_key(|(place, _)| !place.to_lowercase().ends_with("id"));
        for (place, id) in scalars.into_iter().take(MOST_IDS) {
            let read = self.resource.rest.read_route();
            let Some(found) = self
                .lab
                .sandbox
                .get(read.path, &self.keys_ending_in(&id, read.path))
            else {
                continue;
            };
            // It is ours if it has one of this run's unique names, or is just what the API said it had created.
            let is_the_created = created.status == 201 && found == created.reply;
            let Some(read_in) = self
                .envelope_in(&found)
                .or(is_the_created.then(|| envelope.clone()))
            else {
                continue;
            };
            self.delete_lost(&id)?;
            let (rest, field) = (&self.resource.rest, self.field(&key));
            let claims = [
                (read_in != rest.envelope).then(|| Claim::of_resource("envelope", &*read_in)),
                (envelope != read_in || rest.create.endpoint.envelope.is_some())
                    .then(|| Claim::of_resource("create", json!({"envelope": envelope}))),
                (place != rest.place_in_replies(&key, &field.rest))
                    .then(|| Claim::of(&key, "read", &*place)),
                json::converted(&field.ty, &id.into())
                    .is_none()
                    .then(|| Claim::of(&key, "type", "string")),
                field
                    .is_argument()
                    .then(|| Claim::of(&key, "presence", "computed")),
            ];
            return Ok(vec![hypothesis(
                claims.into_iter().flatten(),
                format!("a GET finds the object by the `{place}` of the create's reply"),
            )]);
        }
        Ok(Vec::new())
    }

    pub(super) fn delete_lost(&mut self, id: &str) -> Result<()> {
        let route = self.resource.rest.delete_route();
        let deleted = self.lab.sandbox.ask(
            route.method.to_string().parse()?,
            route.path,
            &self.keys_ending_in(id, route.path),
        );
        if deleted.is_some_and(|it| it.is_success()) {
            self.subject.forget()?;
        }
        Ok(())
    }

    pub(super) fn keys_ending_in(&self, id: &str, route: &str) -> Vec<String> {
        let own = self.resource.rest.keys().pop();
        let value = |name| {
            if Some(name) == own {
                id.to_owned()
            } else {
                json::text(&self.sent[name]).unwrap_or_default()
            }
        };
        path::parameters(route).into_iter().map(value).collect()
    }

    /// The place of the object that has one of the unique names which were sent.
    pub(super) fn envelope_in(&self, reply: &Json) -> Option<String> {
        let own = self
            .sent
            .as_object()?
            .iter()
            .filter(|(name, _)| !self.resource.rest.use_of(name).is_parent());
        let marked = own
            .map(|it| it.1)
            .filter(|it| it.as_str().is_some_and(values::is_marker));
        let place = marked.flat_map(|it| json::places_of(it, reply)).next()?;
        let steps = place::steps(&place);
        Some(place::of(&steps[..steps.len() - 1]))
    }
}
