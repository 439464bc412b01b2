//! Whether the API holds what was configured, and what the plan left to it.

use super::Call;
use super::read::{Seen, UNSEEN, UNTIL_VISIBLE};
use crate::convert::Places;
use crate::convert::{Reading, field_options, fill_unknowns, is_read, is_set};
use crate::document::Document;
use crate::place;
use std::time::Duration;
use tfsdk::schema::Attribute;
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};
use tfsdk_model::rest::Sent;

/// How long reads may lag behind a write that the API has shown in its answer.
pub(super) const AFTER_ECHO: Duration = Duration::from_secs(10);
/// How long to wait for a write of which nothing is known, before it counts as having had no effect.
pub(super) const AFTER_SILENCE: Duration = Duration::from_secs(3);

/// A write that the API has taken.
pub(super) struct Written {
    /// The plan, with the computed values that are known so far, from the answer or from before.
    pub(super) expected: Value,
    /// What the answer has of the object; null if nothing.
    pub(super) answer: Document,
    /// The arguments that it was to change.
    pub(super) edited: Vec<String>,
    /// How long reads may take to show that.
    pub(super) lag: Duration,
    /// The object before an update that no argument will show. A read that is the same may be stale.
    pub(super) stale: Option<Document>,
}

impl<P> Call<'_, P> {
    /// `before` has the computed values from before the write.
    pub(super) fn written(
        &self,
        planned: &Value,
        before: &Value,
        answer: Document,
        edited: Vec<String>,
    ) -> Written {
        let shape = &self.definition.shape;
        let mut known = planned.clone();
        fill_unknowns(shape, &mut known, before);
        let is_object = self.shows_any(&answer, |_| true);
        let told = self
            .read_as(Reading::Answer, &answer, &known)
            .ok()
            .filter(|_| is_object);
        let mut expected = planned.clone();
        fill_unknowns(shape, &mut expected, told.as_ref().unwrap_or(&known));
        let echo = told.filter(|_| self.shows_an_argument(&answer));
        let lag = match echo {
            Some(echo) if self.unmet(planned, &echo).next().is_none() => AFTER_ECHO,
            _ => AFTER_SILENCE,
        };
        Written {
            expected,
            answer,
            edited,
            lag,
            stale: None,
        }
    }

    /// The arguments that a refresh would find to be other than planned.
    pub(super) fn unmet<'s>(
        &'s self,
        planned: &'s Value,
        found: &'s Value,
    ) -> impl Iterator<Item = &'s Attribute> {
        let attributes = self.definition.schema.attributes().iter();
        attributes.filter(|it| {
            let is_sent = it.is_argument() || field_options(it).sent == Sent::Always;
            is_sent
                && is_read(it)
                && !it
                    .shape()
                    .means_same(found.get(it.name()), planned.get(it.name()))
        })
    }

    /// Whether a read shows the write, or at least all of it that the answer did.
    pub(super) fn shows(&self, written: &Written, planned: &Value, seen: &Seen) -> bool {
        let is_as_answered = |it: &Attribute| {
            let at = |document| place::find(document, &self.definition.options.told_at(it));
            let is_answered = self.shows_an_argument(&written.answer);
            is_answered
                && written.lag <= AFTER_SILENCE
                && at(&written.answer) == at(&seen.shown.document)
        };
        let mut unmet = self.unmet(planned, &seen.value);
        let is_met = unmet
            .all(|it| !written.edited.iter().any(|name| name == it.name()) || is_as_answered(it));
        is_met && written.stale.as_ref() != Some(&seen.shown.document)
    }

    /// Waits until the object is visible, shows the write, and is ready.
    pub(super) async fn read_back(&self, written: &Written, planned: &Value) -> Result<Seen> {
        let known = &written.expected;
        let is_shown = |seen: &Seen| self.shows(written, planned, seen);
        let mut seen = self.watch(known, UNTIL_VISIBLE, |_| true).await?;
        if self.own_status().is_some() {
            // The status that is read first may be from before the write.
            if seen
                .as_ref()
                .is_some_and(|it| !is_shown(it) && self.is_ready(it))
            {
                self.watch(known, written.lag, |it| is_shown(it) || !self.is_ready(it))
                    .await?;
            }
            if !seen
                .as_ref()
                .is_some_and(|it| is_shown(it) && self.is_ready(it))
            {
                self.await_ready(known).await?;
                seen = self.watch(known, UNTIL_VISIBLE, |_| true).await?;
            }
        }
        if seen.as_ref().is_some_and(|it| !is_shown(it)) {
            seen = self.watch(known, written.lag, is_shown).await?;
        }
        let seen = seen.ok_or_else(|| self.invisible(known))?;
        self.cx.notes().remove(UNSEEN);
        Ok(seen)
    }

    fn is_ready(&self, seen: &Seen) -> bool {
        let progress = self
            .own_status()
            .map(|wait| super::job::progress(wait, &seen.shown.document));
        matches!(progress, None | Some(super::job::Progress::Ready))
    }

    fn invisible(&self, known: &Value) -> Error {
        let address = self
            .definition
            .render(self.definition.read_route().path, known)
            .unwrap_or_default();
        Error::new("The API does not show the object").detail(format!(
            "It took the request, but has nothing at {address} after {UNTIL_VISIBLE:?}. The object may exist, so it is in the state."
        ))
    }

    /// Gives the object its computed values, and names each argument that did not take.
    pub(super) fn conclude(&self, object: &mut Value, seen: &Seen) {
        for attribute in self.unmet(object, &seen.value) {
            self.cx.warn(did_not_take(attribute, object, &seen.value));
        }
        fill_unknowns(&self.definition.shape, object, &seen.value);
    }
}

/// No value is quoted, since any may be secret.
pub(super) fn did_not_take(attribute: &Attribute, planned: &Value, found: &Value) -> Error {
    let name = attribute.name();
    let what = match (is_set(planned.get(name)), is_set(found.get(name))) {
        (false, _) => "has a value, though none is configured",
        (true, false) => "has no value",
        (true, true) => "has another value than is configured",
    };
    Error::new("An argument did not take effect")
        .detail(format!(
            "The API accepted the request, but `{name}` {what}. The next plan will show that."
        ))
        .at(Path::root().attribute(name))
}
