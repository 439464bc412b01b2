//! Running the author's code: on which thread, for how long, and what becomes of a panic. Nothing
//! here knows of schemas.

pub(crate) mod panic;
mod runner;
mod runtime;
mod stopwatch;
mod supervisor;
mod workers;

pub(crate) use runner::{Runner, Task};
pub(crate) use runtime::HANDLER_STACK_BYTES;
#[cfg(feature = "cli")]
pub(crate) use runtime::{Executor, handler_runtime};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use supervisor::{Supervisor, Work};
