//! Ends the schema of a type that contains itself: its last level lacks whatever leads to another.

use super::{Attribute, Kind, ObjectSchema, Rule, Shape, Text};
use crate::value::{Map, Value};
use std::sync::Arc;

/// An attribute that the Rust type has and its last level does not.
#[derive(Clone)]
pub(crate) struct Omitted {
    pub(crate) name: Text,
    /// What the field then holds.
    pub(crate) value: Value,
}

impl ObjectSchema {
    /// Stands for a level past the last.
    pub(crate) fn too_deep() -> Self {
        let mut schema = Self::new("");
        schema.is_too_deep = true;
        schema
    }

    /// Makes this the last level.
    pub(crate) fn end_recursion(&mut self) {
        let omitted = self.omit_what_is_too_deep();
        let holds_itself = omitted.iter().any(|it| empty_value(it).is_none());
        if holds_itself || self.rules.iter().any(cannot_be_met) {
            let flaw = "it has no last level; hold it in an `Option` or a collection, or give it a variant that ends";
            self.flaws.push(flaw.into());
        }
    }

    fn omit_what_is_too_deep(&mut self) -> Vec<Attribute> {
        let omitted: Vec<_> = self
            .attributes
            .extract_if(.., |attribute| is_too_deep(&mut attribute.shape))
            .collect();
        for attribute in &omitted {
            self.rules
                .retain_mut(|rule| survives_without(rule, &attribute.name));
            self.omitted.push(Omitted {
                name: attribute.name.clone(),
                value: empty_value(attribute).unwrap_or_default(),
            });
        }
        omitted
    }
}

/// Whether nothing useful is left of `shape`, once what is too deep has been taken out of it.
fn is_too_deep(shape: &mut Shape) -> bool {
    match &mut shape.kind {
        Kind::Object(object) if object.is_too_deep => true,
        Kind::Object(object) => is_only_a_wrapper(Arc::make_mut(object)),
        Kind::List(element) | Kind::Set(element) | Kind::Map(element) => is_too_deep(element),
        Kind::Tuple(elements) => elements.iter_mut().any(is_too_deep),
        Kind::Bool | Kind::Number | Kind::String | Kind::Dynamic => false,
    }
}

/// Whether an object on the way from one level to the next has no purpose without the next.
fn is_only_a_wrapper(object: &mut ObjectSchema) -> bool {
    let omitted = object.omit_what_is_too_deep();
    let is_emptied = !omitted.is_empty() && object.attributes.is_empty();
    let is_needed = |it: &Attribute| it.is_required() || empty_value(it).is_none();
    is_emptied || omitted.iter().any(is_needed) || object.rules.iter().any(cannot_be_met)
}

/// `None` if the attribute cannot be empty.
fn empty_value(attribute: &Attribute) -> Option<Value> {
    let shape = &attribute.shape;
    match shape.kind {
        _ if shape.nullable => Some(Value::Null),
        Kind::List(_) => Some(Value::List(Vec::new())),
        Kind::Set(_) => Some(Value::Set(Vec::new())),
        Kind::Map(_) => Some(Value::Map(Map::new())),
        _ => None,
    }
}

fn survives_without(rule: &mut Rule, omitted: &str) -> bool {
    match rule {
        Rule::OneOf(_, names) => {
            names.retain(|name| name != omitted);
            true
        }
        Rule::Requires(dependent, others) => {
            others.retain(|name| name != omitted);
            dependent != omitted && !others.is_empty()
        }
    }
}

fn cannot_be_met(rule: &Rule) -> bool {
    rule.demands_one() && rule.names().next().is_none()
}
