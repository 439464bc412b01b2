//! On the wire, a list or map block that holds a dynamic type anywhere is dynamic as a whole: one
//! tuple or object, typed once. The rest of the SDK sees it as any other block.

use super::{Attribute, Nesting, Shape};
use crate::value::{Dynamic, Type, Value};
use std::mem::take;

pub(super) fn is_dynamic_block(attribute: &Attribute) -> bool {
    attribute.block
        && matches!(attribute.nested(), Some((Nesting::List | Nesting::Map, _)))
        && attribute.shape.has_dynamic()
}

pub(super) fn wire_type(shape: &Shape) -> Type {
    shape.type_with(&|attribute| {
        if is_dynamic_block(attribute) {
            Type::Dynamic
        } else {
            wire_type(&attribute.shape)
        }
    })
}

pub(super) fn from_wire(shape: &Shape, value: &mut Value) {
    convert(shape, value, |attribute, block| match block {
        Value::Dynamic(dynamic) => dynamic.into_declared(&attribute.shape.ty()),
        other => other,
    });
}

pub(super) fn to_wire(shape: &Shape, value: &mut Value) {
    convert(shape, value, |attribute, block| {
        concrete_block(attribute, block).into()
    });
}

fn convert(shape: &Shape, value: &mut Value, convert: fn(&Attribute, Value) -> Value) {
    shape.visit_objects(value, &mut |object, value| {
        let Value::Map(entries) = value else { return };
        for attribute in object
            .attributes
            .iter()
            .filter(|attribute| is_dynamic_block(attribute))
        {
            if let Some(block) = entries.get_mut(&attribute.name) {
                *block = convert(attribute, take(block));
            }
        }
    });
}

fn concrete_block(attribute: &Attribute, block: Value) -> Dynamic {
    let element = attribute.shape.innermost();
    match block {
        Value::List(items) => Dynamic::tuple(
            items
                .into_iter()
                .map(|item| concrete(element, item))
                .collect(),
        ),
        Value::Map(entries) => Dynamic::object(
            entries
                .into_iter()
                .map(|(key, item)| (key, concrete(element, item)))
                .collect(),
        ),
        value => Dynamic {
            ty: Type::Dynamic,
            value,
        },
    }
}

fn concrete(shape: &Shape, value: Value) -> Dynamic {
    match (shape.as_object(), value) {
        (Some(object), Value::Map(mut entries)) => {
            let attributes = object.attributes.iter().map(|attribute| {
                let value = entries.remove(&attribute.name).unwrap_or_default();
                let value = match is_dynamic_block(attribute) {
                    true => concrete_block(attribute, value),
                    false => concrete(&attribute.shape, value),
                };
                (attribute.name.to_string(), value)
            });
            Dynamic::object(attributes.collect())
        }
        (_, value) => Dynamic::from_declared(&wire_type(shape), value),
    }
}
