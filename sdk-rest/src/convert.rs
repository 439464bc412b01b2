//! Terraform's values as an API's JSON, and back, by their shapes.

use crate::options::{Case, Clear, FieldOptions, Options, Sent};
use crate::place;
use serde_json::{Value as Json, json};
use tfsdk::schema::{Attribute, Contents, ObjectSchema, Shape};
use tfsdk::value::{Path, Value};
use tfsdk::{Dynamic, Error, FieldType, Result};

/// What a reply does not have at all. It becomes something else in `reconcile`.
pub(crate) const MISSING: Value = Value::UNKNOWN;

pub(crate) fn field_options(attribute: &Attribute) -> FieldOptions {
    attribute.annotation().cloned().unwrap_or_default()
}

impl Options {
    pub(crate) fn place_in_requests(&self, attribute: &Attribute) -> String {
        let named = field_options(attribute).name;
        named.map_or_else(|| self.case.apply(attribute.name()), str::to_owned)
    }

    pub(crate) fn place_in_replies(&self, attribute: &Attribute) -> String {
        let named = field_options(attribute).read;
        named.map_or_else(|| self.place_in_requests(attribute), str::to_owned)
    }

    pub(crate) fn clearing(&self, attribute: &Attribute) -> Clear {
        field_options(attribute).clear.unwrap_or(self.clear)
    }

    /// Writes an attribute into `body`. One that is null is written only to clear its `prior` value.
    pub(crate) fn write(
        &self,
        body: &mut Json,
        attribute: &Attribute,
        value: &Value,
        prior: &Value,
    ) -> Result<()> {
        let shape = attribute.shape();
        let json = match (value.is_null(), self.clearing(attribute)) {
            _ if value.is_unknown() => return Ok(()),
            (false, _) => self.encode(shape, value, prior)?,
            (true, Clear::Omit) => return Ok(()),
            (true, _) if prior.is_null() => return Ok(()),
            (true, Clear::Null) => Json::Null,
            (true, Clear::Zero) => self.encode(shape, &zero(shape), &Value::Null)?,
        };
        let convert = field_options(attribute)
            .to_wire
            .filter(|_| !value.is_null());
        let json = convert
            .into_iter()
            .fold(json, |json, convert| convert(json));
        place::put(body, &self.place_in_requests(attribute), json);
        Ok(())
    }

    /// An element is sent whole, so only an object that stands alone has anything to clear.
    pub(crate) fn encode(&self, shape: &Shape, value: &Value, prior: &Value) -> Result<Json> {
        let element = |shape, value| self.encode(shape, value, &Value::Null);
        Ok(match (shape.holds(), value) {
            (_, Value::Null | Value::Unknown(_)) => Json::Null,
            (Contents::Json, Value::String(text)) => serde_json::from_str(text)?,
            (Contents::Dynamic, _) => Dynamic::from_value(value.clone())?.to_json()?,
            (
                Contents::List(shape) | Contents::Set(shape),
                Value::List(items) | Value::Set(items),
            ) => items
                .iter()
                .map(|item| element(shape, item))
                .collect::<Result<_>>()?,
            (Contents::Tuple(shapes), Value::List(items)) => shapes
                .iter()
                .zip(items)
                .map(|(shape, item)| element(shape, item))
                .collect::<Result<_>>()?,
            (Contents::Map(shape), Value::Map(entries)) => entries
                .iter()
                .map(|(key, it)| Ok((key, element(shape, it)?)))
                .collect::<Result<_>>()?,
            (Contents::Object(object), _) => {
                let mut body = json!({});
                for attribute in object.attributes().iter().filter(|it| is_sent_inside(it)) {
                    let name = attribute.name();
                    self.write(&mut body, attribute, value.get(name), prior.get(name))?;
                }
                body
            }
            _ => serde_json::from_str(&tfsdk::value::json::encode(value)?)?,
        })
    }

    /// The attributes of an object, each [`MISSING`] if the reply lacks it or it is not read.
    pub(crate) fn decode_object(
        &self,
        object: &ObjectSchema,
        json: &Json,
        path: &Path,
    ) -> Result<Value> {
        let decode = |attribute: &Attribute| {
            let found =
                place::find(json, &self.place_in_replies(attribute)).filter(|_| is_read(attribute));
            let convert = field_options(attribute).from_wire;
            let value = match found.filter(|it| !it.is_null()) {
                Some(json) => {
                    let json = convert
                        .into_iter()
                        .fold(json, |json, convert| convert(json));
                    self.decode(attribute.shape(), &json, &path.attribute(attribute.name()))?
                }
                None => MISSING,
            };
            Ok((attribute.name().to_owned(), value))
        };
        object
            .attributes()
            .iter()
            .map(decode)
            .collect::<Result<_>>()
            .map(Value::Map)
    }

