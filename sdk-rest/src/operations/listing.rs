//! Finding an object in its parent's list, which the reads of one process share.

use super::batch::Demand;
use super::lack::Survey;
use super::{Call, not_the_object};
use crate::client::{Absence, End, lock, signs};
use crate::convert::Places;
use crate::document::Document;
use crate::{Pages, place};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use tfsdk::Result;
use tfsdk::value::Value;
use tfsdk_model::rest::path::has_parameter;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freshness {
    /// Any listing will do that no write of this process has outdated.
    Any,
    /// As a refresh reads, but from no earlier reply: the handler has read the object before.
    Repeated,
    New,
}

/// By the resource's type and the path of its list.
#[derive(Default)]
pub(super) struct Listings(Mutex<HashMap<String, Parent>>);

#[derive(Default)]
struct Parent {
    /// By the first request, in whose query, headers or body a field may choose what is listed.
    listings: HashMap<String, Arc<Listing>>,
    writers: usize,
}

/// While one lives, no listing of its parent is shared.
pub(super) struct Writing<'a>(&'a Listings, String);

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).entry(self.1.clone()).or_default().writers -= 1;
    }
}

/// One pass over a list. Whoever needs the next page fetches it.
pub(super) struct Listing {
    pub(super) progress: tokio::sync::Mutex<Progress>,
    /// Apart from the progress, so that an item can be had while a later page is fetched.
    items: Mutex<Items>,
    pub(super) demand: Demand,
    pub(super) survey: OnceLock<Survey>,
    /// The pass that confirms this one, for all who have not found their object.
    pub(super) next: OnceLock<Arc<Listing>>,
}

impl Listing {
    pub(super) fn item(&self, key: &Key) -> Option<Document> {
        lock(&self.items).get(key)
    }

    pub(super) fn keys(&self) -> Vec<Key> {
        lock(&self.items).keys.clone()
    }
}

#[derive(Default)]
struct Items {
    /// As the list has them, which for a long one is packed.
    pages: Vec<Vec<Document>>,
    /// The index of its page, and in that.
    by_key: HashMap<Key, (u32, u32)>,
    /// In the order of the pages. One that comes twice shows that they have shifted.
    keys: Vec<Key>,
}

impl Items {
    fn get(&self, key: &Key) -> Option<Document> {
        let (page, index) = self.by_key.get(key)?;
        Some(self.pages[*page as usize][*index as usize].clone())
    }
}

pub(super) struct Progress {
    pub(super) pages: Pages,
    /// An error is kept as its text, for all who share the listing.
    end: Option<Result<End, String>>,
    /// How long to wait before the first page.
    delay: Duration,
}

impl Progress {
    pub(super) fn has_ended(&self) -> bool {
        self.end.is_some()
    }
}

/// What tells an object from the others of its list: its texts as a JSON array, which takes one allocation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key(Arc<str>);

impl Key {
    pub(super) fn to_lowercase(&self) -> String {
        self.0.to_lowercase()
    }

    pub(super) fn parts(&self) -> Vec<String> {
        serde_json::from_str(&self.0).expect("it was written as that")
    }
}

impl FromIterator<String> for Key {
    fn from_iter<I: IntoIterator<Item = String>>(parts: I) -> Self {
        Self(serde_json::Value::from_iter(parts).to_string().into())
    }
}

