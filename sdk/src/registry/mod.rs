//! What a provider registers: the traits that the derives implement, their options, and each type
//! with its Rust types erased, so that the engine is compiled once. Nothing here knows a rule of
//! Terraform's contract.

pub(crate) mod catalog;
pub(crate) mod data_source;
mod function;
pub(crate) mod handler;
pub(crate) mod hooks;
mod identity_import;
pub(crate) mod kinds;
pub(crate) mod list;
mod old_form;
pub(crate) mod options;
pub(crate) mod provider;
pub(crate) mod resource;
pub(crate) mod runtime;
pub(crate) mod timeouts;
pub(crate) mod upgrades;
