//! The writes that a client is sending, since they shift the pages of a list that is being read.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

#[derive(Default)]
pub(crate) struct Writes {
    /// Each write shares it.
    in_flight: RwLock<()>,
    started: AtomicU64,
}

impl Writes {
    pub(super) async fn start(&self) -> RwLockReadGuard<'_, ()> {
        let in_flight = self.in_flight.read().await;
        self.started.fetch_add(1, SeqCst);
        in_flight
    }

    /// Gives a test of whether any write has been in flight since this call.
    pub(crate) fn watch(&self) -> impl Fn() -> bool {
        let started = self.started.load(SeqCst);
        let was_in_flight = self.in_flight.try_write().is_err();
        move || was_in_flight || self.started.load(SeqCst) != started
    }

    /// Waits for those in flight. Later ones wait until the result is dropped.
    pub(crate) async fn hold_back(&self) -> RwLockWriteGuard<'_, ()> {
        self.in_flight.write().await
    }
}
