//! The fallback's process: started, introduced and configured when a call first needs that.

use super::child::{Child, Echo, Launch, MethodName, Warden};
use super::method::{GET_METADATA, STOP};
use super::schemas::{self, ProviderSchema, decode, is_error};
use super::setup::Setup;
use super::{location, pb};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sync::lock;
use crate::{Error, Result};
use bytes::Bytes;
use tokio::sync::{Mutex, OnceCell};
use tokio_util::sync::CancellationToken;

pub(super) struct Session {
    declared_path: &'static str,
    echo: Echo,
    /// A child that fails to start, or crashes, is not tried again. Nor would a host try.
    child: OnceCell<Result<Child, Diagnostic>>,
    capabilities: OnceCell<pb::ServerCapabilities>,
    schema: OnceCell<ProviderSchema>,
    setup: Mutex<Setup>,
    /// Replaced by each Stop, which interrupts only the calls in flight.
    stop_requested: std::sync::Mutex<CancellationToken>,
}

/// A child that can take any call.
pub(super) struct Ready<'a> {
    pub(super) child: &'a Child,
    pub(super) capabilities: pb::ServerCapabilities,
}

impl Session {
    pub(super) fn new(declared_path: &'static str, echo: Echo) -> Self {
        Self {
            declared_path,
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

    pub(super) async fn forget_errors(&self) {
        self.setup.lock().await.forget_errors();
    }

    /// What the child had to say about the provider block, if no reply has carried that yet.
    pub(super) async fn take_warnings(&self) -> Vec<pb::Diagnostic> {
        self.setup.lock().await.take_warnings()
    }

    /// A call that has not reached the child when Stop comes must not reach it afterwards, since the
    /// child would not interrupt it.
    pub(super) async fn configured(&self) -> Result<Ready<'_>> {
        let stop_requested = lock(&self.stop_requested).clone();
        let preparing = async {
            let ready = self.introduced().await?;
            self.setup.lock().await.replay(ready.child).await?;
            Ok(ready)
        };
        tokio::select! {
            biased;
            () = stop_requested.cancelled() => Err(Error::new("Interrupted")
                .detail("Terraform asked to stop before the fallback provider was ready.")),
            ready = preparing => ready,
        }
    }

    /// Some providers rely on being asked for their schema before anything else.
    pub(super) async fn introduced(&self) -> Result<Ready<'_>> {
        let child = self.started().await?;
        let learn = async || match capabilities_in_metadata(child).await? {
            Some(it) if it.get_provider_schema_optional => Ok::<_, Error>(it),
            _ => Ok(capabilities_in(&schemas::provider_schema(child).await?)),
        };
        let capabilities = *self.capabilities.get_or_try_init(learn).await?;
        Ok(Ready {
            child,
            capabilities,
        })
    }

    /// Not kept, since it may take hundreds of megabytes and the host asks once.
    pub(super) async fn fetch_schema(&self) -> Result<ProviderSchema> {
        let schema = schemas::provider_schema(self.started().await?).await?;
        // They may be known already.
        let _ = self.capabilities.set(capabilities_in(&schema));
        Ok(schema)
    }

    pub(super) async fn kept_schema(&self) -> Result<&ProviderSchema> {
        self.schema.get_or_try_init(|| self.fetch_schema()).await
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

    async fn started(&self) -> Result<&Child> {
        let launch = async || {
            let launched = self.launch().await;
            launched.map_err(|error| error.into_diagnostic(Severity::Error))
        };
        let launched = self.child.get_or_init(launch).await.as_ref();
        launched.map_err(|failure| Error::new(&failure.summary).detail(&failure.detail))
    }

    async fn launch(&self) -> Result<Child> {
        let launch = Launch {
            binary: location::locate(self.declared_path)?,
            warden: Warden::Guard,
            echo: self.echo,
        };
        tracing::debug!("starting the fallback {}", launch.binary.display());
        Child::launch(&launch).await
    }
}

fn capabilities_in(schema: &ProviderSchema) -> pb::ServerCapabilities {
    schema.server_capabilities.unwrap_or_default()
}

/// Far cheaper than the schema, for a provider that has the call.
async fn capabilities_in_metadata(child: &Child) -> Result<Option<pb::ServerCapabilities>> {
    let reply = child.call_if_served(GET_METADATA, &[]).await?;
    let metadata: pb::get_metadata::Response = decode(reply.unwrap_or_default())?;
    let has_failed = metadata.diagnostics.iter().any(is_error);
    Ok(metadata.server_capabilities.filter(|_| !has_failed))
}
