//! The provider's side of the commands and of the test harness, which know it only by its model.
//!
//! What is public here is for tfsdk's own crates, and may change in any release.

mod binary;
mod describe;
mod in_process;
pub(crate) mod questions;
mod replacement;
mod terraform_schema;
mod written;

#[cfg(feature = "fallback")]
pub use crate::fallback::original::{Complaint, Original, OriginalPlan};
pub(crate) use binary::run_command;
pub use describe::Unbuilt;
pub use in_process::*;
