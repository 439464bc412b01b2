use super::scope::Scope;
use crate::{Context, Result};
use std::ops::Deref;
use std::sync::Arc;

/// How a provider's arguments become the client that its handlers share. Write one of
/// [`configure`](Self::configure) and [`configure_with`](Self::configure_with).
#[diagnostic::on_unimplemented(
    message = "the provider `{Self}` does not say how it is configured",
    note = "write `impl Configure for {Self}`, with `type Client` and `configure`"
)]
pub trait Configure: Sized + 'static {
    /// What handlers get from [`Context::client`](crate::Context::client).
    type Client: Send + Sync + 'static;

    /// Runs once for each provider block in each plan or apply, unless an argument is unknown.
    async fn configure(self) -> Result<Self::Client> {
        // This is compiled only for a provider that has neither function.
        const {
            assert!(
                size_of::<Self>() == usize::MAX,
                "write `configure` or `configure_with` in the provider's `impl Configure`"
            );
        }
        unreachable!()
    }

    /// Like [`configure`](Self::configure), for a provider that warns, retries, waits or asks about
    /// its host.
    async fn configure_with(self, cx: &ConfigureContext) -> Result<Self::Client> {
        let _ = cx;
        self.configure().await
    }

    /// Logs out or drains a pool, once the host is done with a configured provider. The host soon
    /// kills the process, so this is dropped after a second. An error goes to the log.
    async fn close(client: &Self::Client) -> Result<()> {
        let _ = client;
        Ok(())
    }
}

/// What [`Configure::configure_with`] receives: a [`Context`] that has no client yet, and the host.
pub struct ConfigureContext {
    context: Context<Unconfigured>,
    host: Host,
}

/// The provider of a [`ConfigureContext`], which has no client.
#[derive(Debug)]
pub enum Unconfigured {}

impl ConfigureContext {
    pub(crate) fn new(scope: &Arc<Scope>, host: Host) -> Self {
        Self {
            context: Context::new(scope),
            host,
        }
    }

    /// The program that started the provider.
    pub fn host(&self) -> &Host {
        &self.host
    }
}

impl Deref for ConfigureContext {
    type Target = Context<Unconfigured>;

    fn deref(&self) -> &Self::Target {
        &self.context
    }
}

/// What Terraform or OpenTofu says of itself. Neither says which of the two it is.
#[derive(Clone, Debug, Default)]
pub struct Host {
    pub(crate) version: String,
    pub(crate) allows_deferral: bool,
    pub(crate) allows_write_only: bool,
}

impl Host {
    /// Its version, such as `1.15.5`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Whether work may be put off to a later round. Terraform says so in every apply.
    pub fn allows_deferral(&self) -> bool {
        self.allows_deferral
    }

    /// Whether it supports [`WriteOnly`](crate::WriteOnly) arguments.
    pub fn allows_write_only(&self) -> bool {
        self.allows_write_only
    }
}
