//! Writes arguments as HCL.

use crate::Protocol;
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Shape};
use crate::tooling::written::{as_expression, children};
use serde_json::Value as Json;

/// Whether an object's optional attributes may be left out, or must be written as null.
#[derive(Clone, Copy, PartialEq)]
enum Omission {
    Allowed,
    Refused,
}

/// An attribute, or all the blocks of one type. It is empty for null.
pub(super) fn member(attribute: &Attribute, written: &Json, protocol: Protocol) -> String {
    let name = &attribute.name;
    let Some((nesting, object)) = attribute.nested().filter(|_| attribute.block) else {
        return match written {
            Json::Null => String::new(),
            _ => format!(
                "{name} = {}\n",
                attribute_value(attribute, written, protocol)
            ),
        };
    };
    let block = |header: &str, body: &Json| {
        let members = object
            .attributes
            .iter()
            .map(|it| member(it, &body[&*it.name], protocol));
        format!("{header} {}\n", braced(members.collect()))
    };
    match (nesting, written) {
        (_, Json::Null) => String::new(),
        // The source of `dynamic` blocks.
        _ if as_expression(written).is_some() => literal(written),
        (Nesting::Map, Json::Object(entries)) => entries
            .iter()
            .map(|(label, body)| block(&format!("{name} {}", quoted(label)), body))
            .collect(),
        (Nesting::List | Nesting::Set, _) => children(written)
            .iter()
            .map(|body| block(name, body))
            .collect(),
        _ => block(name, written),
    }
}

fn attribute_value(attribute: &Attribute, written: &Json, protocol: Protocol) -> String {
    let is_described = attribute.nested().is_some() && protocol == Protocol::V6;
    let omission = if is_described {
        Omission::Allowed
    } else {
        Omission::Refused
    };
    value(&attribute.shape, written, omission)
}

fn value(shape: &Shape, written: &Json, omission: Omission) -> String {
    match (&shape.kind, written) {
        _ if as_expression(written).is_some() => literal(written),
        (Kind::Object(object), Json::Object(_)) => object_value(object, written, omission),
        (Kind::List(element) | Kind::Set(element), Json::Array(items)) => {
            bracketed(items.iter().map(|item| value(element, item, omission)))
        }
        (Kind::Tuple(elements), Json::Array(items)) => bracketed(
            elements
                .iter()
                .zip(items)
                .map(|(shape, item)| value(shape, item, omission)),
        ),
        (Kind::Map(element), Json::Object(entries)) => {
            let line = |(key, it): (&String, _)| {
                format!("{} = {}\n", quoted(key), value(element, it, omission))
            };
            braced(entries.iter().map(line).collect())
        }
        _ => literal(written),
    }
}

fn object_value(object: &ObjectSchema, written: &Json, omission: Omission) -> String {
    let line = |attribute: &Attribute| {
        let inner = &written[&*attribute.name];
        match omission {
            Omission::Allowed => member(attribute, inner, Protocol::V6),
            Omission::Refused => format!(
                "{} = {}\n",
                attribute.name,
                value(&attribute.shape, inner, omission)
            ),
        }
    };
    braced(object.attributes.iter().map(line).collect())
}

fn literal(written: &Json) -> String {
    if let Some(source) = as_expression(written) {
        // A heredoc's last line has nothing after it.
        let end = if source.starts_with("<<") { "\n" } else { "" };
        return format!("{source}{end}");
    }
    match written {
        Json::String(text) => quoted(text),
        Json::Array(items) => bracketed(items.iter().map(literal)),
        Json::Object(entries) => braced(
            entries
                .iter()
                .map(|(key, it)| format!("{} = {}\n", quoted(key), literal(it)))
                .collect(),
        ),
        _ => written.to_string(),
    }
}

fn quoted(text: &str) -> String {
    Json::from(text)
        .to_string()
        .replace("${", "$${")
        .replace("%{", "%%{")
}

fn bracketed(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn braced(lines: String) -> String {
    // Indenting would change a heredoc's text.
    let indent = if lines.contains("<<") { "" } else { "  " };
    let indented: String = lines
        .lines()
        .map(|line| format!("{indent}{line}\n"))
        .collect();
    format!("{{\n{indented}}}")
}
