//! Provider arguments that fall back to environment variables.

use super::Call;
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Schema, Shape};
use crate::value::{Path, Value, ValueError, json};
use crate::{Error, Result};
use std::ffi::{OsStr, OsString};

/// For validation, which may run where the variables are not set.
pub(super) fn leave_unknown(schema: &Schema, config: &mut Value) {
    schema.shape.visit_objects(config, &mut |object, value| {
        for attribute in &object.attributes {
            let falls_back = !attribute.env.is_empty() || set_variable_inside(attribute).is_some();
            if falls_back && is_left_out(attribute, value) {
                value.put(&attribute.name, Value::UNKNOWN);
            }
        }
    });
}

/// What cannot be read is reported and left unknown, so that no other check reports it again.
pub(super) fn supply(schema: &Schema, config: &mut Value, call: &Call) {
    schema.shape.visit_objects(config, &mut |object, value| {
        for attribute in &object.attributes {
            if !is_left_out(attribute, value) {
                continue;
            }
            if attribute.env.is_empty() && has_written_rival(object, attribute, value) {
                continue;
            }
            let supplied = fallback(attribute).unwrap_or_else(|error| {
                call.diagnostics
                    .fail(error.at(Path::root().attribute(&attribute.name)));
                Value::UNKNOWN
            });
            if !supplied.is_null() {
                value.put(&attribute.name, supplied);
            }
        }
    });
}

/// A group block never is: it is an object even then.
fn is_left_out(attribute: &Attribute, parent: &Value) -> bool {
    let value = parent.get(&attribute.name);
    value.is_null() || (attribute.block && attribute.shape.is_empty(value))
}

/// Whether the user has chosen another of the arguments that exclude this one. A variable must not
/// bring in a block against that choice.
fn has_written_rival(object: &ObjectSchema, attribute: &Attribute, parent: &Value) -> bool {
    object
        .rules
        .iter()
        .filter(|rule| rule.is_exclusive() && rule.names().any(|name| *name == attribute.name))
        .flat_map(|rule| rule.names().filter_map(|name| object.get(name)))
        .any(|rival| !rival.is_absent(parent.get(&rival.name)))
}

/// Null if the environment has nothing for it.
fn fallback(attribute: &Attribute) -> Result<Value> {
    if !has_set_variable(attribute)
        && let Some(variable) = set_variable_inside(attribute)
    {
        return implied_object(attribute, variable);
    }
    if attribute.env.is_empty() {
        return Ok(Value::Null);
    }
    read(attribute)
}

fn text_of(variable: &str) -> Option<OsString> {
    std::env::var_os(variable).filter(|text| !text.is_empty())
}

fn first_set_variable(attribute: &Attribute) -> Option<&str> {
    let mut variables = attribute.env.iter().map(|it| &**it);
    variables.find(|variable| text_of(variable).is_some())
}

fn has_set_variable(attribute: &Attribute) -> bool {
    first_set_variable(attribute).is_some()
}

/// The object of an attribute that holds at most one. A variable cannot say how many elements any
/// other collection has.
fn sole_object(attribute: &Attribute) -> Option<&ObjectSchema> {
    let (nesting, object) = attribute.nested()?;
    let (_, most) = attribute.item_limits();
    match nesting {
        Nesting::Single | Nesting::Group => Some(object),
        Nesting::List | Nesting::Set if most == 1 => Some(object),
        Nesting::List | Nesting::Set | Nesting::Map => None,
    }
}

fn set_variable_inside(attribute: &Attribute) -> Option<&str> {
    let mut inside = sole_object(attribute)?.attributes.iter();
    inside.find_map(|inner| first_set_variable(inner).or_else(|| set_variable_inside(inner)))
}

/// The object as if it were written with nothing in it, for the variables to be read into.
fn implied_object(attribute: &Attribute, variable: &str) -> Result<Value> {
    let Some(object) = sole_object(attribute) else {
        return Ok(Value::Null);
    };
    if let Some(default) = attribute
        .default
        .as_ref()
        .filter(|it| holds_object(attribute, it))
    {
        return Ok(without_overridden(&attribute.shape, default.clone()));
    }
    let is_missing = |it: &&Attribute| it.is_required() && set_variable_inside(it).is_none();
    if let Some(missing) = object.attributes.iter().find(is_missing) {
        return Err(Error::new("Missing argument").detail(format!(
            "{variable} is set, so `{}` counts as written, and it needs `{}`. Write that in the \
             provider block, or unset the variable.",
            attribute.name, missing.name
        )));
    }
    Ok(match attribute.shape.kind {
        Kind::List(_) => Value::List(vec![object.empty()]),
        Kind::Set(_) => Value::Set(vec![object.empty()]),
        _ => object.empty(),
    })
}

fn holds_object(attribute: &Attribute, value: &Value) -> bool {
    !value.is_null() && !attribute.shape.is_empty(value)
}

/// A variable comes before a default, even the default of an object around it.
fn without_overridden(shape: &Shape, mut default: Value) -> Value {
    shape.visit_objects(&mut default, &mut |object, value| {
        for attribute in object.attributes.iter().filter(|it| has_set_variable(it)) {
            value.put(&attribute.name, Value::Null);
        }
    });
    default
}

fn read(attribute: &Attribute) -> Result<Value> {
    let name = &attribute.name;
    let variable = first_set_variable(attribute);
    match variable.zip(variable.and_then(text_of)) {
        Some((variable, text)) => parse(&attribute.shape, &text).map_err(|cause| {
            Error::new("Invalid environment variable")
                .detail(format!("{variable} is invalid for `{name}`: {cause}."))
        }),
        None if may_stay_null(attribute) => Ok(Value::Null),
        None => Err(Error::new("Missing argument").detail(format!(
            "Set `{name}` in the provider block, or the environment variable {}.",
            attribute.env.join(" or ")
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
        "true" | "t" | "1" => Ok(true),
        "false" | "f" | "0" => Ok(false),
        _ => Err(ValueError::new("expected true, false, 1 or 0")),
    }
}
