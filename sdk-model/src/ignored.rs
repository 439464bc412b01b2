//! The usual ways in which an API respells text.

use serde::{Deserialize, Serialize};

/// The options in `ignore(…)`: the differences between two texts that are no change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ignored {
    /// Capitals.
    pub case: bool,
    /// White space at either end.
    pub whitespace: bool,
    /// Whether it starts with this.
    pub prefix: Option<String>,
    /// Whether it ends with this.
    pub suffix: Option<String>,
    /// The order of the parts that have this between them.
    pub order: Option<String>,
    /// The units of a duration. A bare number is in seconds.
    pub units: bool,
    /// What a time has below this unit.
    pub below: Option<Precision>,
}

/// A unit of time, by its number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Precision {
    Second = 1,
    Minute = 60,
    Hour = 3_600,
    Day = 86_400,
}
