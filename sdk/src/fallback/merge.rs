//! One description of both halves. Where both have a type, it is the Rust half's.

use super::pb;
use super::ported::Ported;
use super::schemas::{Identities, ProviderSchema};
use crate::schema::Role;
use crate::{Error, Protocol, Result};
use std::collections::BTreeMap;

/// The provider block and `provider_meta` are the fallback's. Users have written them for it, and
/// it can then be sent them as they come, without being asked for its whole schema in each process.
pub(crate) fn provider_schema(
    own: ProviderSchema,
    fallback: ProviderSchema,
    protocol: Protocol,
) -> Result<ProviderSchema> {
    let merged = ProviderSchema {
        provider: fallback.provider,
        provider_meta: fallback.provider_meta,
        resource_schemas: union(own.resource_schemas, fallback.resource_schemas),
        data_source_schemas: union(own.data_source_schemas, fallback.data_source_schemas),
        ephemeral_resource_schemas: union(
            own.ephemeral_resource_schemas,
            fallback.ephemeral_resource_schemas,
        ),
        list_resource_schemas: union(own.list_resource_schemas, fallback.list_resource_schemas),
        action_schemas: union(own.action_schemas, fallback.action_schemas),
        functions: union(own.functions, fallback.functions),
        // Then the host asks each process for the schema, if the fallback relies on that.
        server_capabilities: own.server_capabilities.map(|own| pb::ServerCapabilities {
            get_provider_schema_optional: fallback
                .server_capabilities
                .is_some_and(|it| it.get_provider_schema_optional),
            ..own
        }),
        diagnostics: [own.diagnostics, fallback.diagnostics].concat(),
    };
    if protocol == Protocol::V5 {
        refuse_nested_attributes(&merged)?;
    }
    Ok(merged)
}

/// A ported resource with no identity does not get the fallback's.
pub(crate) fn identities(own: Identities, mut fallback: Identities, ported: &Ported) -> Identities {
    fallback.retain(|name, _| !ported.serves(Role::Resource, name));
    union(own, fallback)
}

pub(super) fn union<T>(
    own: BTreeMap<String, T>,
    mut fallback: BTreeMap<String, T>,
) -> BTreeMap<String, T> {
    fallback.extend(own);
    fallback
}

pub(super) fn add_metadata(own: &mut pb::get_metadata::Response, fallback: &ProviderSchema) {
    use pb::get_metadata::*;
    fn add<M: PartialEq, T>(
        known: &mut Vec<M>,
        more: &BTreeMap<String, T>,
        named: fn(String) -> M,
    ) {
        let more = more.keys().cloned().map(named);
        let new: Vec<_> = more.filter(|it| !known.contains(it)).collect();
        known.extend(new);
    }
    add(
        &mut own.resources,
        &fallback.resource_schemas,
        |type_name| ResourceMetadata { type_name },
    );
    add(
        &mut own.data_sources,
        &fallback.data_source_schemas,
        |type_name| DataSourceMetadata { type_name },
    );
    add(
        &mut own.ephemeral_resources,
        &fallback.ephemeral_resource_schemas,
        |type_name| EphemeralResourceMetadata { type_name },
    );
    add(
        &mut own.list_resources,
        &fallback.list_resource_schemas,
        |type_name| ListResourceMetadata { type_name },
    );
    add(&mut own.actions, &fallback.action_schemas, |type_name| {
        ActionMetadata { type_name }
    });
    add(&mut own.functions, &fallback.functions, |name| {
        FunctionMetadata { name }
    });
}

fn refuse_nested_attributes(all: &ProviderSchema) -> Result<()> {
    let kinds = [
        &all.resource_schemas,
        &all.data_source_schemas,
        &all.ephemeral_resource_schemas,
        &all.list_resource_schemas,
    ];
    let types = kinds.into_iter().flatten();
    let types = types.map(|(name, it)| (name.as_str(), Some(it)));
    let actions = all.action_schemas.iter();
    let actions = actions.map(|(name, it)| (name.as_str(), it.schema.as_ref()));
    let blocks = [
        ("provider", all.provider.as_ref()),
        ("provider_meta", all.provider_meta.as_ref()),
    ];
    for (name, schema) in types.chain(actions).chain(blocks) {
        if schema.is_some_and(|it| has_nested_attribute(&it.block)) {
            return Err(Error::new("The fallback provider needs protocol 6").detail(format!(
                "Its `{name}` has nested attributes, which protocol 5 cannot describe. Use Terraform 1.0 or \
                 later, and do not pin the provider to protocol 5."
            )));
        }
    }
    Ok(())
}

fn has_nested_attribute(block: &Option<pb::schema::Block>) -> bool {
    block.as_ref().is_some_and(|block| {
        let mut inner = block.block_types.iter();
        block.attributes.iter().any(|it| it.nested_type.is_some())
            || inner.any(|it| has_nested_attribute(&it.block))
    })
}
