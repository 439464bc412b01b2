//! The fallback's process: started and configured when a call first needs that.
//!
//! It gets only the calls that a host would make, in a host's order. Muxed providers break on any other.

use super::child::{Child, Echo, Launch, MethodName};
use super::method::STOP;
use super::schemas::{self, ProviderSchema};
use super::setup::Setup;
use super::{location, pb};
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::login::PassedOnBlock;
use crate::sync::lock;
use crate::{Error, Result};
use bytes::Bytes;
use std::path::PathBuf;
use tokio::sync::{Mutex, OnceCell};
use tokio_util::sync::CancellationToken;

pub(super) struct Session {
    /// Found at the start, since an apply may replace this program's file.
    binary: Result<PathBuf, Diagnostic>,
    echo: Echo,
    /// A child that fails to start, or crashes, is not tried again. Nor would a host try.
    child: OnceCell<Result<Child, Diagnostic>>,
    capabilities: OnceCell<pb::ServerCapabilities>,
    schema: OnceCell<ProviderSchema>,
    setup: Mutex<Setup>,
    /// Replaced by each Stop, which interrupts only the calls in flight.
    stop_requested: std::sync::Mutex<CancellationToken>,
}

impl Session {
    pub(super) fn new(declared_path: &'static str, echo: Echo) -> Self {
        Self {
            binary: location::locate(declared_path).map_err(kept),
            echo,
            child: OnceCell::new(),
            capabilities: OnceCell::new(),
            schema: OnceCell::new(),
            setup: Mutex::default(),
            stop_requested: Default::default(),
        }
    }

    pub(super) async fn remember(&self, method: MethodName, request: Bytes) {
        self.setup.lock().await.remember(method, request);
    }

    pub(super) async fn rewrite(&self, passed_on: &PassedOnBlock) -> Result<()> {
        self.setup.lock().await.rewrite(passed_on)
    }

    pub(super) async fn forget_errors(&self) {
        self.setup.lock().await.forget_errors();
    }

    /// What the child had to say about the provider block, if no reply has carried that yet.
    pub(super) async fn take_warnings(&self) -> Vec<pb::Diagnostic> {
        self.setup.lock().await.take_warnings()
    }

    /// A call that has not reached the child when Stop comes must not reach it afterwards, since the
    /// child would not interrupt it.
    pub(super) async fn configured(&self) -> Result<&Child> {
        let stop_requested = lock(&self.stop_requested).clone();
        let preparing = async {
            let child = self.started().await?;
            let send = |method, request: Bytes| async move { child.call(method, &request).await };
            self.setup.lock().await.replay(send).await?;
            Ok(child)
        };
        tokio::select! {
            biased;
            () = stop_requested.cancelled() => Err(Error::new("Interrupted")
                .detail("Terraform asked to stop before the fallback provider was ready.")),
            ready = preparing => ready,
        }
    }

    pub(super) async fn capabilities(&self) -> Result<pb::ServerCapabilities> {
        let learn = async || {
            self.schema_from_another_process()
                .await
                .map(|it| capabilities_in(&it))
        };
        self.capabilities.get_or_try_init(learn).await.copied()
    }

    /// Not kept, since it may take hundreds of megabytes and the host asks once.
    pub(super) async fn fetch_schema(&self) -> Result<ProviderSchema> {
        let schema = schemas::provider_schema(self.started().await?).await?;
        // They may be known already.
        let _ = self.capabilities.set(capabilities_in(&schema));
        Ok(schema)
    }

    pub(super) async fn kept_schema(&self) -> Result<&ProviderSchema> {
        self.schema
            .get_or_try_init(|| self.schema_from_another_process())
            .await
    }

    /// A host asks for the schema first or not at all, and remembers it from process to process.
    async fn schema_from_another_process(&self) -> Result<ProviderSchema> {
        let child = self.launch().await?;
        let schema = schemas::provider_schema(&child).await;
        child.shut_down().await;
        schema
    }

    /// The child's reply, if there is a child to stop.
    pub(super) async fn stop(&self) -> Option<Bytes> {
        std::mem::take(&mut *lock(&self.stop_requested)).cancel();
        self.running()?.call(STOP, &[]).await.ok()
    }

    pub(super) async fn close(&self) {
        if let Some(child) = self.running() {
            child.shut_down().await;
        }
    }

    fn running(&self) -> Option<&Child> {
        self.child.get()?.as_ref().ok()
    }

    pub(super) async fn started(&self) -> Result<&Child> {
        let launch = async || self.launch().await.map_err(kept);
        self.child.get_or_init(launch).await.as_ref().map_err(again)
    }

    async fn launch(&self) -> Result<Child> {
        let launch = Launch {
            binary: self.binary.as_ref().map_err(again)?.clone(),
            echo: self.echo,
        };
        tracing::debug!("starting the fallback {}", launch.binary.display());
        Child::launch(&launch).await
    }
}

fn capabilities_in(schema: &ProviderSchema) -> pb::ServerCapabilities {
    schema.server_capabilities.unwrap_or_default()
}

fn kept(error: Error) -> Diagnostic {
    error.into_diagnostic(Severity::Error)
}

fn again(failure: &Diagnostic) -> Error {
    Error::new(&failure.summary).detail(&failure.detail)
}
