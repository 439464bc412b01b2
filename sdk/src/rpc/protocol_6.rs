//! Protocol 5's schema messages, rearranged for protocol 6.

use super::{pb, v5};
use std::collections::BTreeMap;

pub(crate) fn provider_schema(
    five: v5::get_provider_schema::Response,
) -> pb::get_provider_schema::Response {
    let action = |(name, five): (String, v5::ActionSchema)| {
        (
            name,
            pb::ActionSchema {
                schema: five.schema.map(schema),
            },
        )
    };
    pb::get_provider_schema::Response {
        provider: five.provider.map(schema),
        provider_meta: five.provider_meta.map(schema),
        resource_schemas: schemas(five.resource_schemas),
        data_source_schemas: schemas(five.data_source_schemas),
        ephemeral_resource_schemas: schemas(five.ephemeral_resource_schemas),
        list_resource_schemas: schemas(five.list_resource_schemas),
        action_schemas: five.action_schemas.into_iter().map(action).collect(),
        functions: five.functions,
        server_capabilities: five.server_capabilities,
        diagnostics: five.diagnostics,
    }
}

fn schemas(five: BTreeMap<String, v5::Schema>) -> BTreeMap<String, pb::Schema> {
    five.into_iter()
        .map(|(name, it)| (name, schema(it)))
        .collect()
}

fn schema(five: v5::Schema) -> pb::Schema {
    pb::Schema {
        version: five.version,
        block: five.block.map(block),
    }
}

fn block(five: v5::schema::Block) -> pb::schema::Block {
    pb::schema::Block {
        version: five.version,
        attributes: five.attributes.into_iter().map(attribute).collect(),
        block_types: five.block_types.into_iter().map(nested_block).collect(),
        description: five.description,
        description_kind: five.description_kind,
        deprecated: five.deprecated,
        deprecation_message: five.deprecation_message,
        computed: false,
    }
}

fn nested_block(five: v5::schema::NestedBlock) -> pb::schema::NestedBlock {
    pb::schema::NestedBlock {
        type_name: five.type_name,
        block: five.block.map(block),
        nesting: five.nesting,
        min_items: five.min_items,
        max_items: five.max_items,
    }
}

fn attribute(five: v5::schema::Attribute) -> pb::schema::Attribute {
    pb::schema::Attribute {
        name: five.name,
        r#type: five.r#type,
        description: five.description,
        required: five.required,
        optional: five.optional,
        computed: five.computed,
        sensitive: five.sensitive,
        description_kind: five.description_kind,
        deprecated: five.deprecated,
        nested_type: None,
        write_only: five.write_only,
        deprecation_message: five.deprecation_message,
    }
}
