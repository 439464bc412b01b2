use crate::field::format_duration;
use crate::value::hash_of;
use crate::{Context, Error, Result};
use std::time::Duration;
use tokio::time::Instant;

/// How to wait between attempts: doubling, with jitter, until the call is interrupted or times out.
/// An attempt in flight is never dropped, so that it can still report what it created.
///
/// ```
/// # use std::time::Duration;
/// # async fn wait<P>(cx: &tfsdk::Context<P>) -> tfsdk::Result<()> {
/// let patient = tfsdk::Backoff::new().first_wait(Duration::from_secs(5));
/// patient.poll(cx, async || Ok(std::fs::exists("ready")?.then_some(()))).await
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    first_wait: Duration,
    longest_wait: Duration,
    limit: Option<Duration>,
}

const LIMIT_WITHOUT_TIMEOUT: Duration = Duration::from_secs(20 * 60);

impl Default for Backoff {
    fn default() -> Self {
        Self::new()
    }
}

impl Backoff {
    /// Waits from 100 ms up to 10 s. Gives up after 20 minutes unless the call has a timeout.
    pub const fn new() -> Self {
        Self {
            first_wait: Duration::from_millis(100),
            longest_wait: Duration::from_secs(10),
            limit: None,
        }
    }

    /// Sets the first wait.
    #[must_use]
    pub const fn first_wait(mut self, wait: Duration) -> Self {
        self.first_wait = wait;
        self
    }

    /// Sets the longest wait.
    #[must_use]
    pub const fn longest_wait(mut self, wait: Duration) -> Self {
        self.longest_wait = wait;
        self
    }

    /// Gives up after this long, even if the call's timeout is later.
    #[must_use]
    pub const fn give_up_after(mut self, limit: Duration) -> Self {
        self.limit = Some(limit);
        self
    }

    /// Repeats `attempt` while it fails with a [`retryable`](Error::retryable) error.
    pub async fn retry<P, T>(
        self,
        cx: &Context<P>,
        mut attempt: impl AsyncFnMut() -> Result<T>,
    ) -> Result<T> {
        self.poll(cx, async || attempt().await.map(Some)).await
    }

    /// Repeats `attempt` until it returns `Some`. Retryable errors count as "not yet".
    pub async fn poll<P, T>(
        self,
        cx: &Context<P>,
        mut attempt: impl AsyncFnMut() -> Result<Option<T>>,
    ) -> Result<T> {
        let limit = self
            .limit
            .or(cx.deadline().is_none().then_some(LIMIT_WITHOUT_TIMEOUT));
        let (started, mut wait) = (Instant::now(), self.first_wait);
        loop {
            let failure = match attempt().await {
                Ok(Some(value)) => return Ok(value),
                Err(error) if !error.is_retryable() => return Err(error),
                other => other.err(),
            };
            let jittered = wait.mul_f64(0.75 + (hash_of(started.elapsed()) % 256) as f64 / 1024.0);
            let pause = jittered.max(
                failure
                    .as_ref()
                    .and_then(Error::retry_wait)
                    .unwrap_or_default(),
            );
            let waited = match limit {
                Some(limit) if started.elapsed().saturating_add(pause) > limit => {
                    Err(Error::new("Timed out")
                        .detail(format!("Gave up within {}.", format_duration(limit))))
                }
                _ => cx.interruptible(tokio::time::sleep(pause)).await,
            };
            waited.map_err(|error| match failure {
                Some(last) => error.detail(format!("The last attempt failed: {last}")),
                None => error,
            })?;
            wait = wait.saturating_mul(2).min(self.longest_wait);
        }
    }
}
