//! The traits that authors implement, and the types that their handlers receive. Nothing here knows
//! who calls them.

pub(crate) mod action;
pub(crate) mod checkpoint;
pub(crate) mod config;
pub(crate) mod configure;
pub(crate) mod context;
pub(crate) mod data_source;
pub(crate) mod decode;
pub(crate) mod ephemeral;
pub(crate) mod function;
pub(crate) mod gaps;
pub(crate) mod hooks;
pub(crate) mod import;
pub(crate) mod interrupt;
pub(crate) mod list;
pub(crate) mod listings;
pub(crate) mod locks;
pub(crate) mod notes;
pub(crate) mod operation;
pub(crate) mod plan;
pub(crate) mod resource;
pub(crate) mod retry;
pub(crate) mod scope;
pub(crate) mod writes;
