use super::scope::Scope;
use crate::sync::lock;
use crate::value::{Path, Value};
use crate::{Context, Error, FieldPath, FieldType, Result};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

// A block comment, so that the manual can quote the example.
/**
How a provider's arguments become the client that its handlers share.

```
use tfsdk::prelude::*;
# mod driver {
#     use std::io::Result;
#     pub struct Session;
#     pub struct Connection;
#     impl Session { pub async fn log_out(&self) -> Result<()> { Ok(()) } }
#     impl Connection { pub async fn run(self) {} }
#     pub async fn connect(_: &str) -> Result<(Session, Connection)> { Ok((Session, Connection)) }
# }

#[provider("database", source = "acme/database")]
struct Database {
    #[tf(env = "DATABASE_URL")]
    url: Sensitive<String>,
}

impl Configure for Database {
    type Client = driver::Session;

    async fn configure(self, _: &ConfigureContext) -> Result<driver::Session> {
        let (session, connection) = driver::connect(self.url.expose()).await?;
        // Goes on after `configure` has returned, until the process exits.
        tokio::spawn(connection.run());
        Ok(session)
    }

    async fn close(session: &driver::Session) -> Result<()> {
        Ok(session.log_out().await?)
    }
}
```

# Connections and tasks

`configure`, every handler and `close` run in one tokio runtime, which the SDK owns and which lasts
until the process exits. So a connection or task that one of them makes works in all the others.
Handlers run at the same time, and share the client.

Spawned tasks run on two worker threads, and must not block. An interrupt does not stop them, and
at exit they are neither awaited nor dropped. Terraform starts a new process for each plan and each
apply.
*/
#[diagnostic::on_unimplemented(
    message = "the provider `{Self}` does not say how it is configured",
    note = "write `impl Configure for {Self}`, with `type Client` and `configure`"
)]
pub trait Configure: Sized + 'static {
    /// What handlers get from [`Context::client`](crate::Context::client).
    type Client: Send + Sync + 'static;

    /// Runs once for each provider block in each plan or apply, unless an argument is unknown. With a
    /// fallback, it runs only once a call needs it.
    /// With `cx` it can warn, retry, wait, and tell Terraform's version.
    async fn configure(self, cx: &ConfigureContext) -> Result<Self::Client>;

    /// With a fallback: which of the two halves log in, given these arguments.
    fn login(&self) -> Login {
        Login::Separate
    }

    /// Logs out or drains a pool, once Terraform is done with a configured provider. Terraform soon
    /// kills the process, so this has one second to finish. An error goes only to the log.
    async fn close(client: &Self::Client) -> Result<()> {
        let _ = client;
        Ok(())
    }
}

/// How a provider and its fallback log in. See [`Configure::login`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Login {
    /// Each by itself, when one of its own types is first used.
    #[default]
    Separate,
    /// `configure` runs before either is used, and can [pass a token on](ConfigureContext::pass_to_fallback).
    Shared,
    /// `configure` does not run, and the fallback serves the ported types too.
    FallbackOnly,
}

/// The arguments that the fallback gets in place of the user's. `None` unless the login is shared.
pub(crate) type PassedOn = Option<Arc<Mutex<Vec<(Path, Value)>>>>;

/// What [`Configure::configure`] receives: a [`Context`] that has no client yet, and the [`Host`].
pub struct ConfigureContext {
    context: Context<Unconfigured>,
    host: Host,
    passed_on: PassedOn,
}

/// The provider of a [`ConfigureContext`], which has no client.
#[derive(Debug)]
pub enum Unconfigured {}

impl ConfigureContext {
    pub(crate) fn new(scope: &Arc<Scope>, host: Host, passed_on: PassedOn) -> Self {
        Self {
            context: Context::new(scope),
            host,
            passed_on,
        }
    }

    /// Gives the fallback this value for an argument, whatever the user wrote. `None` takes an argument
    /// away. It fails unless [`Configure::login`] says [`Login::Shared`].
    pub fn pass_to_fallback<P, T: FieldType>(
        &self,
        field: impl Into<FieldPath<P, T>>,
        value: T,
    ) -> Result<()> {
        let too_late = || {
            Error::bug(
                "The fallback may have logged in already: have `Configure::login` return `Login::Shared`.",
            )
        };
        let passed_on = self.passed_on.as_ref().ok_or_else(too_late)?;
        lock(passed_on).push((field.into().path, value.to_value()?));
        Ok(())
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

    /// Whether work may be [put off](crate::Error::deferrable) to a later round of planning. In an
    /// apply Terraform always says yes, even if it has no later round.
    pub fn allows_deferral(&self) -> bool {
        self.allows_deferral
    }

    /// Whether it supports [`WriteOnly`](crate::WriteOnly) arguments.
    pub fn allows_write_only(&self) -> bool {
        self.allows_write_only
    }
}
