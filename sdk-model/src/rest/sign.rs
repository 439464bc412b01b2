//! How an API says something by other means than the usual status.

use crate::Json;
use serde::{Deserialize, Serialize};

/// The options in `gone(…)` and `failed(…)`. A reply shows the sign if it fits all that are given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sign {
    /// With none, any status of success.
    pub status: Vec<u16>,
    /// The body has a value at this place that is not null, false, zero or empty.
    pub at: Option<String>,
    /// That value is one of these instead.
    pub is: Vec<Json>,
    /// The body has this text, in any case.
    pub says: Option<String>,
    /// The body has nothing in it.
    pub empty: bool,
}

impl Sign {
    /// Whether the body has words of the API's own, which nothing in front of it would answer.
    pub fn has_words(&self) -> bool {
        self.at.is_some() || self.says.is_some()
    }

    pub(super) fn flaw(&self) -> Option<&'static str> {
        if !self.is.is_empty() && self.at.is_none() {
            return Some("`is` needs the place that it is `at`");
        }
        let is_any_success =
            self.status.iter().all(|it| *it == 200) && !self.has_words() && !self.empty;
        is_any_success.then_some(
            "every reply would fit this; give a `status` of failure, `at`, `says` or `empty`",
        )
    }
}
