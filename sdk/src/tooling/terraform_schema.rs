//! The schema as `terraform providers schema -json` gives it, made from the messages that a host gets.

#![cfg_attr(not(feature = "fallback"), allow(unused_variables, unused_mut))]

use crate::engine::describe::{ProviderSchema, identities};
#[cfg(feature = "fallback")]
use crate::fallback::{Differences, Ported, Schemas, location, merge};
use crate::plugin::Plugin;
use crate::registry::provider::ProviderType;
use crate::rpc::{schema, schema_json};
use crate::{Protocol, Result};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

/// Fails unless `protocol` can serve all of it.
pub(super) fn of(
    provider: &ProviderType,
    fallback: Option<&Path>,
    protocol: Protocol,
) -> Result<Json> {
    let mut types = schema::provider(&ProviderSchema::of(provider, protocol)?, protocol);
    let mut identities = schema::identities(&identities(provider));
    #[cfg(feature = "fallback")]
    if let Some(forwarded) = fallback.map(Schemas::of).transpose()? {
        types = merge::provider_schema(types, forwarded.provider, protocol)?;
        identities = merge::identities(identities, forwarded.identities, &Ported::of(provider));
    }
    Ok(schema_json::provider(&types, &identities))
}

/// The binary that the provider would launch, if it has a fallback.
pub(super) fn declared_fallback(plugin: Plugin) -> Option<Result<PathBuf>> {
    #[cfg(feature = "fallback")]
    return plugin.fallback.map(location::locate);
    #[cfg(not(feature = "fallback"))]
    None
}

/// The provider can be served in spite of them, so only the self-check fails.
pub(super) fn warn_of_differences(provider: &ProviderType, fallback: &Path) -> Result<()> {
    #[cfg(feature = "fallback")]
    {
        let Differences { flaws, warnings } =
            Differences::between(provider, &Schemas::of(fallback)?)?;
        flaws
            .iter()
            .chain(&warnings)
            .for_each(|it| eprintln!("warning: {it}"));
    }
    Ok(())
}
