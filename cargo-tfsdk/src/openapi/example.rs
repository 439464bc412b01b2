//! An example of each resource, with the objects that it belongs to.

use super::constraints;
use super::learn::Ordinal;
use super::path;
use super::resource::{Advice, Resource};
use super::shape::Shape;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use tfsdk_model::written::expression;
use tfsdk_model::{Field, Kind, Object, Type, samples};
use tfsdk_tools::hcl;

/// The tests put a unique name in its place, so it is written only where one such as this is allowed.
const ANY_NAME: &str = "example";
const UNIQUE_NAME: &str = "tf-acc-0123456789abcd-it";
const MAX_BLOCKS: usize = 40;
/// A longer `key` is no name, and would be spoilt by an addition.
const LONGEST_NAME: usize = 64;

/// A value for a required argument; `None` if one by its type will do.
pub(super) fn of(field: &Field, shape: &Shape<'_>) -> Option<Json> {
    let is_collection = field.ty.element().is_some();
    let shape = if is_collection {
        &shape.element()
    } else {
        shape
    };
    let accepted = |json: &Json| constraints::accepted(field, json);
    let described = shape
        .keyword("example")
        .or_else(|| shape.keyword("examples")?.get(0))
        .and_then(accepted);
    let is_name = is_name(field);
    let is_free = shape.text("format").is_none() && accepted(&UNIQUE_NAME.into()).is_some();
    let value = match described {
        _ if is_free && is_name => ANY_NAME.into(),
        Some(described) => described,
        None => candidates(field, shape).iter().find_map(accepted)?,
    };
    Some(samples::filled_with(field, &value))
}

fn is_name(field: &Field) -> bool {
    ["name", "title", "slug", "key", "login", "label"]
        .iter()
        .any(|it| field.name.ends_with(it))
}

/// The example of a field that names the new object, if a test can make it unique by adding to it.
fn own_name(resource: &Resource, field: &Field) -> Option<String> {
    let text = field.example.as_ref()?.as_str()?.to_owned();
    if super::learn::is_marker(&text) {
        return Some(text);
    }
    let parameters = path::parameters(resource.rest.create_route().path);
    // One in the path may name an object that must exist, such as a member's user.
    let is_own = !parameters.contains(&&*field.name)
        || (parameters.len() == 1 && path::is_of_item(resource.rest.create_route().path));
    let longer = samples::unused_names(&text, "a0b1c2").swap_remove(0);
    let is_plain =
        text != ANY_NAME && text.len() <= LONGEST_NAME && !text.contains(['$', '%', '"', '\\']);
    let may_be_unique = (is_name(field) || field.name == "email") && field.tf.one_of.is_empty();
    (is_own && is_plain && may_be_unique && constraints::accepted(field, &longer.into()).is_some())
        .then_some(text)
}

fn candidates(field: &Field, shape: &Shape<'_>) -> Vec<Json> {
    let word = shape
        .text("format")
        .unwrap_or(tfsdk_model::names::last_word(&field.name));
    let texts = samples::in_format(word)
        .into_iter()
        .chain(["sample".into()]);
    let mut candidates = Vec::from_iter(
        texts
            .filter(|_| field.tf.one_of.is_empty() && *field.ty.innermost() == Type::String)
            .map(Json::from),
    );
    candidates.extend(
        samples::scalars(field)
            .into_iter()
            .filter(|it| *it != ANY_NAME || !field.tf.one_of.is_empty()),
    );
    candidates
}

/// The arguments that are required or have an example.
pub(crate) fn arguments(object: &Object) -> Json {
    let own = object
        .fields
        .iter()
        .filter(|it| it.is_argument())
        .filter_map(|it| Some((it.name.clone(), it.example.clone()?)));
    samples::least(object).into_iter().chain(own).collect()
}

/// The resource's block, after those that it refers to; and the names in them that a test must make unique.
pub(super) fn configuration(resource: &Resource, all: &[Resource]) -> (String, Vec<String>) {
    let mut example = Example {
        all,
        beside: &resource.beside,
        started: Vec::new(),
        blocks: Vec::new(),
        own_names: Vec::new(),
    };
    example.add(resource, Ordinal::First);
    let tried = Json::from_iter(resource.advice.values().filter_map(|it| match it {
        Advice::Values(values) => Some(values.clone()),
        _ => None,
    }));
    example.include_named_in(&tried);
    if tried
        .to_string()
        .contains(&format!("${{{}.other.", resource.type_name))
    {
        example.add(resource, Ordinal::Second);
    }
    (example.blocks.join("\n"), example.own_names)
}

