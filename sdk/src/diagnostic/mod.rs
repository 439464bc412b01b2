//! Errors and warnings as the user sees them, and the secrets that they must not show.

mod encodings;
mod error;
mod message;
mod report;
mod secret_index;
pub(crate) mod secrets;

pub use error::{Deferral, Error, Result, ResultExt};
pub(crate) use message::{Diagnostic, Severity};
pub(crate) use report::Diagnostics;
