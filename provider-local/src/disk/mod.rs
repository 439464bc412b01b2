//! The file system, as a client library would offer it. Nothing here knows of Terraform.
//!
//! Every change goes through [`Disk`]. What only looks needs no client, and is in [`inspect`].

pub(crate) mod hashing;
pub(crate) mod inspect;
pub(crate) mod paths;

mod client;
mod deleted_files;
mod ledger;
mod links;
mod payload;
mod permissions;
mod write;
mod write_once;

pub(crate) use client::Disk;
pub(crate) use payload::Payload;
pub(crate) use permissions::Modes;
