//! Where a request or a reply has the object, and a list its items.

use super::shape::{Kind, Shape};
use std::collections::BTreeSet;

const USUAL: [&str; 5] = ["data", "result", "item", "response", "value"];
const USUAL_FOR_LISTS: [&str; 6] = ["data", "result", "results", "items", "value", "values"];

/// The place in `body` that has most of the `expected` properties; empty for the body itself.
pub(super) fn of_object(body: &Shape<'_>, expected: &BTreeSet<&str>) -> String {
    let score = |shape: &Shape<'_>| {
        shape
            .properties
            .keys()
            .filter(|it| expected.contains(*it))
            .count()
    };
    // An object with a key of its own is no envelope, whatever it holds.
    if (body.properties.contains_key("id") && !only_repeats_id(body, expected))
        || !may_be_envelope(body)
    {
        return String::new();
    }
    let holds_object = |(name, it): &(&str, Shape<'_>)| {
        it.is_record()
            || (USUAL.contains(name) && (it.kind == Kind::Object || it.kind.is_untyped()))
    };
    let inner = properties_in(body)
        .filter(holds_object)
        .filter(|(name, _)| !expected.contains(name) || body.properties.len() == 1);
    let scored = inner.map(|(name, shape)| (score(&shape), USUAL.contains(&name), name));
    match scored.max() {
        Some((inner, is_usual, name))
            if inner > score(body)
                || only_repeats_id(body, expected)
                || (is_usual && score(body) == 0) =>
        {
            name.to_owned()
        }
        _ => String::new(),
    }
}

/// As in `{id, result}`, where all that was sent is in the result.
fn only_repeats_id(body: &Shape<'_>, expected: &BTreeSet<&str>) -> bool {
    let has_any = |it: &Shape<'_>| {
        it.properties
            .keys()
            .any(|it| *it != "id" && expected.contains(it))
    };
    !has_any(body) && records_in(body).any(|(name, it)| USUAL.contains(&name) && has_any(&it))
}

/// Beside the object, it has at most a few values such as `success`.
fn may_be_envelope(body: &Shape<'_>) -> bool {
    let scalars = properties_in(body).filter(|(_, it)| it.kind.is_scalar());
    scalars.count() <= 3 || USUAL.iter().any(|it| body.properties.contains_key(it))
}

/// A request has one only if that is all of it, and the reply has the same or lacks that property.
/// `subject` is what the path calls the object.
pub(super) fn of_request(body: &Shape<'_>, reply: &Shape<'_>, subject: &str) -> String {
    let Some((name, inner)) = records_in(body)
        .next()
        .filter(|_| body.properties.len() == 1)
    else {
        return String::new();
    };
    let shares_fields = |it: &Shape<'_>| {
        inner
            .properties
            .keys()
            .any(|key| it.properties.contains_key(key))
    };
    let is_envelope = match reply.property(name) {
        Some(_) if reply.properties.contains_key("id") => false,
        Some(_) if reply.properties.len() == 1 || USUAL.contains(&name) => true,
        // The reply has the object under its own name, beside what it refers to.
        Some(_) => name == subject,
        None => shares_fields(reply) || records_in(reply).any(|(_, it)| shares_fields(&it)),
    };
    if is_envelope {
        name.to_owned()
    } else {
        String::new()
    }
}

/// The place in an update's `body` of what the create takes bare.
pub(super) fn of_update(body: &Shape<'_>, created: &Shape<'_>) -> String {
    let is_shared = |name: &&str| created.properties.contains_key(name);
    let holder = records_in(body).find(|(_, it)| it.properties.keys().any(is_shared));
    let holder = holder.filter(|_| !body.properties.keys().any(is_shared));
    holder.map(|(name, _)| name.to_owned()).unwrap_or_default()
}

/// The place of the items, and the shape of one.
pub(super) fn of_list<'a>(reply: &Shape<'a>, collection: &str) -> Option<(String, Shape<'a>)> {
    if reply.kind == Kind::List {
        return Some((String::new(), reply.element()));
    }
    let inside = |(name, inner): (&str, Shape<'a>)| {
        let (place, item) = list_in(&inner, collection)
            .filter(|(it, _)| it == collection || USUAL_FOR_LISTS.contains(&&**it))?;
        Some((format!("{name}.{place}"), item))
    };
    list_in(reply, collection).or_else(|| records_in(reply).find_map(inside))
}

fn list_in<'a>(reply: &Shape<'a>, collection: &str) -> Option<(String, Shape<'a>)> {
    let lists =
        properties_in(reply).filter(|(_, it)| it.kind == Kind::List && it.element().is_record());
    let likelihood = |name: &str| {
        (
            name == collection,
            USUAL_FOR_LISTS.contains(&name),
            !matches!(name, "errors" | "messages"),
        )
    };
    let (name, list) = lists.max_by_key(|(name, _)| likelihood(name))?;
    Some((name.to_owned(), list.element()))
}

fn records_in<'a>(body: &Shape<'a>) -> impl Iterator<Item = (&'a str, Shape<'a>)> {
    properties_in(body).filter(|(_, it)| it.is_record())
}

/// Those whose name can stand in a place.
fn properties_in<'a>(body: &Shape<'a>) -> impl Iterator<Item = (&'a str, Shape<'a>)> {
    let plain = body
        .properties
        .iter()
        .filter(|(name, _)| tfsdk_model::rest::place::is_plain(name));
    plain.map(|(name, schema)| (*name, schema.shape()))
}
