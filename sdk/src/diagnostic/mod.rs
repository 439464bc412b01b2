//! Errors and warnings as the user sees them, and the secrets that they must not show.

mod error;
pub(crate) mod secrets;

pub(crate) use error::{Diagnostic, Severity};
pub use error::{Error, Result, ResultExt};
