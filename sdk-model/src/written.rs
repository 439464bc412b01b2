//! Configurations as plain JSON. What only Terraform can work out is an [`expression`].

use crate::Json;
use serde_json::json;

/// No HCL literal has this key, since it would be a template.
const EXPRESSION: &str = "${}";

/// Stands for this HCL.
pub fn expression(source: &str) -> Json {
    json!({EXPRESSION: source})
}

/// The HCL that it stands for.
pub fn as_expression(written: &Json) -> Option<&str> {
    written.get(EXPRESSION)?.as_str()
}

/// The elements of an array, or the values of an object.
pub fn children(written: &Json) -> Vec<&Json> {
    match written {
        _ if as_expression(written).is_some() => Vec::new(),
        Json::Array(items) => items.iter().collect(),
        Json::Object(entries) => entries.values().collect(),
        _ => Vec::new(),
    }
}

/// Whether any expression in it mentions one of these addresses.
pub fn refers_to(addresses: &[String], written: &Json) -> bool {
    match as_expression(written) {
        Some(source) => addresses.iter().any(|address| source.contains(address)),
        None => children(written)
            .iter()
            .any(|child| refers_to(addresses, child)),
    }
}

/// Whether it is null, or what Go has for a value that was never set.
pub fn is_zero(value: &Json) -> bool {
    use serde_json::json;
    [
        json!(null),
        json!(""),
        json!(0),
        json!(false),
        json!([]),
        json!({}),
    ]
    .contains(value)
}
