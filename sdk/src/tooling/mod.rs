//! What the commands, the docs and the test harness share.

pub(crate) mod breaking;
pub(crate) mod host;
pub(crate) mod questions;
#[cfg(feature = "cli")]
pub(crate) mod text_file;
pub(crate) mod written;
