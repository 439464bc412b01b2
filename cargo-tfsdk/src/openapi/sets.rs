//! Sets of names below an object, whose elements are added and removed one by one.

use super::operation::{Body, Method, Operation, Operations};
use super::resource::{Advice, Resource};
use super::routes::Routes;
use super::shape::Kind;
use super::{paging, path};
use crate::names;
use tfsdk_model::names::RESERVED_IN_RESOURCES;
use tfsdk_model::{Field, Presence, Type};

pub(super) fn add(resource: &mut Resource, routes: &Routes<'_>, operations: &Operations<'_>) {
    let has_all_keys = resource.rest.keys().len() == path::parameters(routes.path).len();
    if !has_all_keys || routes.is_singleton() {
        return;
    }
    let own = path::outline(routes.path);
    for list in operations
        .below(&own)
        .filter(|it| it.method == Method::Get && path::outline(path::parent(it.path)) == own)
    {
        add_one(resource, list, operations);
    }
}

fn add_one<'a>(
    resource: &mut Resource,
    list: &Operation<'a>,
    operations: &Operations<'a>,
) -> Option<()> {
    let name = names::snake(
        path::segments(list.path)
            .next_back()
            .filter(|it| !it.contains('{'))?,
    );
    let element = format!("{}/{{}}", path::outline(list.path));
    let adds = [Method::Put, Method::Post]
        .into_iter()
        .filter_map(|it| operations.get(it, &element));
    let add = adds.into_iter().find(|it| matches!(it.body, Body::None))?;
    let remove = operations.get(Method::Delete, &element)?;
    let place = place_of_names(list)?;
    let is_free =
        resource.object.field(&name).is_none() && !RESERVED_IN_RESOURCES.contains(&&*name);
    // An element that has a GET is a resource of its own.
    if !is_free || operations.get(Method::Get, &element).is_some() {
        return None;
    }
    // Left out, the set is left alone.
    let mut field = Field::new(&name, Type::Set(Type::String.into()), Presence::Optional);
    field.set_presence(Presence::OptionalComputed);
    field.rest.at = Some(path::renamed(
        add.path,
        resource.rest.keys().into_iter().chain([&*name]),
    ));
    field.rest.method = Some(add.method).filter(|it| *it != Method::Put);
    field.rest.envelope =
        Some(place).filter(|it| !it.is_empty() || !resource.rest.envelope.is_empty());
    resource.object.fields.push(field);
    // A made-up element may name nothing.
    resource.advice.insert(name, Advice::Skip);
    resource
        .operations
        .extend([list, add, remove].map(ToString::to_string));
    Some(())
}

/// `None` unless one reply has all of them, since an element that is not seen is never removed.
fn place_of_names(list: &Operation<'_>) -> Option<String> {
    let reply = list.reply_shape()?;
    let is_whole = paging::of(list, &reply) == Ok(None)
        && !list.parameters_in("query").any(|it| it.is_required());
    let has_names = |place: &&str| {
        reply
            .at(place)
            .is_some_and(|it| it.kind == Kind::List && it.element().kind == Kind::String)
    };
    let only_property = reply
        .properties
        .keys()
        .copied()
        .filter(|_| reply.properties.len() == 1);
    [""].into_iter()
        .chain(only_property)
        .find(has_names)
        .filter(|_| is_whole)
        .map(str::to_owned)
}
