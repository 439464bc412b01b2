//! Which failed attempts are repeated, and when.

use super::{NoReply, Reply};
use reqwest::StatusCode;
use std::time::{Duration, SystemTime};

/// For what may well be lasting. Some APIs answer 500 to a request that they will never take.
const FEW_ATTEMPTS: u32 = 3;
/// For a gateway's errors, which usually pass. The waits add up to about 12 seconds.
const MANY_ATTEMPTS: u32 = 8;
/// A number of seconds that is greater is a time since 1970, and one a thousand times that is in milliseconds.
const LONGEST_SPAN: f64 = 1e9;

/// Whether a request may be sent again after it may have been carried out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repetition {
    Harmless,
    Harmful,
}

impl NoReply {
    pub(super) fn is_worth_repeating(&self, repetition: Repetition, attempts: u32) -> bool {
        let is_safe = matches!(self, Self::Unsent(_)) || repetition == Repetition::Harmless;
        is_safe && attempts < FEW_ATTEMPTS
    }
}

impl Reply {
    /// The least time to wait before another attempt; `None` if there is to be none.
    pub(super) fn wait_to_repeat(&self, repetition: Repetition, attempts: u32) -> Option<Duration> {
        let asked = self.retry_after();
        let until_allowed = asked.or_else(|| self.until_limit_resets());
        // Where the API has refused to start on it, this ends with the call's own time.
        let allowed = match self.status() {
            StatusCode::TOO_MANY_REQUESTS => return Some(until_allowed.unwrap_or_default()),
            StatusCode::FORBIDDEN => return until_allowed,
            StatusCode::CONFLICT => return asked,
            _ if repetition == Repetition::Harmful => 0,
            StatusCode::SERVICE_UNAVAILABLE if asked.is_some() => u32::MAX,
            StatusCode::BAD_GATEWAY
            | StatusCode::SERVICE_UNAVAILABLE
            | StatusCode::GATEWAY_TIMEOUT => MANY_ATTEMPTS,
            StatusCode::INTERNAL_SERVER_ERROR | StatusCode::REQUEST_TIMEOUT => FEW_ATTEMPTS,
            _ => 0,
        };
        (attempts < allowed).then(|| asked.unwrap_or_default())
    }

    /// It is in seconds, or a date.
    pub(crate) fn retry_after(&self) -> Option<Duration> {
        self.time_until(self.header("retry-after")?)
    }

    fn until_limit_resets(&self) -> Option<Duration> {
        let mut prefixes = ["x-ratelimit", "x-rate-limit", "ratelimit"].into_iter();
        prefixes.find_map(|prefix| {
            self.header(&format!("{prefix}-remaining"))
                .filter(|it| it.trim() == "0")?;
            self.time_until(self.header(&format!("{prefix}-reset"))?)
        })
    }

    /// By the API's clock, if it tells the time.
    fn time_until(&self, text: &str) -> Option<Duration> {
        let span = |seconds: f64| Duration::try_from_secs_f64(seconds).ok();
        let time = match text.trim().parse::<f64>() {
            Ok(seconds) if seconds < LONGEST_SPAN => return span(seconds),
            Ok(seconds) if seconds < LONGEST_SPAN * 1e3 => SystemTime::UNIX_EPOCH + span(seconds)?,
            Ok(milliseconds) => SystemTime::UNIX_EPOCH.checked_add(span(milliseconds / 1e3)?)?,
            Err(_) => httpdate::parse_http_date(text.trim()).ok()?,
        };
        let now = self
            .header("date")
            .and_then(|it| httpdate::parse_http_date(it).ok());
        Some(
            time.duration_since(now.unwrap_or_else(SystemTime::now))
                .unwrap_or_default(),
        )
    }
}
