//! Values, to and from [the plain JSON](tfsdk_model::written) in which the harness has them.

use crate::schema::{Kind, Shape};
use crate::value::{Dynamic, Value};
use serde_json::Value as Json;
use tfsdk_model::written::as_expression;

/// What to make of an expression.
#[derive(Clone, Copy)]
pub(crate) enum Expressions {
    Unknown,
    /// Its source stands for its value, so that it equals itself.
    AsText,
}

impl Expressions {
    /// Converts as Terraform would: `"80"` is a number where one is wanted.
    pub(crate) fn to_value(self, shape: &Shape, written: &Json) -> Value {
        if let Some(source) = as_expression(written) {
            return self.opaque(source);
        }
        let each = |element: &Shape, items: &[Json]| {
            items
                .iter()
                .map(|item| self.to_value(element, item))
                .collect()
        };
        match (&shape.kind, written) {
            (_, Json::Null) => Value::Null,
            (Kind::Dynamic, _) => dynamic(written),
            (Kind::List(element), Json::Array(items)) => Value::List(each(element, items)),
            (Kind::Set(element), Json::Array(items)) => Value::Set(each(element, items)),
            (Kind::Tuple(elements), Json::Array(items)) => {
                let pairs = elements.iter().zip(items);
                Value::List(
                    pairs
                        .map(|(shape, item)| self.to_value(shape, item))
                        .collect(),
                )
            }
            (Kind::Map(element), Json::Object(entries)) => {
                let convert =
                    |(key, entry): (&String, _)| (key.clone(), self.to_value(element, entry));
                Value::Map(entries.iter().map(convert).collect())
            }
            (Kind::Object(object), Json::Object(_)) => {
                let attributes = object.attributes.iter().map(|attribute| {
                    let value = match &written[&*attribute.name] {
                        Json::Null => attribute.absent(),
                        given => self.to_value(&attribute.shape, given),
                    };
                    (attribute.name.to_string(), value)
                });
                Value::Map(attributes.collect())
            }
            (kind, _) => {
                primitive(kind, written).unwrap_or_else(|| self.opaque(&written.to_string()))
            }
        }
    }

    fn opaque(self, source: &str) -> Value {
        match self {
            Self::Unknown => Value::host_unknown(&[]),
            Self::AsText => source.into(),
        }
    }
}

fn primitive(kind: &Kind, written: &Json) -> Option<Value> {
    let text = match written {
        Json::String(text) => text.clone(),
        Json::Bool(_) | Json::Number(_) => written.to_string(),
        _ => return None,
    };
    match kind {
        Kind::String => Some(Value::String(text)),
        Kind::Number => text.parse().ok().map(Value::Number),
        Kind::Bool => text.parse().ok().map(Value::Bool),
        _ => None,
    }
}

/// A state file gives a dynamic value with its type, and a plan gives it bare.
fn dynamic(written: &Json) -> Value {
    let is_typed = written
        .as_object()
        .is_some_and(|it| it.keys().eq(["type", "value"]));
    let bare = if is_typed { &written["value"] } else { written };
    Dynamic::from_json(bare).map_or(Value::Null, Value::from)
}

/// Null for a value that has unknowns.
pub(crate) fn from_value(value: &Value) -> Json {
    let text = crate::value::json::plain(value).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}
