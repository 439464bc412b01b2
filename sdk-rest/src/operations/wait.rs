//! Waiting for the object itself: to be visible, and to be ready.

use super::Call;
use super::listing::Freshness;
use super::read::{Seen, Sighting};
use crate::client::Absence;
use crate::patience::Patience;
use std::time::Duration;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::Wait;

/// How many reads may fail while one thing is waited for. Each has had its own attempts.
const MOST_FAILURES: u32 = 2;

impl<P> Call<'_, P> {
    /// Reads until `is_awaited`, and returns the last that was seen.
    pub(super) async fn watch(
        &self,
        known: &Value,
        time: Duration,
        is_awaited: impl Fn(&Seen) -> bool,
    ) -> Result<Option<Seen>> {
        let (mut patience, mut failures) = (Patience::of(time), 0);
        loop {
            let seen = self.see(known, Absence::Passing).await.map(Sighting::own);
            failures += u32::from(seen.is_err());
            let is_over =
                matches!(&seen, Ok(Some(seen)) if is_awaited(seen)) || failures > MOST_FAILURES;
            if is_over || !patience.pause(self.cx).await? {
                return seen;
            }
        }
    }

    pub(super) fn own_status(&self) -> Option<&Wait> {
        self.definition
            .options
            .wait
            .as_ref()
            .filter(|it| it.operation.is_none())
    }

    /// Waits for the object's own status, if it has one.
    pub(super) async fn await_ready(&self, object: &Value) -> Result<()> {
        let Some(wait) = self.own_status() else {
            return Ok(());
        };
        let poll = async || match self
            .look(object, Absence::Passing, Freshness::New)
            .await?
            .own()
        {
            Some(shown) => super::job::progress(wait, &shown.document)
                .into_result(&shown.document, shown.retry_after),
            None => Err(Error::new("The API does not show the object").retryable()),
        };
        self.cx.retry(poll).await
    }
}
