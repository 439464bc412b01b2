//! Whether a type has a path, by the output of `providers schema -json`. A plan cannot tell for a path
//! inside an unknown value.

use super::values::{steps, text};
use serde_json::Value;

/// `resource` is one of a plan's `resource_changes`.
pub(super) fn exists(schemas: &Value, resource: &Value, path: &str) -> bool {
    let provider = &schemas["provider_schemas"][text(&resource["provider_name"])];
    let kind = match text(&resource["mode"]) {
        "data" => "data_source_schemas",
        _ => "resource_schemas",
    };
    let steps: Vec<_> = steps(path).collect();
    is_in_object(&provider[kind][text(&resource["type"])]["block"], &steps)
}

fn is_in_object(object: &Value, steps: &[&str]) -> bool {
    let [name, rest @ ..] = steps else {
        return true;
    };
    let attribute = &object["attributes"][name];
    if let Some(block) = object["block_types"].get(name) {
        is_in_nested(text(&block["nesting_mode"]), &block["block"], rest)
    } else if let Some(nested) = attribute.get("nested_type") {
        is_in_nested(text(&nested["nesting_mode"]), nested, rest)
    } else {
        is_in_type(&attribute["type"], rest)
    }
}

fn is_in_nested(nesting: &str, object: &Value, steps: &[&str]) -> bool {
    match (nesting, steps) {
        ("list" | "set", [index, rest @ ..]) => is_index(index) && is_in_object(object, rest),
        ("map", [_key, rest @ ..]) => is_in_object(object, rest),
        _ => is_in_object(object, steps),
    }
}

fn is_in_type(ty: &Value, steps: &[&str]) -> bool {
    let [step, rest @ ..] = steps else {
        return !ty.is_null();
    };
    let inner = &ty[1];
    match text(&ty[0]) {
        "list" | "set" => is_index(step) && is_in_type(inner, rest),
        "map" => is_in_type(inner, rest),
        "object" => is_in_type(&inner[step], rest),
        "tuple" => step
            .parse()
            .is_ok_and(|index: usize| is_in_type(&inner[index], rest)),
        _ => ty == "dynamic",
    }
}

fn is_index(step: &str) -> bool {
    step.parse::<usize>().is_ok()
}
