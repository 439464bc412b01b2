//! The file system.

pub(crate) mod hashing;
pub(crate) mod ledger;
pub(crate) mod paths;
pub(crate) mod permissions;
