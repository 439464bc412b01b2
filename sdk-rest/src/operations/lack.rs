//! When a list that lacks an object shows that it is gone.

use super::Call;
use super::listing::{Freshness, Lack, Listing};
use super::read::Shown;
use crate::client::{Absence, End};
use std::time::Duration;
use tfsdk::value::Value;
use tfsdk::{Error, Result};

/// How many listings may disagree, before the list is taken to change too fast to show that anything is gone.
const MOST_LISTINGS: usize = 6;
/// So that a list which lags has a chance to catch up.
const BEFORE_CONFIRMING: Duration = Duration::from_millis(500);

impl<P> Call<'_, P> {
    /// If this provider's own writes may have spoilt the proof, they wait for a second try.
    pub(super) async fn find_in_list(
        &self,
        known: &Value,
        absence: Absence,
        freshness: Freshness,
    ) -> Result<Option<Shown>> {
        let writes = self.client.writes();
        let has_written = writes.watch();
        match self.find_or_prove_gone(known, absence, freshness).await {
            Err(_) if has_written() => {
                let _held_back = self.cx.interruptible(writes.hold_back()).await?;
                self.find_or_prove_gone(known, absence, Freshness::New)
                    .await
            }
            result => result,
        }
    }

    /// An object is gone only if two whole listings in a row lack it, and agree in all else.
    async fn find_or_prove_gone(
        &self,
        known: &Value,
        absence: Absence,
        freshness: Freshness,
    ) -> Result<Option<Shown>> {
        let mut listing = self.listing(known, freshness)?;
        let (mut earlier, mut agreeing) = (None, 0);
        for _ in 0..MOST_LISTINGS {
            let lack = match self.search(&listing, known, absence).await? {
                Ok(item) => return Ok(Some(self.unwrap_item(&item)?.into())),
                Err(_) if absence == Absence::Passing => return Ok(None),
                Err(lack) => lack,
            };
            self.check_is_whole(&listing, &lack, known, absence).await?;
            agreeing = if earlier.as_ref() == Some(&lack) {
                agreeing + 1
            } else {
                1
            };
            match lack.end {
                End::Gone => return Ok(None),
                End::Whole if agreeing >= 2 => return Ok(None),
                // The same again is no shift of the pages, but how this API counts or ends them.
                End::Null | End::Short if agreeing >= 3 => return Ok(None),
                _ => earlier = Some(lack),
            }
            let delay = if absence == Absence::NeedsProof {
                BEFORE_CONFIRMING
            } else {
                Duration::ZERO
            };
            let next = self.new_listing(known, delay)?;
            listing = listing.next.get_or_init(|| next).clone();
        }
        Err(not_gone(
            "It changed each time that it was listed, so a page may have missed the object.",
        ))
    }

    async fn check_is_whole(
        &self,
        listing: &Listing,
        lack: &Lack,
        known: &Value,
        absence: Absence,
    ) -> Result<()> {
        let progress = listing.progress.lock().await;
        let wanted = self.wanted_key(known)?.0.to_lowercase();
        let needs_proof = absence == Absence::NeedsProof;
        if lack.end == End::Unfollowed {
            return Err(progress.pages.not_whole());
        }
        if needs_proof && lack.end == End::Null && lack.keys.is_empty() {
            return Err(not_gone(
                "The API's reply is blank, which says nothing of the object.",
            ));
        }
        if needs_proof && lack.end == End::Short && lack.keys.is_empty() {
            return Err(not_gone("The API counts items that it does not show."));
        }
        if lack.keys.iter().any(|key| key.0.to_lowercase() == wanted) {
            return Err(not_gone(
                "It has the name in another case, which may be the same object to this API.",
            ));
        }
        for item in progress.pages.try_second_page(self.cx).await? {
            if listing
                .item(&self.key_of_item(&self.unwrap_item(&item)?)?)
                .is_none()
            {
                return Err(progress.pages.not_whole());
            }
        }
        Ok(())
    }
}

fn not_gone(reason: &str) -> Error {
    Error::new("The API's list does not show whether the object exists").detail(reason)
}
