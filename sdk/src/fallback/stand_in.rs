//! What Terraform does itself for a provider that lacks a capability. The Rust half has them all, so
//! the host asks for every type, and these answer for a fallback that would not expect the call.

use super::schemas::{ProviderSchema, decode};
use super::{pb, untyped};
use crate::Result;
use bytes::Bytes;
use pb::schema::{Attribute, Block, nested_block, object};
use prost::Message;
use rmpv::Value;

/// `None` unless the request is to plan a delete.
pub(super) fn plan_destroy(request: Bytes) -> Result<Option<Vec<u8>>> {
    let request: pb::plan_resource_change::Request = decode(request)?;
    if !untyped::is_null(&request.proposed_new_state) {
        return Ok(None);
    }
    let reply = pb::plan_resource_change::Response {
        planned_state: Some(untyped::encode(&Value::Nil)),
        planned_private: request.prior_private,
        ..Default::default()
    };
    Ok(Some(reply.encode_to_vec()))
}

/// The state, less what Terraform's `ExtractLegacyConfigFromState` leaves out.
pub(super) fn generate_config(request: Bytes, schemas: &ProviderSchema) -> Result<Vec<u8>> {
    let request: pb::generate_resource_config::Request = decode(request)?;
    let schema = schemas.resource_schemas.get(&request.type_name);
    let block = schema.and_then(|it| it.block.as_ref());
    let block = block.ok_or("The fallback provider has no such resource.")?;
    let mut config = untyped::decode(&request.state)?;
    clear_block(block, &mut config);
    clear_implicit_id(block, &mut config);
    let reply = pb::generate_resource_config::Response {
        config: Some(untyped::encode(&config)),
        diagnostics: Vec::new(),
    };
    Ok(reply.encode_to_vec())
}

/// SDKv2 declares an optional `id` for every resource, and refuses a configuration that sets it.
fn clear_implicit_id(block: &Block, object: &mut Value) {
    let is_implicit = |it: &Attribute| it.name == "id" && it.optional && it.computed;
    if block.attributes.iter().any(is_implicit)
        && let Some(id) = entry(object, "id")
    {
        *id = Value::Nil;
    }
}

fn clear_block(block: &Block, object: &mut Value) {
    clear_attributes(&block.attributes, object);
    for nested in &block.block_types {
        let (Some(inner), Some(value)) = (&nested.block, entry(object, &nested.type_name)) else {
            continue;
        };
        if inner.deprecated {
            *value = Value::Nil;
            continue;
        }
        let objects = match nested.nesting() {
            nested_block::NestingMode::Single | nested_block::NestingMode::Group => vec![value],
            _ => elements(value),
        };
        for object in objects {
            clear_block(inner, object);
        }
    }
}

fn clear_attributes(attributes: &[Attribute], object: &mut Value) {
    for attribute in attributes {
        let Some(value) = entry(object, &attribute.name) else {
            continue;
        };
        if is_left_out(attribute, value) {
            *value = Value::Nil;
        } else if let Some(nested) = &attribute.nested_type {
            let objects = match nested.nesting() {
                object::NestingMode::Single => vec![value],
                _ => elements(value),
            };
            for object in objects {
                clear_attributes(&nested.attributes, object);
            }
        }
    }
}

/// SDKv2 stores `""` for a string that was never set.
fn is_left_out(attribute: &Attribute, value: &Value) -> bool {
    let is_read_only = attribute.computed && !attribute.optional;
    let is_blank = attribute.optional && value.as_str() == Some("");
    attribute.deprecated || is_read_only || is_blank
}

fn entry<'v>(object: &'v mut Value, name: &str) -> Option<&'v mut Value> {
    let Value::Map(entries) = object else {
        return None;
    };
    let found = entries.iter_mut().find(|it| it.0.as_str() == Some(name));
    found.map(|(_, value)| value)
}

fn elements(collection: &mut Value) -> Vec<&mut Value> {
    match collection {
        Value::Map(entries) => entries.iter_mut().map(|(_, value)| value).collect(),
        Value::Array(items) => match &mut items[..] {
            // Blocks that hold a dynamic value come as a whole behind their type.
            [Value::Binary(_), wrapped] => elements(wrapped),
            items => items.iter_mut().collect(),
        },
        _ => Vec::new(),
    }
}
