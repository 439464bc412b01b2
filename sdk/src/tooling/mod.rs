//! The provider's side of the commands and of the test harness, which know it only by its model.
//!
//! What is public here is for tfsdk's own crates, and may change in any release.

mod binary;
mod describe;
mod in_process;
#[cfg(feature = "fallback")]
mod original;
pub(crate) mod questions;
mod replacement;
mod terraform_schema;
mod written;

pub(crate) use binary::run_command;
pub use describe::Unbuilt;
pub use in_process::*;
#[cfg(feature = "fallback")]
pub use original::{Complaint, Original, OriginalPlan};
