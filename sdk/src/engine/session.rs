//! Whether the provider is configured, and what follows while its configuration is unknown.

use super::ClientCapabilities;
use crate::api::scope::Client;
use crate::diagnostic::secrets::Secrets;
use crate::sync::lock;
use crate::{Deferral, Error, Result};
use std::sync::Mutex;

#[derive(Default)]
pub(super) enum Stage {
    #[default]
    Unconfigured,
    /// The named argument depends on something that is not applied yet.
    Waiting(String),
    Ready {
        client: Client,
        _secrets: Secrets,
    },
}

#[derive(Default)]
pub(super) struct Session(Mutex<Stage>);

impl Session {
    /// Returns the earlier stage, whose client must not be dropped under the lock.
    pub(super) fn enter(&self, stage: Stage) -> Stage {
        std::mem::replace(&mut *lock(&self.0), stage)
    }

    /// The provider argument that is not known yet, if any.
    pub(super) fn unknown_argument(&self) -> Option<String> {
        match &*lock(&self.0) {
            Stage::Waiting(argument) => Some(argument.clone()),
            _ => None,
        }
    }

    /// Asks for a later round, if the configuration is unknown and the host allows it.
    pub(super) fn deferral(&self, host: ClientCapabilities) -> Option<Deferral> {
        let defers = host.deferral_allowed && self.unknown_argument().is_some();
        defers.then_some(Deferral::ProviderConfigUnknown)
    }

    pub(super) fn client(&self) -> Result<Client> {
        match &*lock(&self.0) {
            Stage::Ready { client, .. } => Ok(client.clone()),
            Stage::Waiting(argument) => Err(Error::new("The provider's configuration is not known yet").detail(format!(
                "Its argument `{argument}` depends on something that has not been applied. Apply that first with \
                 `-target`, or add a `depends_on` for it."
            ))),
            Stage::Unconfigured => Err(Error::new("The provider is not configured")
                .detail("This call came before a successful ConfigureProvider.")),
        }
    }

    /// `None` while the configuration is unknown.
    pub(super) fn client_if_known(&self) -> Result<Option<Client>> {
        match self.unknown_argument() {
            Some(_) => Ok(None),
            None => self.client().map(Some),
        }
    }
}
