//! Protocols 5 and 6, written once: each message becomes one request to the engine, and its reply
//! one message. No rule of the contract is here. The protocols differ only in method names and in
//! how schemas are laid out.

mod exchange;
mod grpc;
mod protocol_5;
mod provider;
mod resource;
mod route;
pub(crate) mod schema;
mod server;
mod stateless;
mod validation;
mod wire;

pub(crate) use server::Server;

use tfsdk_proto::{tfplugin5 as v5, tfplugin6 as pb};
