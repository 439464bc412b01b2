//! Gives each call a thread, and answers for it if it will not return.

use super::runner::{GRACE, Runner};
use super::workers;
use crate::Error;
use crate::sync::lock;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

/// How long a handler's thread gets to drop it, before it is taken to be blocked.
const UNWINDING: Duration = Duration::from_millis(500);

/// The host kills the process two seconds after Shutdown, of which ending the calls may take 0.6.
const LAST_WORK: Duration = Duration::from_secs(1);

/// Makes a reply; given an error, the reply for having failed with it, which must not block.
pub(crate) type Work = Arc<dyn Fn(Option<Error>) -> Vec<u8> + Send + Sync>;

pub(crate) struct Supervisor {
    /// Replaced by each Stop, which interrupts only the calls in flight.
    stop_requested: Mutex<CancellationToken>,
    closing: CancellationToken,
    /// Has a receiver for each thread at work.
    at_work: watch::Sender<()>,
}

impl Supervisor {
    pub(crate) fn new() -> Self {
        Self {
            stop_requested: Mutex::default(),
            closing: CancellationToken::new(),
            at_work: watch::Sender::new(()),
        }
    }

    /// A runner for a new call. Its timeout is kept by the current runtime.
    pub(crate) fn runner(&self) -> Runner {
        Runner::new(
            lock(&self.stop_requested).child_token(),
            self.closing.child_token(),
            Handle::current(),
        )
    }

    pub(crate) fn interrupt_all(&self) {
        std::mem::take(&mut *lock(&self.stop_requested)).cancel();
    }

    /// Drops every handler, which kills the child processes that they own.
    pub(crate) async fn close(&self) {
        self.closing.cancel();
        let _ = tokio::time::timeout(UNWINDING, self.at_work.closed()).await;
    }

    /// Runs what comes after the last call, and leaves it behind when its time is up.
    pub(crate) async fn run_last(work: impl FnOnce(Runner) + Send + 'static) {
        let runner = Self::new().runner();
        let finished = spawn_blocking(move || work(runner));
        if tokio::time::timeout(LAST_WORK, finished).await.is_err() {
            tracing::warn!("the provider's `close` did not finish within {LAST_WORK:?}");
        }
    }

    pub(crate) async fn supervise(&self, work: Work, runner: &Runner) -> Vec<u8> {
        let failure = tokio::select! {
            biased;
            finished = self.on_a_thread(&work, None) => match finished {
                Ok(reply) => return reply,
                Err(crash) => Error::from(crash),
            },
            failure = until_blocked(runner) => failure,
        };
        self.fail(work, failure).await
    }

    pub(crate) async fn fail(&self, work: Work, failure: Error) -> Vec<u8> {
        match self.on_a_thread(&work, Some(failure)).await {
            Ok(reply) => reply,
            // With no thread to be had, failing here is better than an empty reply, which would
            // forget the object.
            Err(no_thread) => work(Some(Error::from(no_thread))),
        }
    }

    async fn on_a_thread(&self, work: &Work, failure: Option<Error>) -> io::Result<Vec<u8>> {
        let work = work.clone();
        let counted = self.at_work.subscribe();
        workers::run(move || {
            let _counted = counted;
            work(failure)
        })
        .await
    }
}

/// Ends only when a handler should have been dropped by now, and so must be blocking its thread.
async fn until_blocked(runner: &Runner) -> Error {
    runner.interrupt.until_may_be_dropped().await;
    tokio::time::sleep(GRACE + UNWINDING).await;
    runner
        .interrupt
        .error()
        .detail("The provider's code is blocked, and was left running.")
}
