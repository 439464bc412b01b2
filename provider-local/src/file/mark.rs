//! A yes or no in private state.

use serde::{Deserialize, Serialize};

/// Stored as `true` or `null`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<bool>", into = "Option<bool>")]
pub(crate) enum Mark {
    #[default]
    Clear,
    Set,
}

impl Mark {
    pub(super) fn is_set(self) -> bool {
        self == Self::Set
    }
}

impl From<Option<bool>> for Mark {
    fn from(stored: Option<bool>) -> Self {
        match stored {
            Some(_) => Self::Set,
            None => Self::Clear,
        }
    }
}

impl From<Mark> for Option<bool> {
    fn from(mark: Mark) -> Self {
        mark.is_set().then_some(true)
    }
}
