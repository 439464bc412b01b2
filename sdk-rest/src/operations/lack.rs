//! When a list that lacks an object shows that it is gone.

use super::Call;
use super::listing::{Freshness, Key, Listing};
use super::read::Shown;
use crate::Pages;
use crate::client::{Absence, End};
use crate::document::Document;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::Duration;
use tfsdk::schema::{Attribute, Shape};
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tokio::sync::OnceCell;

/// How many listings may disagree, before the list is taken to change too fast to show that anything is gone.
const MOST_LISTINGS: usize = 6;
/// So that a list which lags has a chance to catch up.
const BEFORE_CONFIRMING: Duration = Duration::from_millis(500);

/// What a listing that has ended shows, worked out once for all whose object it lacks.
pub(super) struct Survey {
    /// Of its keys in their order.
    digest: u64,
    in_lower_case: HashSet<String>,
    by_meaning: HashMap<u64, Vec<Key>>,
    has_no_second_page: OnceCell<()>,
}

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
            let end = match self.search(&listing, known, absence).await? {
                Ok(item) => return Ok(Some(self.unwrap_item(&item)?.into())),
                Err(_) if absence == Absence::Passing => return Ok(None),
                Err(end) => end,
            };
            self.check_is_whole(&listing, end, known, absence).await?;
            let shown = Some((end, self.survey(&listing).digest));
            agreeing = if earlier == shown { agreeing + 1 } else { 1 };
            match end {
                End::Gone => return Ok(None),
                End::Whole if agreeing >= 2 => return Ok(None),
                // The same again is no shift of the pages, but how this API counts or ends them.
                End::Null | End::Short if agreeing >= 3 => return Ok(None),
                _ => earlier = shown,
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
        end: End,
        known: &Value,
        absence: Absence,
    ) -> Result<()> {
        let (progress, survey) = (listing.progress.lock().await, self.survey(listing));
        let shows_nothing = absence == Absence::NeedsProof && survey.in_lower_case.is_empty();
        if end == End::Unfollowed {
            return Err(progress.pages.not_whole());
        }
        if shows_nothing && end == End::Null {
            return Err(not_gone(
                "The API's reply is blank, which says nothing of the object.",
            ));
        }
        if shows_nothing && end == End::Short {
            return Err(not_gone("The API counts items that it does not show."));
        }
        if survey
            .in_lower_case
            .contains(&self.wanted_key(known)?.to_lowercase())
        {
            return Err(not_gone(
                "It has the name in another case, which may be the same object to this API.",
            ));
        }
        let probe = || self.check_has_no_second_page(listing, &progress.pages);
        survey
            .has_no_second_page
            .get_or_try_init(probe)
            .await
            .copied()
    }

    async fn check_has_no_second_page(&self, listing: &Listing, pages: &Pages) -> Result<()> {
        for item in pages.try_second_page(self.cx).await? {
            let key = self.key_of_item(&self.unwrap_item(&item)?)?;
            listing.item(&key).ok_or_else(|| pages.not_whole())?;
        }
        Ok(())
    }

    /// By the equality of the key's own type. The listing must have ended.
    pub(super) fn find_respelt(&self, listing: &Listing, known: &Value) -> Option<Document> {
        let wanted = Vec::from_iter(self.own_keys().map(|name| known.get(name).clone()));
        let is_same = |found: Vec<Value>| {
            let mut pairs = self.key_shapes().zip(found.iter().zip(&wanted));
            pairs.all(|(shape, (found, wanted))| shape.means_same(found, wanted))
        };
        let candidates = self
            .survey(listing)
            .by_meaning
            .get(&self.meaning_of(&wanted))?;
        let key = candidates
            .iter()
            .find(|key| self.values_of(key).is_some_and(is_same))?;
        listing.item(key)
    }

    fn survey<'a>(&self, listing: &'a Listing) -> &'a Survey {
        listing.survey.get_or_init(|| {
            let keys = listing.keys();
            let mut by_meaning = HashMap::<_, Vec<_>>::new();
            for key in &keys {
                if let Some(values) = self.values_of(key) {
                    by_meaning
                        .entry(self.meaning_of(&values))
                        .or_default()
                        .push(key.clone());
                }
            }
            Survey {
                digest: digest(&keys),
                in_lower_case: keys.iter().map(Key::to_lowercase).collect(),
                by_meaning,
                has_no_second_page: OnceCell::new(),
            }
        })
    }

    fn key_shapes(&self) -> impl Iterator<Item = &Shape> {
        let attributes = self
            .own_keys()
            .flat_map(|name| self.definition.attribute(name));
        attributes.map(Attribute::shape)
    }

    fn values_of(&self, key: &Key) -> Option<Vec<Value>> {
        let parts = self.own_keys().zip(key.parts());
        parts
            .map(|(name, text)| self.key_from(name, &text))
            .collect()
    }

    fn meaning_of(&self, key: &[Value]) -> u64 {
        let parts = self.key_shapes().zip(key);
        digest(Vec::from_iter(parts.map(|(shape, it)| shape.digest_of(it))))
    }
}

fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

fn not_gone(reason: &str) -> Error {
    Error::new("The API's list does not show whether the object exists").detail(reason)
}
