//! Which failed attempts are repeated.

use super::Reply;
use reqwest::StatusCode;
use std::time::{Duration, SystemTime};
use tfsdk::Error;

/// For what may well be lasting. Some APIs answer 500 to a request that they will never take.
const FEW_ATTEMPTS: u32 = 3;
/// For a gateway's errors, which usually pass. The waits add up to about 12 seconds.
const MANY_ATTEMPTS: u32 = 8;

/// Whether a request may be sent again after it may have been carried out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repetition {
    Harmless,
    Harmful,
}

/// An attempt that got no whole reply.
pub(super) enum Failure {
    /// The API cannot have seen it.
    Unsent(Error),
    /// The API may have carried it out.
    Unanswered(Error),
    Final(Error),
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let is_unsent = error.is_connect();
        // A URL's query may hold anything.
        let error = error.without_url().into();
        if is_unsent {
            Self::Unsent(error)
        } else {
            Self::Unanswered(error)
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

impl Failure {
    pub(super) fn into_error(self) -> Error {
        let (Self::Unsent(error) | Self::Unanswered(error) | Self::Final(error)) = self;
        error
    }

    pub(super) fn is_worth_repeating(&self, repetition: Repetition, attempts: u32) -> bool {
        let is_safe = match self {
            Self::Unsent(_) => true,
            Self::Unanswered(_) => repetition == Repetition::Harmless,
            Self::Final(_) => false,
        };
        is_safe && attempts < FEW_ATTEMPTS
    }
}

/// The least time to wait before another attempt; `None` if there is to be none.
pub(super) fn wait_after(reply: &Reply, repetition: Repetition, attempts: u32) -> Option<Duration> {
    let asked = retry_after(reply);
    let allowed = match reply.status() {
        // The API has refused to start on it. This ends with the call's own time.
        StatusCode::TOO_MANY_REQUESTS => u32::MAX,
        _ if repetition == Repetition::Harmful => 0,
        StatusCode::SERVICE_UNAVAILABLE if asked.is_some() => u32::MAX,
        StatusCode::BAD_GATEWAY | StatusCode::SERVICE_UNAVAILABLE | StatusCode::GATEWAY_TIMEOUT => {
            MANY_ATTEMPTS
        }
        StatusCode::INTERNAL_SERVER_ERROR | StatusCode::REQUEST_TIMEOUT => FEW_ATTEMPTS,
        _ => 0,
    };
    (attempts < allowed).then(|| asked.unwrap_or_default())
}

/// It is in seconds, or a date.
fn retry_after(reply: &Reply) -> Option<Duration> {
    let text = reply.header("retry-after")?.trim();
    let seconds = text
        .parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok());
    let date = || httpdate::parse_http_date(text).ok();
    seconds.or_else(|| {
        Some(
            date()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    })
}