    /// An ID that is a number in one reply is a string in the next, so either will do for both.
    pub(crate) fn decode(&self, shape: &Shape, json: &Json, path: &Path) -> Result<Value> {
        let items = |shape, items: &[Json]| -> Result<Vec<Value>> {
            let items = items.iter().enumerate();
            items
                .map(|(index, item)| self.decode(shape, item, &path.index(index)))
                .collect()
        };
        let text = place::text(json);
        let decoded = match (shape.holds(), json) {
            (_, Json::Null) => Some(Value::Null),
            (Contents::Json, _) => Some(Value::String(json.to_string())),
            (Contents::Dynamic, _) => Some(Dynamic::from_json(json)?.into()),
            (Contents::String, _) => text.map(Value::String),
            (Contents::Number, _) => text.and_then(|it| it.parse().ok()).map(Value::Number),
            (Contents::Bool, _) => text.and_then(|it| it.parse().ok()).map(Value::Bool),
            (Contents::List(element), Json::Array(all)) => Some(Value::List(items(element, all)?)),
            (Contents::Set(element), Json::Array(all)) => Some(Value::Set(items(element, all)?)),
            (Contents::Tuple(shapes), Json::Array(all)) if shapes.len() == all.len() => {
                let pairs = shapes.iter().zip(all);
                Some(Value::List(
                    pairs
                        .map(|(shape, it)| self.decode(shape, it, path))
                        .collect::<Result<_>>()?,
                ))
            }
            (Contents::Map(element), Json::Object(entries)) => {
                let decode = |(key, it): (&String, _)| {
                    Ok((key.clone(), self.decode(element, it, &path.key(key))?))
                };
                Some(Value::Map(
                    entries.iter().map(decode).collect::<Result<_>>()?,
                ))
            }
            (Contents::Object(object), Json::Object(_)) => {
                Some(self.decode_object(object, json, path)?)
            }
            _ => None,
        };
        decoded.ok_or_else(|| mismatch(shape, json, path))
    }
}

fn mismatch(shape: &Shape, json: &Json, path: &Path) -> Error {
    let found = match json {
        Json::Object(_) => {
            "an object. To take one of its values, the field needs `#[rest(read = \"name.id\")]`"
        }
        Json::Array(_) => "an array",
        _ => "another kind of value",
    };
    Error::new("The API's reply does not fit the provider's schema").detail(format!(
        "`{path}` is of type {}, but the reply has {found}.",
        shape.ty()
    ))
}

/// A nested computed value is not sent back, unless the API needs it to know the element.
fn is_sent_inside(attribute: &Attribute) -> bool {
    match field_options(attribute).sent {
        Sent::Always => true,
        Sent::Skip => false,
        _ => attribute.is_argument(),
    }
}

pub(crate) fn is_read(attribute: &Attribute) -> bool {
    let is_hidden = attribute.is_unreadable() || attribute.shape().is_write_only();
    !is_hidden && field_options(attribute).sent != Sent::Skip
}

/// What Go, and APIs written in it, have for a value that is not set.
pub(crate) fn zero(shape: &Shape) -> Value {
    match shape.holds() {
        Contents::Bool => false.into(),
        Contents::Number => 0.into(),
        Contents::String => "".into(),
        Contents::Json => "{}".into(),
        Contents::List(_) => Value::List(Vec::new()),
        Contents::Set(_) => Value::Set(Vec::new()),
        Contents::Map(_) | Contents::Object(_) => Value::Map(Default::default()),
        _ => Value::Null,
    }
}

impl Case {
    fn apply(self, name: &str) -> String {
        let capitalised = |word: &str| {
            let (first, rest) = word.split_at(word.len().min(1));
            first.to_uppercase() + rest
        };
        let (first, rest) = name.split_once('_').unwrap_or((name, ""));
        match self {
            Self::Snake => name.to_owned(),
            Self::Kebab => name.replace('_', "-"),
            Self::Pascal => name.split('_').map(capitalised).collect(),
            Self::Camel => first.to_owned() + &String::from_iter(rest.split('_').map(capitalised)),
        }
    }
}
