//! The engine and the handlers, called with no host. `tfsdk-test` offers these to authors.

mod caller;
mod hooks;
mod unit;

pub use caller::{Answered, Caller, InProcess, PlannedChange, Stored};
pub(crate) use hooks::with_unknowns;
pub use hooks::{Judged, Planned, plan, unknown, validate};
pub use unit::{TestContext, block_on};

/// The host that these stand in for. It puts nothing off.
const HOST: crate::engine::ClientCapabilities = crate::engine::ClientCapabilities {
    deferral_allowed: false,
    write_only_attributes_allowed: true,
    computed_blocks_allowed: true,
};

/// What is planned for a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Nothing, though it may be imported or moved.
    None,
    /// It is created.
    Create,
    /// It is updated in place.
    Update,
    /// It is destroyed and created, in either order.
    Replace,
    /// It is destroyed.
    Delete,
    /// It is a data source that is read during apply.
    Read,
}

/// An error or warning that the CLI showed.
#[derive(Clone, Debug)]
pub struct Message {
    /// Its summary, then its detail.
    pub text: String,
    /// The line of configuration where its underlining starts, or nothing.
    pub source: String,
}
