//! Tests for providers: acceptance tests under the real CLI, and unit tests with none.
//!
//! ```no_run
//! use tfsdk_test::{Change, Workspace};
//!
//! # let binary = "";
//! // let binary = env!("CARGO_BIN_EXE_terraform-provider-acme");
//! let mut tf = Workspace::new(binary, "acme/acme");
//! tf.apply(r#"resource "acme_record" "www" { name = "www" }"#)
//!     .assert_change("acme_record.www", Change::Create)
//!     .assert_value("acme_record.www", "ttl", 300);
//! tf.assert_import("acme_record.www", "www", &[]);
//! tf.try_plan(r#"resource "acme_record" "www" { name = "" }"#).assert_error_at("at least 1", "name");
//! ```
//!
//! Everything here panics on failure, with the CLI's output.

// On docs.rs, each item shows the feature that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]
mod exercise;
mod gate;
mod import;
mod outcome;
mod paths;
mod providers;
#[cfg(feature = "proxy")]
mod proxy;
mod questions;
mod runner;
mod schemas;
mod state;
mod sweep;
mod values;
mod workspace;

pub use exercise::{Exercise, Failure, Report};
pub use gate::{opted_in, skip};
pub use outcome::Outcome;
pub use schemas::SchemaDifference;
pub use sweep::{Leftovers, Sweep, unique_name, unique_name_like};
#[doc(inline)]
pub use tfsdk::tooling::{
    Change, Judged, Message, Planned, TestContext, block_on, plan, unknown, validate,
};
pub use workspace::Workspace;

/// Their fields may hold secrets.
macro_rules! opaque {
    ($($name:ident $(<$lifetime:lifetime>)?),*) => {
        $(impl std::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        })*
    };
}

opaque!(Exercise<'_>, Leftovers<'_>, Sweep<'_>, Outcome, Workspace);
