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

/// `json!` copies each value, which for nested blocks would be once for every level above them.
fn with<const N: usize>(mut object: Json, nested: [(&str, Json); N]) -> Json {
    for (key, value) in nested {
        object[key] = value;
    }
    compact(object)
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
        let own = json!({"nesting_mode": object.nesting().as_str_name().to_lowercase()});
        with(own, [("attributes", attributes(&object.attributes))])
    };
    let describe = |it: &pb::schema::Attribute| {
        let own = json!({
            "type": ty(&it.r#type),
            "description": it.description,
            "description_kind": it.description_kind().as_str_name().to_lowercase(),
            "deprecated": it.deprecated,
            "deprecation_message": it.deprecation_message,
            "required": it.required,
            "optional": it.optional,
            "computed": it.computed,
            "sensitive": it.sensitive,
            "write_only": it.write_only,
        });
        with(
            own,
            [("nested_type", it.nested_type.as_ref().map(nested).into())],
        )
    };
    all.iter()
        .map(|attribute| (&attribute.name, describe(attribute)))
        .collect()
}

fn block(it: &pb::schema::Block) -> Json {
    let nested = |it: &pb::schema::NestedBlock| {
        let own = json!({
            "nesting_mode": it.nesting().as_str_name().to_lowercase(),
            "min_items": it.min_items,
            "max_items": it.max_items,
        });
        with(own, [("block", it.block.as_ref().map(block).into())])
    };
    let blocks = it.block_types.iter().map(|it| (&it.type_name, nested(it)));
    let own = json!({
        "description": it.description,
        "description_kind": it.description_kind().as_str_name().to_lowercase(),
        "deprecated": it.deprecated,
        "deprecation_message": it.deprecation_message,
        "computed": it.computed,
    });
    with(
        own,
        [
            ("attributes", attributes(&it.attributes)),
            ("block_types", blocks.collect()),
        ],
    )
}

pub(crate) fn versioned(it: &pb::Schema) -> Json {
    let block = it.block.as_ref().map(block);
    Json::from_iter([("version", Json::from(it.version)), ("block", block.into())])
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
    compact(Json::from_iter([
        ("provider", all.provider.as_ref().map(versioned).into()),
        ("resource_schemas", each(&all.resource_schemas, versioned)),
        (
            "data_source_schemas",
            each(&all.data_source_schemas, versioned),
        ),
        (
            "ephemeral_resource_schemas",
            each(&all.ephemeral_resource_schemas, versioned),
        ),
        (
            "list_resource_schemas",
            each(&all.list_resource_schemas, versioned),
        ),
        ("action_schemas", each(&all.action_schemas, action)),
        ("functions", each(&all.functions, function)),
        ("resource_identity_schemas", each(identities, identity)),
    ]))
}
