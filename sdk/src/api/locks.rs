use crate::sync::lock;
use crate::{Context, Result};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use tokio::sync::{Mutex as Queue, OwnedMutexGuard};

/// A lock for each key, so that changes to one parent object take turns. Keep it in the client.
///
/// ```
/// # async fn add_rule<P>(locks: &tfsdk::Locks, cx: &tfsdk::Context<P>) -> tfsdk::Result<()> {
/// let _turn = locks.lock("firewall/edge", cx).await?;
/// // Read the firewall, add a rule, and write it back.
/// # Ok(())
/// # }
/// ```
#[derive(Default)]
pub struct Locks(Mutex<HashMap<String, Weak<Queue<()>>>>);

/// Holds one of the [`Locks`] until it is dropped.
#[derive(Debug)]
#[must_use = "the lock is released when this is dropped"]
pub struct Turn {
    _guard: OwnedMutexGuard<()>,
}

impl Locks {
    /// Waits for the key, in order of arrival. It fails if the call is interrupted or times out first.
    pub async fn lock<P>(&self, key: &str, cx: &Context<P>) -> Result<Turn> {
        let _guard = cx.interruptible(self.queue(key).lock_owned()).await?;
        Ok(Turn { _guard })
    }

    fn queue(&self, key: &str) -> Arc<Queue<()>> {
        let mut queues = lock(&self.0);
        queues.retain(|_, queue| queue.strong_count() > 0);
        queues.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let queue = Arc::default();
            queues.insert(key.to_owned(), Arc::downgrade(&queue));
            queue
        })
    }
}
