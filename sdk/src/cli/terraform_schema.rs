//! The schema as `terraform providers schema -json` gives it, made from the messages that a host gets.

use crate::engine::describe::{ProviderSchema, identities};
use crate::plugin::Plugin;
use crate::registry::provider::ProviderType;
use crate::rpc::{schema, schema_json};
use crate::{Protocol, Result};
use serde_json::Value as Json;

pub(super) fn describe(plugin: Plugin, provider: &ProviderType) -> Result<Json> {
    let protocol = plugin.protocol.unwrap_or(Protocol::V6);
    let all = schema::provider(&ProviderSchema::of(provider, protocol)?, protocol);
    let identities = schema::identities(&identities(provider));
    Ok(schema_json::provider(&all, &identities))
}
