//! How a handler learns that it should stop.

use crate::Error;
use crate::field::format_duration;
use std::sync::OnceLock;
use std::time::Duration;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Copy)]
pub(crate) struct Timeout {
    pub(crate) limit: Duration,
    pub(crate) deadline: Instant,
}

#[derive(Default)]
pub(crate) struct Interrupt {
    /// Cancelled by the host's Stop, by its hanging up, or by the timeout.
    pub(crate) stop_requested: CancellationToken,
    pub(crate) timeout: OnceLock<Timeout>,
    /// For a create: cancelled once it has stored its object, or has timed out.
    pub(crate) until_stored: OnceLock<CancellationToken>,
}

impl Interrupt {
    pub(crate) fn is_requested(&self) -> bool {
        self.stop_requested.is_cancelled()
    }

    /// Ends once the call is asked to stop, and to drop it would orphan nothing or its time is up.
    pub(crate) async fn until_may_be_dropped(&self) {
        self.stop_requested.cancelled().await;
        if let Some(until_stored) = self.until_stored.get() {
            until_stored.cancelled().await;
        }
    }

    pub(crate) fn allow_dropping(&self) {
        self.until_stored.get().inspect(|it| it.cancel());
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.timeout.get().map(|timeout| timeout.deadline)
    }

    /// Why the handler was asked to stop.
    pub(crate) fn error(&self) -> Error {
        match self.timeout.get() {
            Some(timeout) if timeout.deadline <= Instant::now() => Error::new("Timed out").detail(format!(
                "The operation did not finish within {}. The `timeouts` block can allow it longer.",
                format_duration(timeout.limit)
            )),
            _ => Error::new("Interrupted").detail("The operation was stopped before it finished."),
        }
    }
}
