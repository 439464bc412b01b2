//! Protocol 6's schema messages, rearranged for protocol 5, which numbers their fields differently.

use super::{pb, v5};
use std::collections::BTreeMap;

pub(crate) fn provider_schema(
    six: pb::get_provider_schema::Response,
) -> v5::get_provider_schema::Response {
    let action = |(name, six): (String, pb::ActionSchema)| {
        (
            name,
            v5::ActionSchema {
                schema: six.schema.map(schema),
            },
        )
    };
    v5::get_provider_schema::Response {
        provider: six.provider.map(schema),
        provider_meta: six.provider_meta.map(schema),
        resource_schemas: schemas(six.resource_schemas),
        data_source_schemas: schemas(six.data_source_schemas),
        ephemeral_resource_schemas: schemas(six.ephemeral_resource_schemas),
        list_resource_schemas: schemas(six.list_resource_schemas),
        action_schemas: six.action_schemas.into_iter().map(action).collect(),
        functions: six.functions,
        server_capabilities: six.server_capabilities,
        diagnostics: six.diagnostics,
    }
}

fn schemas(six: BTreeMap<String, pb::Schema>) -> BTreeMap<String, v5::Schema> {
    six.into_iter()
        .map(|(name, it)| (name, schema(it)))
        .collect()
}

fn schema(six: pb::Schema) -> v5::Schema {
    v5::Schema {
        version: six.version,
        block: six.block.map(block),
    }
}

fn block(six: pb::schema::Block) -> v5::schema::Block {
    v5::schema::Block {
        version: six.version,
        attributes: six.attributes.into_iter().map(attribute).collect(),
        block_types: six.block_types.into_iter().map(nested_block).collect(),
        description: six.description,
        description_kind: six.description_kind,
        deprecated: six.deprecated,
        deprecation_message: six.deprecation_message,
    }
}

fn nested_block(six: pb::schema::NestedBlock) -> v5::schema::NestedBlock {
    v5::schema::NestedBlock {
        type_name: six.type_name,
        block: six.block.map(block),
        nesting: six.nesting,
        min_items: six.min_items,
        max_items: six.max_items,
    }
}

fn attribute(six: pb::schema::Attribute) -> v5::schema::Attribute {
    v5::schema::Attribute {
        name: six.name,
        r#type: six.r#type,
        description: six.description,
        required: six.required,
        optional: six.optional,
        computed: six.computed,
        sensitive: six.sensitive,
        description_kind: six.description_kind,
        deprecated: six.deprecated,
        write_only: six.write_only,
        deprecation_message: six.deprecation_message,
    }
}
