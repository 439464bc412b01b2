//! Answering reads from their parent's list, where that costs less than it saves.
//!
//! Terraform does not say how many reads are to come. So no more pages are fetched than reads have come so
//! far, and a read waits only for pages that end the list soon. Whatever that leaves is read by itself.

use super::Call;
use super::listing::{Freshness, Key, Listing};
use super::read::Shown;
use crate::client::{Absence, Remainder};
use crate::document::Document;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use tfsdk::Result;
use tfsdk::value::Value;
use tfsdk_model::READS_BEFORE_LISTING;

/// What the reads of one listing know of each other.
#[derive(Default)]
pub(super) struct Demand {
    reads: AtomicU64,
    /// Each page gives the address of only the next, so the one that is under way may be far from the last.
    is_page_by_page: AtomicBool,
}

impl<P> Call<'_, P> {
    /// `None` leaves the object to be read by itself. An import may not know the parent yet.
    pub(super) async fn find_in_batch(&self, known: &Value) -> Option<Shown> {
        let listing = self.listing(known, Freshness::Any).ok()?;
        let wanted = self.wanted_key(known).ok()?;
        let earlier_reads = listing.demand.reads.fetch_add(1, Relaxed);
        if earlier_reads >= READS_BEFORE_LISTING && listing.item(&wanted).is_none() {
            self.fetch_while_it_pays(&listing, &wanted)
                .await
                .inspect_err(warn)
                .ok()?;
        }
        self.if_whole(listing.item(&wanted)?, known)
    }

    /// Whether some refresh might find it in the list, however long that is.
    pub(super) async fn find_in_any_page(
        &self,
        known: &Value,
        freshness: Freshness,
    ) -> Option<Shown> {
        let listing = self.listing(known, freshness).ok()?;
        let found = self.search(&listing, known, Absence::Passing).await;
        self.if_whole(found.inspect_err(warn).ok()?.ok()?, known)
    }

    fn if_whole(&self, item: Document, known: &Value) -> Option<Shown> {
        let item = self.unwrap_item(&item).ok()?;
        let is_bare_name = item.entries().count() <= 1;
        (!is_bare_name && self.check_is_object(&item, known).is_ok()).then(|| item.into())
    }

    async fn fetch_while_it_pays(&self, listing: &Arc<Listing>, wanted: &Key) -> Result<()> {
        let Demand {
            reads,
            is_page_by_page,
        } = &listing.demand;
        let mut has_waited = false;
        loop {
            let mut progress = match listing.progress.try_lock() {
                Ok(progress) => progress,
                Err(_) if is_page_by_page.load(Relaxed) => return Ok(()),
                Err(_) => {
                    has_waited = true;
                    self.cx.interruptible(listing.progress.lock()).await?
                }
            };
            if progress.has_ended() || listing.item(wanted).is_some() {
                return Ok(());
            }
            let pages = match progress.pages.remainder() {
                Remainder::Unstarted => 1,
                _ if progress.pages.least_in_all() > reads.load(Relaxed) => return Ok(()),
                // No more requests at once than `-parallelism` has let wait here. One holder is the parent's entry.
                Remainder::Numbered(left) => left.min(Arc::strong_count(listing) as u64 - 1).max(1),
                Remainder::PageByPage if has_waited => return Ok(()),
                Remainder::PageByPage => {
                    is_page_by_page.store(true, Relaxed);
                    1
                }
            };
            self.fetch_pages(listing, &mut progress, pages, Absence::Passing)
                .await?;
            has_waited = true;
        }
    }
}

fn warn(error: &tfsdk::Error) {
    tracing::warn!("cannot list, so reading by itself: {error}");
}
