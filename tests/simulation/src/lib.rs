//! A simulation of `#[rest]`, as databases are tested.
//!
//! A seed gives a [`Case`]: an API with random [habits], and steps that edit a configuration while
//! faults strike and strangers meddle. Each step is one `terraform apply`, after which the [rules]
//! must hold. [`shrink`] makes a case that breaks one as small as it can.
#![allow(missing_docs)]

pub mod api;
pub mod case;
pub mod habits;
pub mod host;
pub mod in_process;
pub mod kinds;
pub mod resources;
pub mod rules;
mod shrink;
mod turns;
mod world;

pub use case::Case;
pub use shrink::shrink;
pub use world::run;
