//! From a reply to values.

use super::{MISSING, field_options, is_read};
use crate::convert::Places;
use crate::document::Document;
use std::cell::RefCell;
use std::collections::BTreeMap;
use tfsdk::schema::{Attribute, Contents, ObjectSchema, Shape};
use tfsdk::value::{Path, Value};
use tfsdk::{Dynamic, Error, Result};
use tfsdk_model::rest::{Rest, Sent};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    Read,
    /// The answer to a write, which may show a computed value that all other replies mask.
    Answer,
}

pub(crate) struct Decoder<'a> {
    pub(super) options: &'a Rest,
    pub(super) reading: Reading,
    /// The computed values that do not fit their types. They are no reason to give an object up.
    misfits: RefCell<BTreeMap<Path, Error>>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(options: &'a Rest, reading: Reading) -> Self {
        Self {
            options,
            reading,
            misfits: RefCell::default(),
        }
    }

    pub(crate) fn into_misfits(self) -> impl Iterator<Item = Error> + use<> {
        self.misfits.into_inner().into_values()
    }

    pub(super) fn reads(&self, attribute: &Attribute) -> bool {
        let is_told = self.reading == Reading::Answer && !attribute.is_argument();
        is_read(attribute) || (is_told && field_options(attribute).sent != Sent::Skip)
    }

    pub(super) fn is_misfit(&self, path: &Path) -> bool {
        self.misfits.borrow().contains_key(path)
    }

    /// Each attribute is [`MISSING`] if the reply lacks it, or if it is not read.
    pub(crate) fn object(
        &self,
        object: &ObjectSchema,
        document: &Document,
        path: &Path,
    ) -> Result<Value> {
        let decode = |attribute: &Attribute| {
            let value = self.attribute(attribute, document, &path.attribute(attribute.name()))?;
            Ok((attribute.name().to_owned(), value))
        };
        object
            .attributes()
            .iter()
            .map(decode)
            .collect::<Result<_>>()
            .map(Value::Map)
    }

    pub(crate) fn attribute(
        &self,
        attribute: &Attribute,
        parent: &Document,
        path: &Path,
    ) -> Result<Value> {
        let found = self.options.told_in(parent, attribute);
        let Some(mut found) = found.filter(|it| !it.is_null() && self.reads(attribute)) else {
            return Ok(MISSING);
        };
        if let Some(convert) = super::converters(attribute).from_wire {
            *found.to_mut() = convert(found.to_json()).into();
        }
        self.value(attribute.shape(), &found, path)
            .or_else(|error| {
                if !attribute.shape().is_computed() {
                    return Err(error);
                }
                let misfit = error.at(path.clone());
                self.misfits.borrow_mut().insert(path.clone(), misfit);
                Ok(MISSING)
            })
    }

    /// An ID that is a number in one reply is a string in the next, so either will do for both.
    pub(crate) fn value(&self, shape: &Shape, document: &Document, path: &Path) -> Result<Value> {
        let items = |element| -> Result<Vec<Value>> {
            let items = document.items().iter().enumerate();
            items
                .map(|(index, item)| self.element(element, item, &path.index(index)))
                .collect()
        };
        let text = document.text();
        let decoded = match (shape.holds(), document) {
            (_, Document::Null) => Some(Value::Null),
            (Contents::Json, _) => Some(Value::String(document.to_string())),
            (Contents::Dynamic, _) => Some(Dynamic::parse(&document.to_string())?.into()),
            (Contents::String, _) => text.map(Value::from),
            (Contents::Number, _) => text.and_then(|it| it.parse().ok()).map(Value::Number),
            (Contents::Bool, _) => text.and_then(|it| it.parse().ok()).map(Value::Bool),
            (Contents::List(element), Document::Array(_)) => Some(Value::List(items(element)?)),
            (Contents::Set(element), Document::Array(_)) => Some(Value::Set(items(element)?)),
            (Contents::Tuple(shapes), Document::Array(all)) if shapes.len() == all.len() => {
                let pairs = shapes
                    .iter()
                    .zip(all)
                    .enumerate()
                    .map(|(index, (shape, it))| self.element(shape, it, &path.index(index)));
                Some(Value::List(pairs.collect::<Result<_>>()?))
            }
            (Contents::Map(element), Document::Object(_)) => {
                // An API may keep the null with which a key was removed.
                let entries = document
                    .entries()
                    .filter(|(_, it)| !it.is_null() || element.is_nullable());
                let entries = entries.map(|(key, it)| {
                    Ok((key.to_owned(), self.value(element, it, &path.key(key))?))
                });
                Some(Value::Map(entries.collect::<Result<_>>()?))
            }
            (Contents::Object(object), Document::Object(_)) if object.is_choice() => {
                let has_variant = |it: &Value| super::elements(it).into_iter().any(super::is_set);
                Some(self.object(object, document, path)?).filter(has_variant)
            }
            (Contents::Object(object), Document::Object(_)) => {
                Some(self.object(object, document, path)?)
            }
            _ => None,
        };
        let is_held = |value: &Value| {
            value.is_null() || !is_scalar(shape) || is_placeholder(value) || shape.can_hold(value)
        };
        decoded
            .filter(is_held)
            .ok_or_else(|| mismatch(shape, document, path))
    }

    fn element(&self, shape: &Shape, document: &Document, path: &Path) -> Result<Value> {
        if document.is_null() && !shape.is_nullable() && !matches!(shape.holds(), Contents::Dynamic)
        {
            return Err(mismatch(shape, document, path));
        }
        self.value(shape, document, path)
    }
}

fn is_scalar(shape: &Shape) -> bool {
    matches!(
        shape.holds(),
        Contents::String | Contents::Number | Contents::Json
    )
}

/// It stands for no value, whatever the type, and is not stored as it is.
fn is_placeholder(value: &Value) -> bool {
    value.as_str() == Some("")
}

fn mismatch(shape: &Shape, document: &Document, path: &Path) -> Error {
    let found = match document {
        _ if matches!(shape.holds(), Contents::Object(it) if it.is_choice()) => {
            "none of its variants"
        }
        Document::Object(_) => {
            "an object. To take one of its values, the field needs `#[rest(read = \"name.id\")]`"
        }
        Document::Array(_) => "an array",
        _ => "a value that the field cannot hold",
    };
    Error::new("The API's reply does not fit the provider's schema").detail(format!(
        "`{path}` is of type {}, but the reply has {found}.",
        shape.ty()
    ))
}
