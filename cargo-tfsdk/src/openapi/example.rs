//! An example of each resource, with the objects that it belongs to.

use super::constraints;
use super::path;
use super::resource::Resource;
use super::shape::Shape;
use crate::hcl;
use crate::model::{Field, Type};
use serde_json::Value as Json;

/// The tests put a unique name in its place, so it is written only where one such as this is allowed.
const ANY_NAME: &str = "example";
const UNIQUE_NAME: &str = "tf-acc-0123456789abcd-it";
const MAX_BLOCKS: usize = 8;

/// A value in HCL for a required argument; `None` if one by its type will do.
pub(super) fn of(field: &Field, shape: &Shape<'_>) -> Option<String> {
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
    let value = hcl::literal(&value);
    Some(match field.ty {
        Type::Map(_) => format!("{{ key = {value} }}"),
        _ if is_collection => format!("[{value}]"),
        _ => value,
    })
}

fn is_name(field: &Field) -> bool {
    ["name", "title", "slug", "key", "login", "label"]
        .iter()
        .any(|it| field.name.ends_with(it))
}

/// The example of a field that names the new object, if a test can make it unique by adding to it.
fn own_name(resource: &Resource, field: &Field) -> Option<String> {
    let text: String = serde_json::from_str(field.example.as_ref()?).ok()?;
    let parameters = path::parameters(resource.create_path());
    // One in the path may name an object that must exist, such as a member's user.
    let is_own = !parameters.contains(&&*field.name)
        || (parameters.len() == 1 && path::is_of_item(resource.create_path()));
    let suffix = if text.contains(char::is_lowercase) {
        "a0b1c21"
    } else {
        "A0B1C21"
    };
    let longer = text
        .split_once('@')
        .map_or(format!("{text}{suffix}"), |(user, domain)| {
            format!("{user}{suffix}@{domain}")
        });
    let is_plain = text != ANY_NAME && !text.contains(['$', '%', '"', '\\']);
    let may_be_unique = (is_name(field) || field.name == "email") && !field.options.has("one_of");
    (is_own && is_plain && may_be_unique && constraints::accepted(field, &longer.into()).is_some())
        .then_some(text)
}

fn candidates(field: &Field, shape: &Shape<'_>) -> Vec<Json> {
    let by_format = match shape.text("format").unwrap_or(&field.name) {
        "email" => "someone@example.com",
        "uri" | "url" => "https://example.com/",
        "hostname" | "domain" => "www.example.com",
        "ipv4" | "ip" | "ip_address" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "uuid" => "00000000-0000-4000-8000-000000000001",
        "date" => "2030-01-01",
        "password" => "Change-me-1",
        _ => "sample",
    };
    let least = |option| field.options.bound(option, "min");
    let long_enough =
        "a".repeat(least("length").and_then(Json::as_u64).unwrap_or(1).min(200) as usize);
    let choice = field
        .options
        .get("one_of")
        .and_then(|it| it.members().first()?.as_literal());
    let texts = [
        by_format,
        &long_enough,
        "sample1",
        "SAMPLE",
        "#00aabb",
        "00aabb",
        "1",
    ]
    .map(Json::from);
    let numbers = [
        Some(&1.into()),
        least("range"),
        field.options.bound("range", "max"),
    ]
    .map(|it| it.cloned());
    choice
        .cloned()
        .into_iter()
        .chain(texts)
        .chain(numbers.into_iter().flatten())
        .collect()
}

/// The resource's block, after those that it refers to; and the names in them that a test must make unique.
pub(super) fn configuration(resource: &Resource, all: &[Resource]) -> (String, Vec<String>) {
    let mut example = Example {
        all,
        started: Vec::new(),
        blocks: Vec::new(),
        own_names: Vec::new(),
    };
    example.add(resource);
    (example.blocks.join("\n"), example.own_names)
}

struct Example<'a> {
    all: &'a [Resource],
    started: Vec<&'a str>,
    blocks: Vec<String>,
    own_names: Vec<String>,
}

impl<'a> Example<'a> {
    fn add(&mut self, resource: &'a Resource) {
        self.started.push(&resource.type_name);
        let mut object = resource.object.clone();
        for field in object
            .fields
            .iter_mut()
            .filter(|it| it.is_required() && !resource.has_own_example(it))
        {
            if let Some((parent, attribute)) = self.parent(resource, field)
                && self.include(parent)
            {
                field.example = Some(format!("{}.example.{attribute}", parent.type_name));
            }
        }
        self.own_names
            .extend(object.fields.iter().filter_map(|it| own_name(resource, it)));
        self.blocks.push(hcl::block(
            &format!("resource \"{}\" \"example\"", resource.type_name),
            &object,
        ));
    }

    /// False if that would lead in a circle, or make the example long.
    fn include(&mut self, parent: &'a Resource) -> bool {
        let header = format!("resource \"{}\"", parent.type_name);
        if !self.started.contains(&&*parent.type_name) && self.started.len() < MAX_BLOCKS {
            self.add(parent);
        }
        self.blocks.iter().any(|it| it.starts_with(&header))
    }

    /// The resource that an argument names, by the path or as in `zone_id`, and its attribute.
    fn parent(&self, resource: &Resource, field: &Field) -> Option<(&'a Resource, &'a str)> {
        let others = || {
            self.all
                .iter()
                .filter(|it| it.name != resource.name && path::is_of_item(it.path()))
        };
        let in_path = |route: &str| {
            let index = path::parameters(route)
                .iter()
                .position(|it| *it == field.name)?;
            let route = path::outline(route);
            let is_above = |it: &&Resource| {
                route.starts_with(&(path::outline(it.path()) + "/")) && index < it.keys().len()
            };
            let parent = others().filter(is_above).min_by_key(|it| it.path().len())?;
            Some((parent, parent.keys()[index]))
        };
        let by_name = || {
            let parent = others().find(|it| Some(&*it.name) == field.name.strip_suffix("_id"))?;
            parent
                .object
                .field("id")
                .filter(|it| it.ty == field.ty)
                .map(|_| (parent, "id"))
        };
        in_path(resource.create_path())
            .or_else(|| in_path(resource.path()))
            .or_else(by_name)
    }
}
