//! The further requests of an update, where its first one has not had the effect that was meant.

use super::Call;
use super::edit::Omission;
use super::erasure::{Erased, Moment, Sign};
use super::read::Seen;
use super::update::{Revision, gone, is_refusal_of_body};
use super::verify::AFTER_SILENCE;
use crate::Reply;
use crate::client::{Absence, Failed};
use crate::convert::Carry;
use crate::document::Document;
use reqwest::StatusCode;
use tfsdk::Result;

/// The note that the API has erased what an update left out, so that the next one sends it all at once.
const ERASES: &str = "rest.erases";

impl<P> Call<'_, P> {
    /// What the first request of an update must take into account.
    pub(super) fn habit(&self) -> (Omission, Carry) {
        match self.cx.notes().get(ERASES) {
            Some(true) if self.definition.omission() == Omission::Keeps => {
                (Omission::Erases, Carry::Foreign)
            }
            _ => (self.definition.omission(), self.definition.carry()),
        }
    }

    /// What an old variant or a shared map has left behind shows in no later plan, so the first request
    /// removes it. `None` if there is nothing to remove, or the API refuses the nulls.
    pub(super) async fn send_with_removals(
        &self,
        revision: &Revision<'_>,
        carry: Carry,
    ) -> Result<Option<Result<Reply, Failed>>> {
        let mut body = self.body(revision, Omission::Keeps, carry)?;
        let merges = self.definition.update.mask.is_none() && self.definition.versions().is_empty();
        if !merges
            || !self.edit(revision).remove_lingering(
                &mut body,
                &revision.before,
                Moment::BeforeWrite,
            )?
        {
            return Ok(None);
        }
        let sent = self.send_fields(revision, body, None).await;
        Ok(Some(sent).filter(|it| !it.as_ref().is_err_and(is_refusal_of_body)))
    }

    /// An API that merges maps needs a null for a key to go. One that replaces them may refuse that.
    pub(super) async fn remove_lingering(
        &self,
        revision: &mut Revision<'_>,
        seen: Seen,
        omission: Omission,
        carry: Carry,
    ) -> Result<Seen> {
        // What goes back must be what the API has now.
        let is_whole = revision.gives_all_back(carry);
        if is_whole {
            revision.before = seen.clone();
        }
        let mut body = self.body(revision, omission, carry)?;
        if !self
            .edit(revision)
            .remove_lingering(&mut body, &seen, Moment::AfterWrite)?
        {
            return Ok(seen);
        }
        let mut sent = self
            .send_fields(
                revision,
                body.clone(),
                seen.shown.etag.as_deref().filter(|_| is_whole),
            )
            .await;
        if sent
            .as_ref()
            .is_err_and(|it| it.status() == Some(StatusCode::PRECONDITION_FAILED))
        {
            let now = self
                .see(&seen.value, Absence::NeedsProof)
                .await?
                .or_error()?
                .ok_or_else(gone)?;
            if now.shown.etag != seen.shown.etag {
                return Box::pin(self.remove_lingering(revision, now, omission, carry)).await;
            }
            sent = self.send_fields(revision, body, None).await;
        }
        match sent {
            Err(failed) if is_refusal_of_body(&failed) => Ok(seen),
            sent => Ok(self.follow_edit(revision, sent).await?.0),
        }
    }

    /// Sends the edit again with what the API had, if it has erased any of that.
    pub(super) async fn restore_erased(
        &self,
        revision: &mut Revision<'_>,
        seen: Seen,
        answer: Document,
        carry: Carry,
    ) -> Result<Seen> {
        let erased = self.erased(revision, &seen, answer)?;
        let Some(sign) = erased.iter().map(|it| it.sign).max() else {
            return Ok(seen);
        };
        let places = Vec::from_iter(erased.iter().map(|it| it.steps.join(".")));
        let said = format!(
            "The API erased what the update left out: `{}`.",
            places.join("`, `")
        );
        revision.before.shown.etag = None;
        // What a write has erased, a write can give back.
        revision
            .refused
            .retain(|key| erased.iter().all(|it| it.steps[0] != *key));
        let restored = match sign {
            Sign::Inside => {
                self.restore_entries(revision, &erased, Omission::Keeps, carry)
                    .await
            }
            Sign::Reset => self.try_restoring(revision, &erased, &seen, carry).await,
            Sign::Dropped => self.restore_all(revision, &erased, carry).await,
        };
        match restored {
            Ok(seen) => Ok(seen),
            Err(failed) if is_refusal_of_body(&failed) => {
                // What cannot be written has not been erased by a write.
                if sign != Sign::Reset {
                    self.cx.warn(
                        failed
                            .error
                            .summary("The API does not take back what it has erased")
                            .detail(said),
                    );
                }
                Ok(seen)
            }
            Err(failed) => Err(failed.error.detail(said)),
        }
    }

    /// Reads may lag, and an edit of what they do not show gives no sign of that. Then the answer counts.
    fn erased(
        &self,
        revision: &Revision<'_>,
        seen: &Seen,
        answer: Document,
    ) -> Result<Vec<Erased>> {
        let was_sent = self.body(revision, Omission::Keeps, Carry::Nothing)?;
        let is_unsent = |(key, _): (&str, &Document)| {
            was_sent.get(key).is_null() && !self.definition.is_parameter(key)
        };
        let is_whole = self.shows_an_argument(&answer) && answer.entries().any(is_unsent);
        let may_be_stale = seen.shown.document == revision.before.shown.document;
        match self.refreshed(&answer, &seen.value) {
            Ok(value) if is_whole && may_be_stale => self.edit(revision).erased(&Seen {
                value,
                shown: answer.into(),
            }),
            _ => self.edit(revision).erased(seen),
        }
    }

    /// The API may have reset other fields to their defaults too, and erased secrets.
    async fn restore_all(
        &self,
        revision: &mut Revision<'_>,
        erased: &[Erased],
        carry: Carry,
    ) -> Result<Seen, Failed> {
        let seen = match self
            .send_edit(revision, Omission::Erases, Carry::Foreign)
            .await
        {
            Err(failed) if is_refusal_of_body(&failed) => {
                self.restore_entries(revision, erased, Omission::Erases, carry)
                    .await?
            }
            sent => self.await_restored(revision, sent, erased).await?,
        };
        if self.is_restored(revision, &seen, erased) {
            self.cx.notes().set(ERASES, true);
            self.edit(revision)
                .unknown_secret()
                .into_iter()
                .for_each(|it| self.cx.warn(it));
        }
        Ok(seen)
    }

    async fn restore_entries(
        &self,
        revision: &mut Revision<'_>,
        erased: &[Erased],
        omission: Omission,
        carry: Carry,
    ) -> Result<Seen, Failed> {
        let whole = self.edit(revision).body(Omission::Erases, Carry::Foreign)?;
        let body = with_entries(self.body(revision, omission, carry)?, erased, &whole);
        let sent = self.send_fields(revision, body, None).await;
        self.await_restored(revision, sent, erased).await
    }

    /// A flag that goes off may follow from the edit, as `verified` does from a new address. If it goes
    /// off again when nothing changes, it does not.
    async fn try_restoring(
        &self,
        revision: &mut Revision<'_>,
        erased: &[Erased],
        first: &Seen,
        carry: Carry,
    ) -> Result<Seen, Failed> {
        let restored = self
            .restore_entries(revision, erased, Omission::Keeps, carry)
            .await?;
        if !self.is_restored(revision, &restored, erased) {
            return Ok(restored);
        }
        let edit = self.body(revision, Omission::Keeps, carry)?;
        let sent = self.send_fields(revision, edit.clone(), None).await;
        let (seen, _) = self.follow_edit(revision, sent).await?;
        let is_reset = |seen: &Seen| !self.is_restored(revision, seen, erased);
        if self
            .watch(&seen.value, AFTER_SILENCE, is_reset)
            .await?
            .is_some_and(|it| is_reset(&it))
        {
            return self.restore_all(revision, erased, carry).await;
        }
        let sent = self
            .send_fields(
                revision,
                with_entries(edit, erased, &first.shown.document),
                None,
            )
            .await;
        Ok(self.follow_edit(revision, sent).await?.0)
    }

    async fn await_restored(
        &self,
        revision: &mut Revision<'_>,
        sent: Result<Reply, Failed>,
        erased: &[Erased],
    ) -> Result<Seen, Failed> {
        let (seen, _) = match sent {
            Err(failed) if is_refusal_of_body(&failed) => return Err(failed),
            sent => self.follow_edit(revision, sent).await?,
        };
        if self.is_restored(revision, &seen, erased) {
            return Ok(seen);
        }
        let seen = self
            .watch(&seen.value, AFTER_SILENCE, |it| {
                self.is_restored(revision, it, erased)
            })
            .await?;
        Ok(seen.ok_or_else(|| self.may_have_moved(gone()))?)
    }

    fn is_restored(&self, revision: &Revision<'_>, seen: &Seen, erased: &[Erased]) -> bool {
        self.edit(revision)
            .erased(seen)
            .is_ok_and(|left| left.len() < erased.len())
    }
}

/// The body, with those top-level entries of `source` in which something was erased.
fn with_entries(mut body: Document, erased: &[Erased], source: &Document) -> Document {
    for key in erased.iter().filter_map(|it| it.steps.first()) {
        body.entries_mut()
            .insert(key.clone(), source.get(key).clone());
    }
    body
}
