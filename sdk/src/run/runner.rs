//! Drives the handlers of one call, and ends them when they must end.

use super::runtime::Executor;
use super::{Stopwatch, panic};
use crate::Result;
use crate::api::interrupt::{Interrupt, Timeout};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::task::AbortHandle;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// How long a handler may go on after it is asked to stop.
pub(super) const GRACE: Duration = Duration::from_secs(5);

/// A handler's future. It stays on one thread, so it need not be `Send`.
pub(crate) type Task<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

pub(crate) struct Runner {
    pub(crate) interrupt: Arc<Interrupt>,
    /// Drops the handler at once, with no grace.
    abort: CancellationToken,
    /// Keeps the timeout, out of reach of a handler that blocks.
    clock: Handle,
    executor: Executor,
    timer: OnceLock<AbortHandle>,
    is_unfinished: AtomicBool,
}

impl Runner {
    pub(crate) fn new(
        stop_requested: CancellationToken,
        abort: CancellationToken,
        clock: Handle,
    ) -> Self {
        let interrupt = Interrupt {
            stop_requested,
            ..Interrupt::default()
        };
        Self {
            interrupt: Arc::new(interrupt),
            abort,
            clock,
            executor: Executor::Shared,
            timer: OnceLock::new(),
            is_unfinished: AtomicBool::new(false),
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn on(mut self, executor: Executor) -> Self {
        self.executor = executor;
        self
    }

    /// Asks the handler to stop once `limit` has passed. A call has at most one timeout.
    pub(crate) fn start_timeout(&self, limit: Duration) {
        let Some(deadline) = Instant::now().checked_add(limit) else {
            return;
        };
        self.interrupt
            .timeout
            .get_or_init(|| Timeout { limit, deadline });
        let interrupt = self.interrupt.clone();
        let timer = async move {
            tokio::time::sleep_until(deadline).await;
            interrupt.stop_requested.cancel();
            interrupt.allow_dropping();
        };
        self.timer
            .get_or_init(|| self.clock.spawn(timer).abort_handle());
    }

    /// The host waits for the handler, and ends the process if the user insists.
    pub(crate) fn spare_until_stored(&self) {
        self.interrupt
            .until_stored
            .get_or_init(CancellationToken::new);
    }

    pub(crate) fn abort(&self) {
        self.abort.cancel();
    }

    pub(crate) fn is_aborted(&self) -> bool {
        self.abort.is_cancelled()
    }

    /// Whether the last handler started, but did not get to end as it chose: it panicked, was
    /// interrupted, or is blocked.
    pub(crate) fn was_cut_short(&self) -> bool {
        self.is_unfinished.load(Ordering::Relaxed)
    }

    /// Says that the task only waited for its turn, so that nothing is half done.
    pub(crate) fn note_handler_never_started(&self) {
        self.is_unfinished.store(false, Ordering::Relaxed);
    }

    /// Runs a handler on this thread, which it is therefore free to block.
    pub(crate) fn run(&self, name: &'static str, task: Task<'_, ()>) -> Result<()> {
        tracing::debug!("calling the provider's `{name}`");
        let stopwatch = Stopwatch::start();
        let result = panic::catch(|| self.executor.block_on(self.until_dropped(task)));
        tracing::debug!(
            duration_ms = stopwatch.milliseconds(),
            ok = result.is_ok(),
            "the provider's `{name}` returned"
        );
        result
    }

    async fn until_dropped(&self, task: Task<'_, ()>) -> Result<()> {
        self.is_unfinished.store(true, Ordering::Relaxed);
        let out_of_grace = async {
            self.interrupt.until_may_be_dropped().await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            biased;
            result = task => {
                self.is_unfinished.store(self.interrupt.is_requested(), Ordering::Relaxed);
                result
            }
            () = out_of_grace => Err(self.interrupt.error()),
            () = self.abort.cancelled() => Err(self.interrupt.error()),
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if let Some(timer) = self.timer.get() {
            timer.abort();
        }
    }
}
