//! An object that is not ready when the API answers, and says so in its status.

use super::facts::Claim;
use super::json;
use super::study::Study;
use super::subject::Outcome;
use crate::names::snake;
use anyhow::Result;
use serde_json::{Value as Json, json};
use std::time::Duration;
use tfsdk_model::names::last_word;

const PENDING: [&str; 13] = [
    "pending",
    "creating",
    "provisioning",
    "starting",
    "initializing",
    "initialising",
    "building",
    "deploying",
    "updating",
    "processing",
    "queued",
    "in_progress",
    "accepted",
];
const FAILED: [&str; 3] = ["failed", "error", "errored"];
const POLL: Duration = Duration::from_millis(250);
/// Some objects are pending until a person acts.
const MOST_POLLS: usize = 60;

impl Study<'_> {
    /// `outcome` is that of the create which has just been applied. Returns that of one which waits, if it must.
    pub(super) fn wait_if_pending(&mut self, outcome: Outcome, config: &Json) -> Result<Outcome> {
        let Some(place) = self.pending_place() else {
            return Ok(outcome);
        };
        let Some(ready) = self.status_after_pending(&place)? else {
            return Ok(outcome);
        };
        self.lab.sandbox.heed_statuses();
        let wait = Claim::of_resource("wait", json!({"status": place, "ready": [ready]}));
        self.claim(
            &[wait],
            "a new object is pending, and then gets that status by itself",
        )?;
        self.create(config)
    }

    /// Once for each resource.
    fn pending_place(&self) -> Option<String> {
        let rest = &self.resource.rest;
        let objects = self
            .subject
            .exchanges
            .iter()
            .filter(|it| it.is_success())
            .filter_map(|it| json::at(&it.reply, &rest.envelope));
        let is_the_apis =
            |place: &String| !self.subject.is_argument(&snake(json::outermost(place)));
        let place = objects
            .flat_map(|it| pending_places(&it))
            .find(is_the_apis)?;
        let is_open = rest.wait.is_none() && self.subject.exists();
        (is_open
            && self
                .lab
                .may_wait_for(&format!("{}.{place}", self.resource.name)))
        .then_some(place)
    }

    /// `None` if it stays pending, or fails.
    fn status_after_pending(&mut self, place: &str) -> Result<Option<String>> {
        for _ in 0..MOST_POLLS {
            self.lab.sandbox.may_go_on()?;
            self.subject.settle(&self.sent);
            match json::at(&self.subject.shown(), place)
                .as_ref()
                .and_then(json::text)
            {
                Some(status) if is_among(&status, &PENDING) => self.lab.sandbox.sleep(POLL),
                status => return Ok(status.filter(|it| !is_among(it, &FAILED))),
            }
        }
        Ok(None)
    }
}

fn is_among(status: &str, words: &[&str]) -> bool {
    words.contains(&&*snake(status))
}

fn pending_places(object: &Json) -> Vec<String> {
    let is_status = |place: &str| matches!(last_word(&snake(place)), "status" | "state" | "phase");
    let pending = json::scalars(object)
        .into_iter()
        .filter(|(place, value)| is_status(place) && is_among(value, &PENDING));
    pending.map(|it| it.0).collect()
}

/// With an envelope or without.
pub(super) fn shows_pending(reply: &Json) -> bool {
    json::texts(reply)
        .into_iter()
        .any(|it| is_among(it, &PENDING))
}
