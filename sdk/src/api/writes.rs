//! Counts a provider's creates, updates, deletes and actions, since any of them may outdate a listing.

use crate::sync::lock;
use std::sync::Mutex;

#[derive(Default)]
pub(crate) struct Writes(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    started: u64,
    ended: u64,
}

/// A stretch of time in which nothing is written. A later one is greater.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Lull(u64);

/// A write in flight.
pub(crate) struct Write<'a>(&'a Writes);

impl Writes {
    /// For unit tests, whose handlers are called directly, and so may write at any time.
    #[cfg(feature = "cli")]
    pub(crate) fn unending() -> Self {
        Self(Mutex::new(Counts {
            started: 1,
            ended: 0,
        }))
    }

    pub(crate) fn start(&self) -> Write<'_> {
        lock(&self.0).started += 1;
        Write(self)
    }

    /// `None` while something is being written.
    pub(super) fn lull(&self) -> Option<Lull> {
        let counts = lock(&self.0);
        (counts.started == counts.ended).then_some(Lull(counts.ended))
    }
}

impl Drop for Write<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).ended += 1;
    }
}
