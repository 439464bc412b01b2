use crate::{Error, Result};
use std::sync::OnceLock;
use tokio::runtime::{Builder, Runtime};

/// As much as a main thread has, since handlers are written as if they were on one.
pub(crate) const HANDLER_STACK_BYTES: usize = 8 << 20;

/// Drives the I/O, timers and spawned tasks of handlers, apart from the transport so that nothing
/// an author does can stall that. Built on first use: most processes run no handler.
pub(crate) fn handler_runtime() -> Result<&'static Runtime> {
    static RUNTIME: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    let build = || {
        Builder::new_multi_thread()
            .worker_threads(2)
            .thread_stack_size(HANDLER_STACK_BYTES)
            .enable_all()
            .build()
    };
    RUNTIME
        .get_or_init(build)
        .as_ref()
        .map_err(|error| Error::new("Cannot start the async runtime").detail(error.to_string()))
}
