use crate::{Error, Result};
use std::sync::OnceLock;
use tokio::runtime::{Builder, Runtime};

/// As much as a main thread has, since handlers are written as if they were on one.
pub(crate) const HANDLER_STACK_BYTES: usize = 8 << 20;

/// Runs a future to its end, on the calling thread.
#[cfg(feature = "cli")]
type BlockOn = dyn Fn(std::pin::Pin<&mut dyn Future<Output = ()>>) + Send + Sync;

/// What polls a handler.
#[derive(Clone)]
pub(crate) enum Executor {
    /// The [`handler_runtime`].
    Shared,
    #[cfg(feature = "cli")]
    Other(std::sync::Arc<BlockOn>),
}

impl Executor {
    pub(super) fn block_on(&self, handler: impl Future<Output = Result<()>>) -> Result<()> {
        match self {
            Self::Shared => handler_runtime()?.block_on(handler),
            #[cfg(feature = "cli")]
            Self::Other(block_on) => {
                let mut result = Err(Error::bug("The handler was not run to its end."));
                block_on(std::pin::pin!(async { result = handler.await }));
                result
            }
        }
    }
}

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
