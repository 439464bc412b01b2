use super::writes::Lull;
use crate::sync::lock;
use crate::{Context, Result};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use tfsdk_model::READS_BEFORE_LISTING;
use tokio::sync::OnceCell;

/// Lets the reads of one process share a listing of their parent, so that refreshing 500 objects
/// takes a few requests. Keep one in the client for each type of object `T`.
///
/// ```
/// use tfsdk::{Context, Listings, Result};
/// # #[derive(Clone)] struct Record { id: String }
/// # async fn list_records(_: &str) -> Result<Vec<Record>> { Ok(Vec::new()) }
/// # async fn get_record(_: &str, _: &str) -> Result<Option<Record>> { Ok(None) }
///
/// async fn read<P>(records: &Listings<Record>, zone: &str, id: &str, cx: &Context<P>) -> Result<Option<Record>> {
///     let list = async || {
///         let all = list_records(zone).await?;
///         Ok(all.into_iter().map(|record| (record.id.clone(), record)))
///     };
///     records.find(zone, id, cx, list, async || get_record(zone, id).await).await
/// }
/// ```
///
/// It never serves what this provider has made stale: each create, update, delete or action discards
/// all listings, and while one is running every object is read by itself.
pub struct Listings<T>(Mutex<Current<T>>);

/// The objects by their ID. It is empty if the listing failed.
type Listing<T> = OnceCell<HashMap<String, T>>;

struct Current<T> {
    made_in: Option<Lull>,
    /// With the number of reads that have asked for it.
    by_parent: HashMap<String, (Arc<Listing<T>>, u64)>,
}

impl<T> Default for Listings<T> {
    fn default() -> Self {
        Self(Mutex::new(Current {
            made_in: None,
            by_parent: HashMap::new(),
        }))
    }
}

impl<T: Clone> Listings<T> {
    /// The object `id` of `parent`, or `None` if it is gone.
    ///
    /// The fifth caller for a parent runs `list`, which returns every object with its ID, and later ones
    /// wait for it. `read_one` is asked for the first four; for what the listing lacks, since a listing may lag
    /// or skip an object between pages; for what one handler asks for again; and for everything, if `list` fails.
    pub async fn find<P, Listed: IntoIterator<Item = (String, T)>>(
        &self,
        parent: &str,
        id: &str,
        cx: &Context<P>,
        list: impl AsyncFnOnce() -> Result<Listed>,
        read_one: impl AsyncFnOnce() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if let Some(lull) = cx.scope.lull()
            && cx.is_first_request_for((std::ptr::from_ref(self).addr(), parent, id))
            && let Some(listing) = self.listing(parent, lull)
        {
            let objects = cx
                .interruptible(listing.get_or_init(|| by_id(list)))
                .await?;
            if let Some(object) = objects.get(id).filter(|_| cx.scope.lull() == Some(lull)) {
                return Ok(Some(object.clone()));
            }
        }
        read_one().await
    }

    /// Discards the listing of `parent`. Creates, updates, deletes and actions need not call this.
    pub fn invalidate(&self, parent: &str) {
        lock(&self.0).by_parent.remove(parent);
    }

    /// `None` while so few reads have come that a list may cost more than it saves.
    fn listing(&self, parent: &str, lull: Lull) -> Option<Arc<Listing<T>>> {
        let mut current = lock(&self.0);
        if current.made_in < Some(lull) {
            current.made_in = Some(lull);
            current.by_parent.clear();
        }
        let (listing, reads) = current.by_parent.entry(parent.to_owned()).or_default();
        *reads += 1;
        (*reads > READS_BEFORE_LISTING).then(|| listing.clone())
    }
}

async fn by_id<T, Listed: IntoIterator<Item = (String, T)>>(
    list: impl AsyncFnOnce() -> Result<Listed>,
) -> HashMap<String, T> {
    match list().await {
        Ok(listed) => listed.into_iter().collect(),
        Err(error) => {
            tracing::warn!("cannot list, so reading one by one: {error}");
            HashMap::new()
        }
    }
}
