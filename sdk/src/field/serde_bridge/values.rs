//! Carries values between Terraform's names and the JSON that serde reads and writes.

use crate::schema::{Kind, ObjectSchema, Shape};
use crate::value::{Dynamic, Map, Path, Value, ValueError, json};
use serde_json::{Map as JsonMap, Value as Json};

/// Nulls are left out, so that serde's own defaults apply.
pub(super) fn with_serde_names(shape: &Shape, mut value: Value) -> Value {
    if let (Some(object), Value::Map(entries)) = (shape.as_object(), &mut value) {
        let mut renamed = Map::new();
        for attribute in &object.attributes {
            let child = entries.remove(&attribute.name).unwrap_or(Value::Null);
            if !child.is_null() {
                let name = attribute.name_in_rust();
                renamed.insert(name, with_serde_names(&attribute.shape, child));
            }
        }
        return Value::Map(renamed);
    }
    shape.visit_children(&mut value, |child| {
        *child.value = with_serde_names(child.shape, std::mem::take(child.value));
    });
    value
}

pub(super) fn from_json(shape: &Shape, json: &Json) -> Result<Value, ValueError> {
    match (&shape.kind, json) {
        (Kind::Dynamic, _) => Ok(Dynamic::from_json(json)?.into()),
        (Kind::Object(object), Json::Object(_)) => object_from_json(object, json),
        (Kind::Map(element), Json::Object(entries)) => map_from_json(element, entries),
        (Kind::Set(_), Json::Array(items)) => items_from_json(shape, items).map(Value::Set),
        (Kind::List(_) | Kind::Tuple(_), Json::Array(items)) => {
            items_from_json(shape, items).map(Value::List)
        }
        _ => json::decode(json.to_string().as_bytes(), &shape.ty()),
    }
}

fn object_from_json(object: &ObjectSchema, json: &Json) -> Result<Value, ValueError> {
    let mut entries = Map::new();
    for attribute in &object.attributes {
        let child = from_json(&attribute.shape, &json[attribute.name_in_rust()])
            .map_err(|error| error.in_attribute(&attribute.name))?;
        let child = match &attribute.default {
            Some(default) if child.is_null() => default.clone(),
            _ => child,
        };
        entries.insert(&attribute.name, child);
    }
    Ok(Value::Map(entries))
}

fn map_from_json(element: &Shape, json: &JsonMap<String, Json>) -> Result<Value, ValueError> {
    let mut entries = Vec::new();
    for (key, item) in json {
        let item = from_json(element, item).map_err(|error| error.under(&Path::root().key(key)))?;
        entries.push((key, item));
    }
    Ok(Value::Map(Map::from_iter(entries)))
}

fn items_from_json(shape: &Shape, items: &[Json]) -> Result<Vec<Value>, ValueError> {
    let elements = shape.elements().iter().cycle();
    elements
        .zip(items)
        .map(|(element, item)| from_json(element, item))
        .collect()
}

/// Whether at some place the two have numbers that differ only in digits which serde rounds off.
/// That is an edit, unless one of them is itself the result of the rounding.
pub(super) fn has_other_last_digits(a: &Value, b: &Value) -> bool {
    match (a.concrete(), b.concrete()) {
        (Value::Number(a), Value::Number(b)) => {
            let rounded = a.through_f64();
            a != b && rounded == b.through_f64() && *a != rounded && *b != rounded
        }
        (Value::Map(a), b) => a
            .iter()
            .any(|(key, a)| has_other_last_digits(a, b.get(key))),
        (Value::List(a), Value::List(b)) => {
            a.iter().zip(b).any(|(a, b)| has_other_last_digits(a, b))
        }
        _ => false,
    }
}
