use crate::{Error, Result};
use std::sync::OnceLock;
use tokio::runtime::{Builder, Runtime};

/// Drives the I/O, timers and spawned tasks of handlers, apart from the transport so that nothing
/// an author does can stall that. Built on first use: most processes run no handler.
pub(crate) fn handler_runtime() -> Result<&'static Runtime> {
    static RUNTIME: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    let build = || {
        Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()
    };
    RUNTIME
        .get_or_init(build)
        .as_ref()
        .map_err(|error| Error::new("Cannot start the async runtime").detail(error.to_string()))
}
