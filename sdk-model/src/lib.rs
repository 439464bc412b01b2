//! A provider, its types and their `#[rest]` options, as one value that serde can read and write.
//!
//! The macros parse into it, a mapping [patches](options::patched) it, the generators print it, the
//! docs are made from it, and `tfsdk-rest` runs it. The rules about what it declares stand here, once.
//! It does no I/O.

// On docs.rs, each item shows the feature that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]
pub mod breaking;
mod field;
mod ignored;
pub mod names;
mod object;
pub mod options;
mod provider;
pub mod questions;
pub mod rest;
#[cfg(feature = "samples")]
pub mod samples;
pub mod terraform;
mod ty;
pub mod written;

pub use field::{Bounds, Field, FieldOptions, Presence};
pub use ignored::{Ignored, Precision};
pub use object::{Object, Quantity, Rule};
pub use options::{RustPath, Several};
pub use provider::{
    Function, Identity, IdentityOptions, Kind, Protocol, Provider, RENAME_STEP, Resource,
    ResourceOptions, Sdkv2, Timeouts,
};
pub use ty::{Integer, Type};

/// A value as plain JSON.
pub type Json = serde_json::Value;

/// So many reads of one parent go by themselves. A list may be long, and for fewer it could save no round trip.
pub const READS_BEFORE_LISTING: u64 = 4;
