//! What the simulation needs of Terraform, or of what stands in for it.

use serde_json::Value as Json;
use std::time::Duration;
use tfsdk_test::Change;

/// The whole configuration.
#[derive(Clone, Debug, Default)]
pub struct Configuration {
    pub team: String,
    pub takes_idempotency_key: bool,
    pub resources: Vec<Resource>,
}

#[derive(Clone, Debug, Default)]
pub struct Resource {
    pub type_name: String,
    /// Null if it is not in the configuration.
    pub arguments: Json,
    pub import_id: Option<String>,
    pub ignores_password: bool,
}

/// What a run did with one resource.
#[derive(Clone, Debug)]
pub struct Report {
    pub change: Change,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// Another resource's error ended the run.
    pub was_held_up: bool,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            change: Change::None,
            errors: Vec::new(),
            warnings: Vec::new(),
            was_held_up: false,
        }
    }
}

impl Report {
    pub(crate) fn is_clean(&self) -> bool {
        self.errors.is_empty() && self.warnings.is_empty() && !self.was_held_up
    }

    pub(crate) fn says(&self, words: &str) -> bool {
        let mut all = self.errors.iter().chain(&self.warnings);
        all.any(|it| it.contains(words))
    }
}

pub trait Host {
    /// Refreshes and plans, and stores nothing.
    fn plan(&mut self, configuration: &Configuration) -> Vec<Report>;

    fn apply(&mut self, configuration: &Configuration) -> Vec<Report>;

    /// Null if there is none.
    fn state(&self, slot: usize) -> Json;

    /// As `terraform state rm`.
    fn forget(&mut self, slot: usize);

    fn let_pass(&mut self, time: Duration);
}
