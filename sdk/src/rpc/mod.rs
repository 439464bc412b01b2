//! Protocols 5 and 6, written once: each message becomes one request to the engine, and its reply
//! one message. No rule of the contract is here. The protocols differ only in method names and in
//! how schemas are laid out.

mod exchange;
pub(crate) mod grpc;
pub(crate) mod protocol_5;
#[cfg(feature = "fallback")]
pub(crate) mod protocol_6;
mod provider;
mod resource;
mod route;
pub(crate) mod schema;
#[cfg(any(feature = "cli", feature = "fallback"))]
pub(crate) mod schema_json;
mod server;
mod stateless;
mod validation;
pub(crate) mod wire;

pub(crate) use server::Server;

use tfsdk_proto::{tfplugin5 as v5, tfplugin6 as pb};

/// In `TF_PLUGIN_MAGIC_COOKIE`, it tells a provider that a host has launched it.
pub(crate) const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
