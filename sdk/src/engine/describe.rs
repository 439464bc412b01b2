//! What the provider serves, and the schema of each.

use super::{Call, Engine, Request};
use crate::api::scope::ObjectType;
use crate::registry::catalog::{Catalog, Definition, Registered, flawed};
use crate::registry::provider::ProviderType;
use crate::schema::{Schema, check};
use crate::{Function, Protocol, Result};
use std::sync::Arc;

pub(crate) struct VersionedSchema {
    pub(crate) version: i64,
    pub(crate) schema: Arc<Schema>,
}

impl VersionedSchema {
    fn unversioned(object_type: &ObjectType) -> Self {
        Self {
            version: 0,
            schema: object_type.schema.clone(),
        }
    }
}

/// By type name, in order.
pub(crate) type Schemas = Vec<(String, VersionedSchema)>;

#[derive(Default)]
pub(crate) struct ProviderSchema {
    pub(crate) provider: Option<VersionedSchema>,
    pub(crate) provider_meta: Option<VersionedSchema>,
    pub(crate) resources: Schemas,
    pub(crate) data_sources: Schemas,
    pub(crate) ephemerals: Schemas,
    pub(crate) lists: Schemas,
    pub(crate) actions: Schemas,
    pub(crate) functions: Vec<Arc<Function>>,
}

impl ProviderSchema {
    /// Fails unless `protocol` can serve all of it.
    pub(crate) fn of(provider: &ProviderType, protocol: Protocol) -> Result<Self> {
        provider.check()?;
        let meta = provider.meta.as_ref().map(|meta| meta.get()).transpose()?;
        let resources = provider.resources.iter().map(|(name, resource)| {
            let schema = resource.object_type.schema.clone();
            (
                name.to_owned(),
                VersionedSchema {
                    version: resource.options.state.version(),
                    schema,
                },
            )
        });
        let described = Self {
            provider: Some(VersionedSchema::unversioned(provider.config.get()?)),
            provider_meta: meta.map(|meta| VersionedSchema::unversioned(meta)),
            resources: resources.collect(),
            data_sources: schemas(&provider.data_sources),
            ephemerals: schemas(&provider.ephemerals),
            lists: schemas(&provider.lists),
            actions: schemas(&provider.actions),
            functions: functions(provider),
        };
        if protocol == Protocol::V5 {
            described.check_for_protocol_5()?;
        }
        Ok(described)
    }

    fn check_for_protocol_5(&self) -> Result<()> {
        let kinds = [
            &self.resources,
            &self.data_sources,
            &self.ephemerals,
            &self.lists,
            &self.actions,
        ];
        let types = kinds.into_iter().flatten().map(|(_, described)| described);
        let all = types.chain(&self.provider).chain(&self.provider_meta);
        let flaws: Vec<_> = all
            .flat_map(|it| check::protocol_5_flaws(&it.schema))
            .collect();
        if flaws.is_empty() {
            Ok(())
        } else {
            Err(flawed(&flaws))
        }
    }
}

fn schemas<H: 'static>(catalog: &Catalog<Registered<H>>) -> Schemas {
    catalog
        .iter()
        .map(|(name, it)| {
            (
                name.to_owned(),
                VersionedSchema::unversioned(&it.object_type),
            )
        })
        .collect()
}

fn functions(provider: &ProviderType) -> Vec<Arc<Function>> {
    provider
        .functions
        .iter()
        .map(|(_, function)| function.clone())
        .collect()
}

pub(crate) fn identities(provider: &ProviderType) -> Schemas {
    let described = provider.resources.iter().filter_map(|(name, resource)| {
        let schema = resource.identity.clone()?;
        Some((
            name.to_owned(),
            VersionedSchema {
                version: resource.options.identity.version(),
                schema,
            },
        ))
    });
    described.collect()
}

pub(crate) struct GetProviderSchema {
    pub(crate) protocol: Protocol,
}

impl Request for GetProviderSchema {
    type Reply = ProviderSchema;

    fn purpose(&self) -> &'static str {
        "describe the provider"
    }

    fn carry_out(&self, engine: &Engine, _: &Arc<Call>) -> Result<ProviderSchema> {
        ProviderSchema::of(engine.provider(), self.protocol)
    }
}

pub(crate) struct GetResourceIdentitySchemas;

impl Request for GetResourceIdentitySchemas {
    type Reply = Schemas;

    fn purpose(&self) -> &'static str {
        "describe the identities"
    }

    fn carry_out(&self, engine: &Engine, _: &Arc<Call>) -> Result<Schemas> {
        Ok(identities(engine.provider()))
    }
}

pub(crate) struct GetFunctions;

impl Request for GetFunctions {
    type Reply = Vec<Arc<Function>>;

    fn purpose(&self) -> &'static str {
        "describe the functions"
    }

    fn carry_out(&self, engine: &Engine, _: &Arc<Call>) -> Result<Self::Reply> {
        Ok(functions(engine.provider()))
    }
}

pub(crate) struct GetMetadata;

/// Names alone, for which no schema is built.
#[derive(Default)]
pub(crate) struct Metadata {
    pub(crate) resources: Vec<String>,
    pub(crate) data_sources: Vec<String>,
    pub(crate) ephemerals: Vec<String>,
    pub(crate) lists: Vec<String>,
    pub(crate) actions: Vec<String>,
    pub(crate) functions: Vec<String>,
}

impl Request for GetMetadata {
    type Reply = Metadata;

    fn purpose(&self) -> &'static str {
        "describe the provider"
    }

    fn carry_out(&self, engine: &Engine, _: &Arc<Call>) -> Result<Metadata> {
        let provider = engine.provider();
        Ok(Metadata {
            resources: names(&provider.resources),
            data_sources: names(&provider.data_sources),
            ephemerals: names(&provider.ephemerals),
            lists: names(&provider.lists),
            actions: names(&provider.actions),
            functions: names(&provider.functions),
        })
    }
}

fn names<T: Definition + 'static>(catalog: &Catalog<T>) -> Vec<String> {
    catalog.names().map(str::to_owned).collect()
}
