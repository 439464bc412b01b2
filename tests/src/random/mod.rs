//! Random schemas under random edits, judged by the real CLI and by a model that shares no code with
//! the SDK. The fixture's half is `fixture/random.rs`.

pub mod api;
mod case;
mod config;
mod edit;
mod hcl;
mod oracle;
mod run;
pub mod schema;
mod shrink;

pub use case::Case;
pub use run::{Fault, Tally, Trial};
pub use shrink::shrink;
