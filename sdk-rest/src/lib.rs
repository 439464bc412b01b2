//! Resources of JSON APIs, from a struct alone.
//!
//! ```no_run
//! use tfsdk::prelude::*;
//! use tfsdk_rest::Client;
//!
//! #[provider("acme", source = "acme/acme", resources(Record))]
//! struct Acme {
//!     token: Sensitive<String>,
//! }
//!
//! impl Configure for Acme {
//!     type Client = Client;
//!
//!     async fn configure(self, _: &ConfigureContext) -> Result<Client> {
//!         Client::builder("https://api.example.com/v1").bearer(self.token.expose()).build()
//!     }
//! }
//!
//! /// A DNS record.
//! #[resource("acme_record")]
//! #[rest(provider = Acme, path = "/zones/{zone}/records/{id}")]
//! struct Record {
//!     zone: String,
//!     name: String,
//!     ttl: Option<u32>,
//!     id: Computed<u64>,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     tfsdk::main::<Acme>()
//! }
//! ```
//!
//! That creates with a POST to `/zones/{zone}/records`; reads, updates and deletes with GET, PATCH and
//! DELETE; and imports by `ZONE/ID` or by identity. `#[rest]` goes below `#[resource]`, and needs no
//! import. The manual's page on JSON APIs lists its options, and [`ClientBuilder`] has the client's.
//!
//! The `record` feature adds the `Recorder`, for tests.

// On docs.rs, each item shows the feature that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]
// Each handler runs on one thread, as in tfsdk.
#![allow(async_fn_in_trait)]
#![allow(clippy::needless_doctest_main)]

mod client;
mod companions;
mod convert;
mod declared;
mod definition;
mod document;
mod entries;
mod loaded;
mod lone;
mod operations;
mod parts;
mod patience;
mod place;
#[cfg(feature = "record")]
mod record;
mod resource;
mod served;

pub use client::{
    ApiError, Client, ClientBuilder, NoReply, Pages, Reply, Request, Sending, Transport,
};
pub use declared::object_schema;
pub use http;
pub use loaded::register;
#[cfg(feature = "record")]
pub use record::Recorder;
pub use reqwest::{Method, StatusCode};
pub use resource::Rest;
pub use serde_json::{Value as Json, json};
pub use served::Api;
pub use tfsdk_model::rest::Paging;

#[doc(hidden)]
#[path = "support.rs"]
pub mod __private;
