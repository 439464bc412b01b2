//! The pages of a provider that is not built yet.

use super::{Folders, Pages, render};
use crate::Result;
use crate::registry::outline::Outline;
use std::path::Path;

impl Outline {
    /// By their paths, as `docs` would write them with no templates.
    pub fn pages(&self, source: &str, examples: &Path) -> Result<Pages> {
        let folders = Folders {
            examples,
            templates: &examples.join("no-templates"),
        };
        Ok(render(&self.provider(), source, &folders, &[])?.pages)
    }
}
