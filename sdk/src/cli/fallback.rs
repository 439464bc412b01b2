//! The fallback, as the commands need it. `no_fallback.rs` stands in without the feature.

use super::terraform_schema::Messages;
use crate::fallback::{Differences, Ported, Schemas, location, merge};
use crate::plugin::Plugin;
use crate::registry::provider::ProviderType;
use crate::{Protocol, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(super) struct Fallback {
    binary: PathBuf,
    schemas: Schemas,
}

impl Fallback {
    pub(super) fn is_declared(plugin: Plugin) -> bool {
        plugin.fallback.is_some()
    }

    /// Asks `chosen` for its schemas, or else the binary that the provider would launch.
    pub(super) fn ask(plugin: Plugin, chosen: Option<&Path>) -> Result<Option<Self>> {
        let binary = match (plugin.fallback, chosen) {
            (None, _) => return Ok(None),
            (Some(_), Some(chosen)) => chosen.to_owned(),
            (Some(declared), None) => location::locate(declared)?,
        };
        let schemas = Schemas::of(&binary)?;
        Ok(Some(Self { binary, schemas }))
    }

    pub(super) fn binary(&self) -> &Path {
        &self.binary
    }

    pub(super) fn name_beside(&self, provider: &str) -> OsString {
        location::name_beside(provider)
    }

    /// The provider can be served in spite of them, so only the self-check fails.
    pub(super) fn warn_of_differences(&self, provider: &ProviderType) -> Result<()> {
        let Differences { flaws, warnings } = Differences::between(provider, &self.schemas)?;
        for difference in flaws.iter().chain(&warnings) {
            eprintln!("warning: {difference}");
        }
        Ok(())
    }

    /// Adds the forwarded types, as a host that speaks `protocol` would get them.
    pub(super) fn complete(
        &self,
        own: Messages,
        provider: &ProviderType,
        protocol: Protocol,
    ) -> Result<Messages> {
        let schema = self.schemas.provider.clone();
        let identities = self.schemas.identities.clone();
        Ok(Messages {
            schema: merge::provider_schema(own.schema, schema, protocol)?,
            identities: merge::identities(own.identities, identities, &Ported::of(provider)),
        })
    }
}
