//! Write a Terraform or OpenTofu provider as plain structs and CRUD functions.
//!
//! ```no_run
//! use std::{fs, io::ErrorKind, path::PathBuf};
//! use tfsdk::prelude::*;
//!
//! /// Keeps notes on disk.
//! #[provider("notes", source = "example/notes", resources(Note))]
//! struct Notes;
//!
//! impl Configure for Notes {
//!     type Client = ();
//!
//!     async fn configure(self, _: &ConfigureContext) -> Result<()> {
//!         Ok(())
//!     }
//! }
//!
//! /// A text file.
//! #[resource("notes_note")]
//! struct Note {
//!     /// Where to write it.
//!     #[tf(replace)]
//!     path: PathBuf,
//!     /// What it says.
//!     text: String,
//! }
//!
//! impl Lifecycle for Note {
//!     type Provider = Notes;
//!
//!     async fn create(&mut self, _: &Context<Notes>) -> Result<()> {
//!         Ok(fs::write(&self.path, &self.text)?)
//!     }
//!
//!     async fn read(self, _: &Context<Notes>) -> Result<Option<Self>> {
//!         if !fs::exists(&self.path)? {
//!             return Ok(None);
//!         }
//!         Ok(Some(Self { text: fs::read_to_string(&self.path)?, ..self }))
//!     }
//!
//!     async fn update(&mut self, _prior: &Self, cx: &Context<Notes>) -> Result<()> {
//!         self.create(cx).await
//!     }
//!
//!     async fn delete(&self, _: &Context<Notes>) -> Result<()> {
//!         match fs::remove_file(&self.path) {
//!             Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
//!             removed => Ok(removed?),
//!         }
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     tfsdk::main::<Notes>()
//! }
//! ```
//!
//! | To write a | Annotate with | And implement |
//! |---|---|---|
//! | provider | [`derive@Provider`] | [`Configure`], and perhaps [`Hooks`] |
//! | resource | [`derive@Resource`] | [`Lifecycle`], and perhaps [`Import`] and [`ImportByIdentity`] |
//! | data source | [`derive@DataSource`] | [`Lookup`] |
//! | ephemeral resource | [`derive@Ephemeral`] | [`Open`] |
//! | action | [`derive@Action`] | [`Invoke`] |
//! | list resource | [`derive@Object`] | [`List`] |
//! | function | [`macro@function`] | |
//!
//! [`derive@Object`] lists the field types and options, which all of these share.
//!
//! # Features
//!
//! - `allocator` (default): on musl, dlmalloc is the global allocator. Turn this off to set your own.
//! - `cli` (default): the `docs`, `schema`, `run`, `install` and `package` commands of [`main`].
//! - `fallback`: another provider's binary serves the types that this one does not register.
//! - `schemars` (default): `#[tf(serde)]`.
//!
//! The crate `tfsdk-test` tests a provider, and `tfsdk-rest` derives the handlers for a JSON API.

// On docs.rs, each item shows the feature that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]
// Each handler runs on one thread from start to finish, so its future never has to be `Send`.
#![warn(missing_debug_implementations)]
#![allow(async_fn_in_trait)]
#![allow(clippy::needless_doctest_main)]

mod api;
mod debug;
mod diagnostic;
mod engine;
mod entry;
#[cfg(feature = "fallback")]
pub mod fallback;
mod field;
mod macros;
mod plugin;
mod registry;
mod rpc;
mod run;
pub mod schema;
mod sync;
mod tls;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod tooling;
pub mod value;

// The name ends in the crate's version, so that nothing but the macros can rely on it. They work it
// out from theirs: after a change of version, no macro's output compiles until this follows.
#[doc(hidden)]
#[path = "macros/support.rs"]
pub mod __private_0_1_0;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use __private_0_1_0 as __private;

pub use api::action::{Action, Invoke};
pub use api::config::{Config, Validate};
pub use api::configure::{Configure, ConfigureContext, Host, Login, Unconfigured};
pub use api::context::{Context, PlanContext};
pub use api::data_source::Lookup;
pub use api::ephemeral::{Ephemeral, Open};
pub use api::function::{Arguments, Function, Parameter, Returned, Variadic};
pub use api::gaps::Gaps;
pub use api::hooks::{Call, Hooks};
pub use api::import::{Import, ImportByIdentity};
pub use api::list::ListResults;
pub use api::listings::Listings;
pub use api::locks::{Locks, Turn};
pub use api::notes::Notes;
pub use api::operation::Operation;
pub use api::plan::Plan;
pub use api::resource::Lifecycle;
pub use api::retry::Backoff;
pub use diagnostic::secrets::{Secrets, redact};
pub use diagnostic::{Deferral, Error, Result, ResultExt};
pub use entry::{check, check_with, main, main_with};
#[cfg(feature = "schemars")]
pub use field::Serde;
pub use field::{
    Attributes, ByteString, Computed, Field, FieldPath, FieldType, Flatten, Json, Known, Object,
    Parsed, PrivateField, Sensitive, Set, Unset, WriteOnly, from_stored,
};
pub use macros::*;
pub use registry::data_source::{DataSource, DataSourceOptions};
pub use registry::list::List;
pub use registry::options::ResourceOptions;
pub use registry::provider::{Provider, Registry};
pub use registry::resource::Resource;
pub use registry::runtime::{
    RuntimeAction, RuntimeDataSource, RuntimeEphemeral, RuntimeList, RuntimeResource,
};
pub use registry::timeouts::Timeouts;
pub use registry::upgrades::Upgrades;
pub use schema::Protocol;
pub use schema::sdkv2::StoredZeros;
pub use value::{Dynamic, Number};

/// What most provider code needs: `use tfsdk::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "schemars")]
    pub use crate::Serde;
    pub use crate::{
        Action, ByteString, Computed, Config, Configure, ConfigureContext, Context, DataSource,
        Dynamic, Ephemeral, Error, FieldType, Import, ImportByIdentity, Invoke, Json, Known,
        Lifecycle, List, ListResults, Lookup, Number, Object, Open, Parsed, Plan, PlanContext,
        Provider, Resource, Result, ResultExt, Sensitive, Set, Validate, Variadic, WriteOnly,
        action, data_source, ephemeral, function, provider, resource,
    };
}
