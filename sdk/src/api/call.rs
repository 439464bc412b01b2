//! One call from the host: its diagnostics, its interruption, and the running of its handler.

use super::panic;
use crate::diagnostic::secrets::{self, Secrets};
use crate::diagnostic::{Diagnostic, Severity};
use crate::field::format_duration;
use crate::schema::Schema;
use crate::sync::lock;
use crate::value::{Path, Value};
use crate::{Attributes, Error, Result};
use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::AbortHandle;
use tokio_util::sync::CancellationToken;

/// How long a handler may go on after it is told to stop.
pub(crate) const GRACE: Duration = Duration::from_secs(5);
const MAX_DIAGNOSTICS: usize = 200;

pub(crate) type Handler<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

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

#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub(crate) object: Attributes,
    /// The arguments that an update has carried out so far.
    pub(crate) applied: Vec<Path>,
}

#[derive(Default)]
pub(crate) struct Progress {
    diagnostics: Vec<Diagnostic>,
    pub(crate) checkpoint: Option<Checkpoint>,
    limit: Option<(Duration, Instant)>,
    timer: Option<AbortHandle>,
}

pub(crate) struct Call {
    /// Asks the handler to return.
    pub(crate) told: CancellationToken,
    /// Drops the handler at once.
    pub(crate) cut: CancellationToken,
    /// Where timeouts are kept, out of reach of a blocked handler.
    clock: Handle,
    pub(crate) secrets: Secrets,
    progress: Mutex<Progress>,
}

impl Call {
    pub(crate) fn new(told: CancellationToken, cut: CancellationToken, clock: Handle) -> Self {
        Self {
            told,
            cut,
            clock,
            secrets: Secrets::new(),
            progress: Mutex::default(),
        }
    }

    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }

    pub(crate) fn learn_secrets(&self, schema: &Schema, value: &Value) {
        if schema.has_secrets {
            self.secrets.learn(schema.shape.secrets_in(value));
        }
    }

    pub(crate) fn report(&self, found: impl IntoIterator<Item = Diagnostic>) {
        self.progress().diagnostics.extend(found);
    }

    pub(crate) fn warn(&self, warning: Error) {
        self.report([warning.into_diagnostic(Severity::Warning)]);
    }

    pub(crate) fn fail(&self, error: Error) {
        self.report([error.into_diagnostic(Severity::Error)]);
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.progress()
            .diagnostics
            .iter()
            .any(|found| found.severity == Severity::Error)
    }

    /// The diagnostics so far, fit to be shown.
    pub(crate) fn take_diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = std::mem::take(&mut self.progress().diagnostics);
        if all.len() > MAX_DIAGNOSTICS {
            all.sort_by_key(|found| found.severity == Severity::Warning);
            let rest = all.split_off(MAX_DIAGNOSTICS);
            all.push(
                Error::new(format!("{} more problems are not shown", rest.len()))
                    .into_diagnostic(rest[0].severity),
            );
        }
        for found in &mut all {
            secrets::redact(&mut found.summary);
            secrets::redact(&mut found.detail);
        }
        all
    }

    /// Tells the handler to stop once `limit` has passed.
    pub(crate) fn limit_to(&self, limit: Duration) {
        let Some(deadline) = Instant::now().checked_add(limit) else {
            return;
        };
        let told = self.told.clone();
        let timer = self.clock.spawn(async move {
            tokio::time::sleep_until(deadline.into()).await;
            told.cancel();
        });
        let mut progress = self.progress();
        progress.limit = Some((limit, deadline));
        progress.timer = Some(timer.abort_handle());
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.progress().limit.map(|(_, deadline)| deadline)
    }

    /// Why the handler was told to stop.
    pub(crate) fn interruption(&self) -> Error {
        match self.progress().limit {
            Some((limit, deadline)) if deadline <= Instant::now() => Error::new("Timed out").detail(format!(
                "The operation did not finish within {}. The `timeouts` block can allow it longer.",
                format_duration(limit)
            )),
            _ => Error::new("Interrupted").detail("The operation was stopped before it finished."),
        }
    }

    /// Runs a handler on this thread, which it is therefore free to block.
    pub(crate) fn run<T>(&self, name: &'static str, handler: Handler<'_, T>) -> Result<T> {
        let mut output = None;
        self.drive(
            name,
            Box::pin(async { handler.await.map(|value| output = Some(value)) }),
        )?;
        output.ok_or_else(|| self.interruption())
    }

    fn drive(&self, name: &'static str, handler: Handler<'_, ()>) -> Result<()> {
        tracing::debug!("calling the provider's `{name}`");
        let stopwatch = Stopwatch::start();
        let out_of_grace = async {
            self.told.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        let result = panic::catch(|| {
            handler_runtime()?.block_on(async {
                tokio::select! {
                    biased;
                    result = handler => result,
                    () = out_of_grace => Err(self.interruption()),
                    () = self.cut.cancelled() => Err(self.interruption()),
                }
            })
        });
        tracing::debug!(
            duration_ms = stopwatch.milliseconds(),
            ok = result.is_ok(),
            "the provider's `{name}` returned"
        );
        result
    }
}

/// Times a step for the debug log, and reads no clock when that is off.
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(tracing::enabled!(tracing::Level::DEBUG).then(Instant::now))
    }

    pub(crate) fn milliseconds(&self) -> Option<f64> {
        self.0
            .map(|started| started.elapsed().as_micros() as f64 / 1000.0)
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.progress().timer.iter().for_each(AbortHandle::abort);
    }
}
