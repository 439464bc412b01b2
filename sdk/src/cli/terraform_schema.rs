//! The schema as `terraform providers schema -json` gives it, made from the messages that a host gets.

use super::Fallback;
use crate::engine::describe::{ProviderSchema, identities};
use crate::registry::provider::ProviderType;
use crate::rpc::{schema, schema_json};
use crate::schema::Role;
use crate::{Protocol, Result};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use tfsdk_proto::tfplugin6 as pb;

pub(super) struct Messages {
    pub(super) schema: pb::get_provider_schema::Response,
    pub(super) identities: BTreeMap<String, pb::ResourceIdentitySchema>,
}

impl Messages {
    /// Fails unless `protocol` can serve all of it.
    pub(super) fn of(
        provider: &ProviderType,
        fallback: Option<&Fallback>,
        protocol: Protocol,
    ) -> Result<Self> {
        let own = Self {
            schema: schema::provider(&ProviderSchema::of(provider, protocol)?, protocol),
            identities: schema::identities(&identities(provider)),
        };
        match fallback {
            Some(fallback) => fallback.complete(own, provider, protocol),
            None => Ok(own),
        }
    }

    pub(super) fn to_json(&self) -> Json {
        schema_json::provider(&self.schema, &self.identities)
    }

    /// Every type and function, of either half.
    pub(super) fn names(&self) -> Vec<(Role, String)> {
        fn of<T>(role: Role, kind: &BTreeMap<String, T>) -> Vec<(Role, String)> {
            kind.keys().map(|name| (role, name.clone())).collect()
        }
        let all = &self.schema;
        [
            of(Role::Resource, &all.resource_schemas),
            of(Role::DataSource, &all.data_source_schemas),
            of(Role::Ephemeral, &all.ephemeral_resource_schemas),
            of(Role::Action, &all.action_schemas),
            of(Role::List, &all.list_resource_schemas),
            of(Role::Function, &all.functions),
        ]
        .concat()
    }
}
