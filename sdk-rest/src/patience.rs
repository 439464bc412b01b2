use std::time::Duration;
use tfsdk::{Context, Result};
use tokio::time::{Instant, sleep_until};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A while in which to try again, after which the caller goes by what it saw last.
pub(crate) struct Patience {
    end: Instant,
    pause: Duration,
}

impl Patience {
    pub(crate) fn of(time: Duration) -> Self {
        Self {
            end: Instant::now() + time,
            pause: FIRST_PAUSE,
        }
    }

    /// Returns whether to try again. It fails if the call is interrupted or times out.
    pub(crate) async fn pause<P>(&mut self, cx: &Context<P>) -> Result<bool> {
        if Instant::now() >= self.end {
            return Ok(false);
        }
        cx.interruptible(sleep_until(self.end.min(Instant::now() + self.pause)))
            .await?;
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        Ok(true)
    }
}
