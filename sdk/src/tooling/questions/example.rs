//! What an example sets of a resource.

use crate::registry::resource::ResourceType;
use crate::schema::{Attribute, Kind, ObjectSchema, Shape};
use serde_json::{Map, Value as Json};
use tfsdk_model::questions::ReadExample;
use tfsdk_model::written::{as_expression, children, expression, refers_to};

pub(super) fn read(resource: &ResourceType, asked: &ReadExample) -> Json {
    let reader = Reader {
        references: &asked.references,
    };
    reader.object(resource.schema().object(), &asked.written, &asked.state)
}

struct Reader<'a> {
    references: &'a [String],
}

impl Reader<'_> {
    fn object(&self, object: &ObjectSchema, written: &Json, state: &Json) -> Json {
        let mut config = Map::new();
        for attribute in &object.attributes {
            let mut names = attribute.written_names();
            let Some(given) = names.find_map(|name| written.get(&**name)) else {
                continue;
            };
            let given = if attribute.block || is_written_as_blocks(attribute, given) {
                join_blocks(attribute, given)
            } else {
                given.clone()
            };
            let value = self.value(&attribute.shape, &given, &state[&*attribute.name]);
            if !value.is_null() {
                config.insert(attribute.name.to_string(), value);
            }
        }
        config.into()
    }

    fn value(&self, shape: &Shape, written: &Json, state: &Json) -> Json {
        let is_expression = as_expression(written).is_some();
        if shape.innermost().as_object().is_none()
            || (is_expression && refers_to(self.references, written))
        {
            return written.clone();
        }
        if is_expression {
            return if shape.write_only {
                written.clone()
            } else {
                arguments_in(shape, state)
            };
        }
        match (&shape.kind, written) {
            (Kind::Object(object), Json::Object(_)) => self.object(object, written, state),
            (Kind::List(element) | Kind::Set(element), Json::Array(items)) => {
                let items = items.iter().enumerate();
                items
                    .map(|(index, item)| self.value(element, item, &state[index]))
                    .collect()
            }
            (Kind::Map(element), Json::Object(entries)) => {
                let entries = entries.iter();
                entries
                    .map(|(key, it)| (key, self.value(element, it, &state[key])))
                    .collect()
            }
            _ => written.clone(),
        }
    }
}

/// As a `plain` list or set of objects may be, and those inside it.
fn is_written_as_blocks(attribute: &Attribute, given: &Json) -> bool {
    let is_block = |it: &Json| {
        it.as_object()
            .is_some_and(|it| it.keys().eq(["body", "label"]))
            && it["body"].is_object()
    };
    attribute.shape.element().is_some() && is_block(&given[0])
}

fn join_blocks(attribute: &Attribute, blocks: &Json) -> Json {
    if let Some(dynamic) = as_expression(blocks) {
        return expression(dynamic);
    }
    let blocks = children(blocks).into_iter();
    match attribute.shape.kind {
        Kind::List(_) | Kind::Set(_) => blocks.map(|it| it["body"].clone()).collect(),
        Kind::Map(_) => blocks
            .map(|it| (it["label"].as_str().unwrap_or_default(), it["body"].clone()))
            .collect(),
        _ => blocks
            .map(|it| it["body"].clone())
            .next()
            .unwrap_or_default(),
    }
}

/// A stored value, less what the provider has filled in.
fn arguments_in(shape: &Shape, state: &Json) -> Json {
    match (&shape.kind, state) {
        (Kind::Object(object), Json::Object(_)) => {
            let arguments = object.attributes.iter().filter(|it| !it.shape.computed);
            arguments
                .map(|it| (&*it.name, arguments_in(&it.shape, &state[&*it.name])))
                .filter(|(_, value)| !value.is_null())
                .collect()
        }
        (Kind::List(element) | Kind::Set(element), Json::Array(items)) => items
            .iter()
            .map(|item| arguments_in(element, item))
            .collect(),
        (Kind::Map(element), Json::Object(entries)) => entries
            .iter()
            .map(|(key, it)| (key, arguments_in(element, it)))
            .collect(),
        _ => state.clone(),
    }
}