struct Example<'a> {
    all: &'a [Resource],
    beside: &'a BTreeMap<String, Json>,
    started: Vec<&'a str>,
    blocks: Vec<String>,
    own_names: Vec<String>,
}

impl<'a> Example<'a> {
    fn add(&mut self, resource: &'a Resource, ordinal: Ordinal) {
        self.started.push(&resource.type_name);
        let mut object = resource.object.clone();
        for example in object
            .fields
            .iter_mut()
            .filter_map(|it| it.example.as_mut())
        {
            *example = ordinal.rename(example);
        }
        for field in object.fields.iter_mut().filter(|it| {
            (it.is_required() || resource.references.contains_key(&it.name))
                && !resource.own_examples.contains(&it.name)
        }) {
            if let Some((parent, attribute)) = self.parent(resource, field)
                && self.include(parent)
            {
                let value = expression(&format!("{}.example.{attribute}", parent.type_name));
                let is_array = matches!(field.ty, Type::List(_) | Type::Set(_));
                field.example = Some(if is_array { vec![value].into() } else { value });
            }
        }
        for example in object
            .fields
            .iter()
            .filter(|it| resource.own_examples.contains(&it.name))
            .filter_map(|it| it.example.as_ref())
        {
            self.include_named_in(example);
        }
        let added = self
            .beside
            .get(&resource.type_name)
            .and_then(Json::as_object);
        for (name, value) in added.into_iter().flatten() {
            self.include_named_in(value);
            if let Some(field) = object.field_mut(name) {
                field.example = Some(hcl::with_templates(value));
            }
        }
        self.own_names
            .extend(object.fields.iter().filter_map(|it| own_name(resource, it)));
        let body = hcl::arguments(&object, &arguments(&object));
        self.blocks.push(hcl::text([hcl::block(
            "resource",
            &[&resource.type_name, ordinal.label()],
            body,
        )]));
    }

    /// The other examples that a value refers to.
    fn include_named_in(&mut self, value: &Json) {
        let text = value.to_string();
        for other in self
            .all
            .iter()
            .filter(|it| text.contains(&format!("${{{}.example.", it.type_name)))
        {
            self.include(other);
        }
    }

    /// False if that would lead in a circle, or make the example long.
    fn include(&mut self, parent: &'a Resource) -> bool {
        let header = format!("resource \"{}\"", parent.type_name);
        if !self.started.contains(&&*parent.type_name) && self.started.len() < MAX_BLOCKS {
            self.add(parent, Ordinal::First);
        }
        self.blocks.iter().any(|it| it.starts_with(&header))
    }

    /// The resource that an argument names, by the mapping, by the path or as in `zone_id`, and its attribute.
    fn parent(&self, resource: &'a Resource, field: &Field) -> Option<(&'a Resource, &'a str)> {
        if let Some(reference) = resource.references.get(&field.name) {
            let parent = self.all.iter().find(|it| it.name == reference.resource)?;
            return Some((parent, &reference.attribute));
        }
        let others = || {
            self.all.iter().filter(|it| {
                it.kind == Kind::Resource
                    && it.name != resource.name
                    && path::is_of_item(&it.rest.path)
            })
        };
        let in_path = |route: &str| {
            let index = path::parameters(route)
                .iter()
                .position(|it| *it == field.name)?;
            let route = path::outline(route);
            let is_above = |it: &&Resource| {
                route.starts_with(&(path::outline(&it.rest.path) + "/"))
                    && index < it.rest.keys().len()
            };
            let parent = others()
                .filter(is_above)
                .min_by_key(|it| it.rest.path.len())?;
            Some((parent, parent.rest.keys()[index]))
        };
        let by_name = || {
            let parent = others().find(|it| Some(&*it.name) == field.name.strip_suffix("_id"))?;
            parent
                .object
                .field("id")
                .filter(|it| it.ty == field.ty)
                .map(|_| (parent, "id"))
        };
        in_path(resource.rest.create_route().path)
            .or_else(|| in_path(&resource.rest.path))
            .or_else(by_name)
    }
}