impl<P> Call<'_, P> {
    pub(crate) fn pages(&self, parent: &Value) -> Result<Pages> {
        let list = self.definition.list.clone().unwrap_or_default();
        let pages = self
            .request(&self.definition.list_route(), parent)?
            .pages(list.paging);
        Ok(list
            .items
            .as_deref()
            .into_iter()
            .fold(pages, Pages::items_at))
    }

    pub(super) fn unwrap_item(&self, item: &Document) -> Result<Document> {
        let (key, item) = match item.items() {
            [key @ Document::String(_), value] => (Some(key), value),
            _ => (None, item),
        };
        let envelope = self.definition.list_route().envelope;
        let inner = place::find(item, envelope).map(|it| it.into_owned());
        let mut inner =
            inner.ok_or_else(|| not_the_object(&format!("An item has no `{envelope}`.")))?;
        match key {
            Some(key) if inner.is_object() => {
                place::put(&mut inner, &self.own_key_place(), key.clone())
            }
            Some(_) => {}
            None => inner = self.as_object(&inner),
        }
        Ok(inner)
    }

    /// A bare name or ID stands for an object that has only that.
    pub(super) fn as_object(&self, item: &Document) -> Document {
        if item.text().is_none() {
            return item.clone();
        }
        let mut object = Document::EMPTY;
        place::put(&mut object, &self.own_key_place(), item.clone());
        object
    }

    fn own_key_place(&self) -> String {
        let key = self
            .definition
            .keys()
            .pop()
            .and_then(|it| self.definition.attribute(it).ok());
        key.map(|it| self.definition.options.told_at(it).into_owned())
            .unwrap_or_default()
    }

    /// Whether the item is all that the API keeps of a deleted object.
    pub(crate) fn is_tombstone(&self, item: &Document) -> bool {
        let sign = self
            .definition
            .gone
            .as_ref()
            .filter(|it| it.at.is_some() && it.status.is_empty());
        sign.is_some_and(|sign| {
            self.unwrap_item(item)
                .is_ok_and(|it| signs::is_in(&it, sign))
        })
    }

    fn parent_of(&self, object: &Value) -> Result<String> {
        let definition = self.definition;
        Ok(format!(
            "{} {}",
            definition.type_name,
            definition.render(definition.list_route().path, object)?
        ))
    }

    pub(super) fn start_writing(&self, object: &Value) -> Option<Writing<'_>> {
        let (listings, parent) = (&self.client.shared().listings, self.parent_of(object).ok()?);
        let mut all = lock(&listings.0);
        let entry = all.entry(parent.clone()).or_default();
        entry.listings.clear();
        entry.writers += 1;
        Some(Writing(listings, parent))
    }

    pub(super) fn freshness_of_read(&self, known: &Value) -> Freshness {
        let object = (&self.definition.type_name, self.wanted_key(known).ok());
        match self.cx.is_first_request_for(object) {
            true => Freshness::Any,
            false => Freshness::Repeated,
        }
    }

    /// A handler that has a configuration may have changed the object by a request of its own.
    pub(super) fn is_refresh(&self, freshness: Freshness) -> bool {
        freshness == Freshness::Any && self.cx.raw_config().is_null()
    }

    pub(super) fn listing(&self, object: &Value, freshness: Freshness) -> Result<Arc<Listing>> {
        let new = self.new_listing(object, Duration::ZERO)?;
        let question = self
            .request(&self.definition.list_route(), object)?
            .question();
        let mut all = lock(&self.client.shared().listings.0);
        let parent = all.entry(self.parent_of(object)?).or_default();
        if !self.is_refresh(freshness) || parent.writers > 0 {
            return Ok(new);
        }
        Ok(parent.listings.entry(question).or_insert(new).clone())
    }

    pub(super) fn new_listing(&self, object: &Value, delay: Duration) -> Result<Arc<Listing>> {
        let pages = self.pages(object)?;
        let progress = Progress {
            pages: if self.definition.options.read.from_list {
                pages.distrusting_total()
            } else {
                pages
            },
            end: None,
            delay,
        };
        Ok(Arc::new(Listing {
            progress: progress.into(),
            items: Mutex::default(),
            demand: Demand::default(),
            survey: OnceLock::new(),
            next: OnceLock::new(),
        }))
    }

    pub(super) fn own_keys(&self) -> impl Iterator<Item = &str> {
        let list = self.definition.list_route().path;
        self.definition
            .keys()
            .into_iter()
            .filter(move |key| !has_parameter(list, key))
    }

    pub(super) fn key_of_item(&self, item: &Document) -> Result<Key> {
        let key = self
            .own_keys()
            .map(|key| self.text_of(key, &self.told(key, item)));
        key.collect::<Option<_>>()
            .ok_or_else(|| not_the_object("An item of the list lacks its ID."))
    }

    pub(super) fn wanted_key(&self, known: &Value) -> Result<Key> {
        self.own_keys()
            .map(|key| self.definition.parameter(key, known))
            .collect()
    }

    /// Fetches pages until one has the object's item.
    pub(super) async fn search(
        &self,
        listing: &Listing,
        known: &Value,
        absence: Absence,
    ) -> Result<Result<Document, End>> {
        let wanted = self.wanted_key(known)?;
        loop {
            if let Some(item) = listing.item(&wanted) {
                return Ok(Ok(item));
            }
            let mut progress = self.cx.interruptible(listing.progress.lock()).await?;
            match progress.end.clone() {
                _ if listing.item(&wanted).is_some() => {}
                Some(Ok(end)) => return Ok(self.find_respelt(listing, known).ok_or(end)),
                Some(Err(said)) => return Err(said.into()),
                None => self.fetch_pages(listing, &mut progress, 1, absence).await?,
            }
        }
    }

    /// Side by side, if they are several. An error ends the listing for all who share it.
    pub(super) async fn fetch_pages(
        &self,
        listing: &Listing,
        progress: &mut Progress,
        count: u64,
        absence: Absence,
    ) -> Result<()> {
        let mut fetch = async || -> Result<()> {
            if count > 1 {
                progress.pages.fetch_ahead(count, self.cx).await?;
            }
            for _ in 0..count {
                self.fetch_page(listing, progress, absence).await?;
            }
            Ok(())
        };
        let fetched = fetch().await;
        fetched.inspect_err(|error| progress.end = Some(Err(error.to_string())))
    }

    async fn fetch_page(
        &self,
        listing: &Listing,
        progress: &mut Progress,
        absence: Absence,
    ) -> Result<()> {
        self.cx
            .interruptible(tokio::time::sleep(std::mem::take(&mut progress.delay)))
            .await?;
        let items = match progress.pages.advance(Some(absence), self.cx).await? {
            Ok(items) => items,
            Err(end) => {
                progress.end = Some(Ok(end));
                return Ok(());
            }
        };
        let mut listed = lock(&listing.items);
        let Items {
            pages,
            by_key,
            keys,
        } = &mut *listed;
        by_key.reserve(items.len());
        keys.reserve(items.len());
        let page = pages.len();
        pages.push(items);
        for (index, item) in pages[page].iter().enumerate() {
            let open = item.unpacked();
            if self.is_tombstone(&open) {
                continue;
            }
            let object = self.unwrap_item(&open)?;
            let key = self.key_of_item(&object)?;
            self.learn_secrets(&object);
            keys.push(key.clone());
            by_key.insert(key, (page as u32, index as u32));
        }
        Ok(())
    }
}
