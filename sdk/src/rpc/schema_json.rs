//! Schema messages as `terraform providers schema -json` gives them.

use super::pb;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// Terraform leaves out whatever is false, empty or zero, apart from a version.
fn compact(mut object: Json) -> Json {
    let is_blank = |value: &Json| {
        [
            json!(null),
            json!(false),
            json!(""),
            json!(0),
            json!({}),
            json!([]),
        ]
        .contains(value)
    };
    if let Json::Object(entries) = &mut object {
        entries.retain(|key, value| key == "version" || !is_blank(value));
    }
    object
}

fn ty(description: &[u8]) -> Json {
    serde_json::from_slice(description).unwrap_or_default()
}

fn each<T>(all: &BTreeMap<String, T>, describe: impl Fn(&T) -> Json) -> Json {
    all.iter()
        .map(|(name, item)| (name, describe(item)))
        .collect()
}

fn attributes(all: &[pb::schema::Attribute]) -> Json {
    let nested = |object: &pb::schema::Object| {
        compact(
            json!({"attributes": attributes(&object.attributes), "nesting_mode": object.nesting().as_str_name().to_lowercase()}),
        )
    };
    let describe = |it: &pb::schema::Attribute| {
        compact(json!({
            "type": ty(&it.r#type),
            "nested_type": it.nested_type.as_ref().map(nested),
            "description": it.description,
            "description_kind": it.description_kind().as_str_name().to_lowercase(),
            "deprecated": it.deprecated,
            "deprecation_message": it.deprecation_message,
            "required": it.required,
            "optional": it.optional,
            "computed": it.computed,
            "sensitive": it.sensitive,
            "write_only": it.write_only,
        }))
    };
    all.iter()
        .map(|attribute| (&attribute.name, describe(attribute)))
        .collect()
}

fn block(it: &pb::schema::Block) -> Json {
    let nested = |it: &pb::schema::NestedBlock| {
        compact(json!({
            "nesting_mode": it.nesting().as_str_name().to_lowercase(),
            "block": it.block.as_ref().map(block),
            "min_items": it.min_items,
            "max_items": it.max_items,
        }))
    };
    compact(json!({
        "attributes": attributes(&it.attributes),
        "block_types": it.block_types.iter().map(|it| (&it.type_name, nested(it))).collect::<Json>(),
        "description": it.description,
        "description_kind": it.description_kind().as_str_name().to_lowercase(),
        "deprecated": it.deprecated,
        "deprecation_message": it.deprecation_message,
        "computed": it.computed,
    }))
}

pub(crate) fn versioned(it: &pb::Schema) -> Json {
    json!({"version": it.version, "block": it.block.as_ref().map(block)})
}

fn function(it: &pb::Function) -> Json {
    let parameter = |it: &pb::function::Parameter| {
        compact(
            json!({"name": it.name, "description": it.description, "is_nullable": it.allow_null_value, "type": ty(&it.r#type)}),
        )
    };
    compact(json!({
        "description": it.description,
        "summary": it.summary,
        "deprecation_message": it.deprecation_message,
        "return_type": it.r#return.as_ref().map(|returned| ty(&returned.r#type)),
        "parameters": it.parameters.iter().map(parameter).collect::<Json>(),
        "variadic_parameter": it.variadic_parameter.as_ref().map(parameter),
    }))
}

fn identity(it: &pb::ResourceIdentitySchema) -> Json {
    let attributes = it.identity_attributes.iter().map(|it| {
        let described = json!({
            "type": ty(&it.r#type),
            "description": it.description,
            "required_for_import": it.required_for_import,
            "optional_for_import": it.optional_for_import,
        });
        (&it.name, compact(described))
    });
    json!({"version": it.version, "attributes": attributes.collect::<Json>()})
}

/// The object of one provider.
pub(crate) fn provider(
    all: &pb::get_provider_schema::Response,
    identities: &BTreeMap<String, pb::ResourceIdentitySchema>,
) -> Json {
    let action = |it: &pb::ActionSchema| json!({"block": it.schema.as_ref().and_then(|it| it.block.as_ref()).map(block)});
    compact(json!({
        "provider": all.provider.as_ref().map(versioned),
        "resource_schemas": each(&all.resource_schemas, versioned),
        "data_source_schemas": each(&all.data_source_schemas, versioned),
        "ephemeral_resource_schemas": each(&all.ephemeral_resource_schemas, versioned),
        "list_resource_schemas": each(&all.list_resource_schemas, versioned),
        "action_schemas": each(&all.action_schemas, action),
        "functions": each(&all.functions, function),
        "resource_identity_schemas": each(identities, identity),
    }))
}
