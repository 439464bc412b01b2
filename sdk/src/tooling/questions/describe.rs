//! What a resource has to exercise, and what an example sets of it.

use super::texts_of;
use crate::registry::resource::ResourceType;
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Shape, Validator};
use crate::tooling::written::{as_expression, children, expression, nested_name};
use serde_json::{Map, Value as Json, json};

pub(super) fn resource(resource: &ResourceType) -> Json {
    let mut attributes = Vec::new();
    for attribute in &resource.schema().object().attributes {
        if !resource.is_timeouts(attribute) {
            describe(attribute, "", &mut attributes);
        }
    }
    json!({
        "attributes": attributes,
        "version": resource.options.state.version(),
        "imports_by_id": resource.options.import.is_some(),
        "imports_by_identity": resource.options.import_by_identity.is_some(),
    })
}

/// An attribute, and then those inside it.
fn describe(attribute: &Attribute, outer: &str, all: &mut Vec<Json>) {
    let name = nested_name(outer, &attribute.name);
    let shape = &attribute.shape;
    let patterns = shape
        .innermost()
        .validators
        .iter()
        .filter_map(|validator| match validator {
            Validator::Pattern(pattern, _) => Some(pattern),
            _ => None,
        });
    let hides_something = shape.any(&Shape::is_secret) || shape.any_attribute(&|it| it.unreadable);
    all.push(json!({
        "name": name,
        "patterns": Vec::from_iter(patterns),
        "is_read_only": attribute.is_read_only(),
        "is_write_only": shape.write_only,
        "is_identity": attribute.identity,
        "is_unreadable": attribute.unreadable,
        "cannot_be_generated": hides_something || attribute.unreadable || attribute.required,
        "written_names": Vec::from_iter(attribute.written_names()),
    }));
    let first_inner = all.len();
    for inner in shape.innermost().attributes() {
        describe(inner, &name, all);
    }
    for inner in &mut all[first_inner..] {
        inner["is_read_only"] = (inner["is_read_only"] == true || attribute.is_read_only()).into();
        inner["is_write_only"] = (inner["is_write_only"] == true || shape.write_only).into();
    }
}

/// The configuration of the `written` block, in which each nested block is a list of its `label` and
/// `body`. Where an expression hides nested arguments, they are taken from the `state`.
pub(super) fn example(resource: &ResourceType, asked: &Json) -> Json {
    let reader = Reader {
        references: texts_of(&asked["references"]),
    };
    reader.object(
        resource.schema().object(),
        &asked["written"],
        &asked["state"],
    )
}

/// Whether any expression in it mentions one of these addresses.
pub(super) fn refers_to(addresses: &[&str], written: &Json) -> bool {
    match as_expression(written) {
        Some(source) => addresses.iter().any(|address| source.contains(address)),
        None => children(written)
            .iter()
            .any(|child| refers_to(addresses, child)),
    }
}

struct Reader<'a> {
    references: Vec<&'a str>,
}

impl Reader<'_> {
    fn object(&self, object: &ObjectSchema, written: &Json, state: &Json) -> Json {
        let mut config = Map::new();
        for attribute in &object.attributes {
            let mut names = attribute.written_names();
            let Some(given) = names.find_map(|name| written.get(&**name)) else {
                continue;
            };
            let given = if attribute.block {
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
            || (is_expression && refers_to(&self.references, written))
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

fn join_blocks(attribute: &Attribute, blocks: &Json) -> Json {
    if let Some(dynamic) = as_expression(blocks) {
        return expression(dynamic);
    }
    let blocks = children(blocks).into_iter();
    match attribute.nested().map(|(nesting, _)| nesting) {
        Some(Nesting::List | Nesting::Set) => blocks.map(|it| it["body"].clone()).collect(),
        Some(Nesting::Map) => blocks
            .map(|it| (super::text_of(&it["label"]), it["body"].clone()))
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
