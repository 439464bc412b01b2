//! What the commands, the docs and the test harness share.

pub(crate) mod comparison;
pub(crate) mod host;
#[cfg(feature = "cli")]
pub(crate) mod text_file;
