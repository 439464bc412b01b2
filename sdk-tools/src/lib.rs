//! The commands of a provider, and its docs. They know the provider only by its model.
//!
//! A provider gets them from `tfsdk::main`. This crate is for tfsdk's own, and may change in any release.

mod binary;
pub mod commands;
pub mod docs;
pub mod hcl;
pub mod hcl_reader;
pub mod host;
pub mod text_file;

pub use binary::{About, Binary};

/// Its text is for the provider's author.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// With an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

trait ResultExt<T> {
    /// Says what was being done.
    fn summary(self, summary: impl std::fmt::Display) -> Result<T>;
}

impl<T, E: std::fmt::Display> ResultExt<T> for Result<T, E> {
    fn summary(self, summary: impl std::fmt::Display) -> Result<T> {
        self.map_err(|cause| format!("{summary}: {cause}").into())
    }
}
