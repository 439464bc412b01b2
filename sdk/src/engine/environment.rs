//! Provider arguments that fall back to environment variables.

use super::Call;
use crate::schema::{Attribute, Kind, Schema, Shape};
use crate::value::{Path, Value, ValueError, json};
use crate::{Error, Result};
use std::ffi::OsStr;

/// For validation, which may run where the variables are not set.
pub(super) fn leave_unknown(schema: &Schema, config: &mut Value) {
    fill_fallbacks(schema, config, &|_, _| Value::UNKNOWN);
}

/// What cannot be read is reported and left unknown, so that no other check reports it again.
pub(super) fn supply(schema: &Schema, config: &mut Value, call: &Call) {
    fill_fallbacks(schema, config, &|attribute, variable| {
        read(attribute, variable).unwrap_or_else(|error| {
            call.diagnostics
                .fail(error.at(Path::root().attribute(&attribute.name)));
            Value::UNKNOWN
        })
    });
}

fn fill_fallbacks(
    schema: &Schema,
    config: &mut Value,
    fallback: &dyn Fn(&Attribute, &str) -> Value,
) {
    schema.shape.visit_objects(config, &mut |object, value| {
        for attribute in &object.attributes {
            if let Some(variable) = &attribute.env
                && value.get(&attribute.name).is_null()
            {
                value.put(&attribute.name, fallback(attribute, variable));
            }
        }
    });
}

fn read(attribute: &Attribute, variable: &str) -> Result<Value> {
    let name = &attribute.name;
    match std::env::var_os(variable).filter(|text| !text.is_empty()) {
        Some(text) => parse(&attribute.shape, &text).map_err(|cause| {
            Error::new("Invalid environment variable")
                .detail(format!("{variable} is invalid for `{name}`: {cause}."))
        }),
        None if may_stay_null(attribute) => Ok(Value::Null),
        None => Err(Error::new("Missing argument").detail(format!(
            "Set `{name}` in the provider block, or the environment variable {variable}."
        ))),
    }
}

fn may_stay_null(attribute: &Attribute) -> bool {
    !attribute.required && (attribute.shape.nullable || attribute.default.is_some())
}

fn parse(shape: &Shape, text: &OsStr) -> Result<Value, ValueError> {
    let text = text
        .to_str()
        .ok_or_else(|| ValueError::new("expected valid UTF-8"))?;
    let value = match shape.kind {
        Kind::String => text.into(),
        Kind::Number => Value::Number(text.trim().parse()?),
        Kind::Bool => parse_bool(text)?.into(),
        _ => json::decode(text.as_bytes(), &shape.ty())?,
    };
    if let Some(check) = shape.check {
        check(&value)?;
    }
    Ok(value)
}

fn parse_bool(text: &str) -> Result<bool, ValueError> {
    match &*text.trim().to_ascii_lowercase() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(ValueError::new("expected true, false, 1 or 0")),
    }
}
