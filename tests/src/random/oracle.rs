//! What should happen, worked out from the manual's rules by brute force.

use super::api::{CHOOSE, items};
use super::config::{LEFT_OUT, Node};
use super::schema::{Collection, Field, Kind, Presence};
use serde_json::{Value as Json, json};

pub(super) fn is_nothing(value: &Json) -> bool {
    value.is_null() || *value == json!([]) || *value == json!({})
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WriteOnly {
    Compared,
    Ignored,
}

/// Whether what the API has is what `request` asks for.
pub(super) fn holds(kind: &Kind, request: &Json, held: &Json, write_only: WriteOnly) -> bool {
    match kind {
        _ if *request == CHOOSE => true,
        Kind::Leaf(_) => request == held,
        Kind::Object(_) if request.is_null() || held.is_null() => request == held,
        Kind::Object(fields) => fields
            .iter()
            .filter(|it| write_only == WriteOnly::Compared || it.presence != Presence::WriteOnly)
            .all(|it| holds(&it.kind, &request[&it.name], &held[&it.name], write_only)),
        Kind::Many(..) if is_nothing(request) || is_nothing(held) => {
            is_nothing(request) && is_nothing(held)
        }
        Kind::Many(Collection::Map, element) => {
            keys(request) == keys(held)
                && keys(request)
                    .iter()
                    .all(|key| holds(element, &request[key], &held[key], write_only))
        }
        Kind::Many(Collection::List, element) => {
            items(request).len() == items(held).len()
                && items(request)
                    .iter()
                    .zip(items(held))
                    .all(|(a, b)| holds(element, a, b, write_only))
        }
        Kind::Many(Collection::Set, element) => {
            let fits = |a: Option<&Json>, b: Option<&Json>| {
                a.zip(b)
                    .is_some_and(|(a, b)| holds(element, a, b, write_only))
            };
            can_pair(items(request), &Vec::from_iter(items(held)), &fits)
        }
    }
}

fn keys(map: &Json) -> Vec<&String> {
    map.as_object()
        .into_iter()
        .flat_map(|entries| entries.keys())
        .collect()
}

/// Whether some pairing satisfies `fits`, which gets `None` beside an element that is left over.
fn can_pair<T>(
    left: &[T],
    right: &[&Json],
    fits: &dyn Fn(Option<&T>, Option<&Json>) -> bool,
) -> bool {
    let Some((first, rest)) = left.split_first() else {
        return right.iter().all(|it| fits(None, Some(it)));
    };
    let pairs_with = |index: usize| {
        let mut others = right.to_vec();
        fits(Some(first), Some(others.remove(index))) && can_pair(rest, &others, fits)
    };
    (0..right.len()).any(pairs_with) || (fits(Some(first), None) && can_pair(rest, right, fits))
}

/// Whether going from `held` to `config` must replace the resource.
pub(super) fn replaces(kind: &Kind, config: &Node, held: &Json) -> bool {
    if !kind.any_field(&|field| field.replace) {
        return false;
    }
    match kind {
        _ if config.is_unknown => true,
        Kind::Leaf(_) => false,
        Kind::Object(fields) => fields
            .iter()
            .any(|field| field_replaces(field, config, &held[&field.name])),
        Kind::Many(Collection::Map, element) => {
            let configured = config.entries().into_iter().map(|(key, _)| key);
            configured
                .chain(keys(held))
                .any(|key| replaces(element, config.get(key), &held[key]))
        }
        Kind::Many(_, element) => !elements_stay(element, config.items(), items(held)),
    }
}

fn field_replaces(field: &Field, parent: &Node, held: &Json) -> bool {
    let mut config = parent.get(&field.name).clone();
    // With no block to hang it on, there is no `dynamic` either.
    config.is_unknown &= !(field.block && is_nothing(&config.request(&field.kind)));
    if config.is_left_out() && field.presence.is_computed() {
        return false;
    }
    if !field.replace {
        return replaces(&field.kind, &config, held);
    }
    let request = if parent.is_left_out() {
        Json::Null
    } else {
        config.request_for(field)
    };
    config.has_unknown(&field.kind) || !holds(&field.kind, &request, held, WriteOnly::Ignored)
}

fn elements_stay(element: &Kind, configured: &[Node], held: &[Json]) -> bool {
    let stays = |config: Option<&Node>, held: Option<&Json>| {
        !replaces(
            element,
            config.unwrap_or(&LEFT_OUT),
            held.unwrap_or(&Json::Null),
        )
    };
    let Some(key) = element.key() else {
        return can_pair(configured, &Vec::from_iter(held), &stays);
    };
    let is_same = |config: &Node, held: &Json| {
        let configured_key = config.get(&key.name);
        !config.is_unknown
            && !configured_key.is_unknown
            && configured_key.request(&key.kind) == held[&key.name]
    };
    let mut removed = held
        .iter()
        .filter(|old| !configured.iter().any(|new| is_same(new, old)));
    configured
        .iter()
        .all(|new| stays(Some(new), held.iter().find(|old| is_same(new, old))))
        && removed.all(|old| stays(None, Some(old)))
}

/// Whether, across an update, each object that is known to be the same has kept its id, and no other
/// has been given an old one.
pub(super) fn ids_stay(kind: &Kind, before: &Json, after: &Json) -> bool {
    match kind {
        _ if is_nothing(before) || is_nothing(after) => true,
        Kind::Leaf(_) => true,
        Kind::Object(fields) => {
            // What the API chooses anew has new ids too.
            let mut configured = fields.iter().filter(|field| !field.presence.is_computed());
            before[Field::ID] == after[Field::ID]
                && configured
                    .all(|field| ids_stay(&field.kind, &before[&field.name], &after[&field.name]))
        }
        Kind::Many(Collection::Map, element) => keys(after)
            .iter()
            .all(|key| ids_stay(element, &before[key], &after[key])),
        Kind::Many(_, element) => items(after)
            .iter()
            .all(|new| has_its_own_id(element, items(before), new)),
    }
}

fn has_its_own_id(element: &Kind, before: &[Json], new: &Json) -> bool {
    let Kind::Object(_) = element else {
        return true;
    };
    let earlier_owner = before
        .iter()
        .find(|old| !new[Field::ID].is_null() && old[Field::ID] == new[Field::ID]);
    let Some(key) = element.key() else {
        return earlier_owner
            .is_none_or(|old| holds(element, &arguments(element, old), new, WriteOnly::Ignored));
    };
    match before.iter().find(|old| old[&key.name] == new[&key.name]) {
        Some(old) => ids_stay(element, old, new),
        None => earlier_owner.is_none(),
    }
}

/// A request for the same arguments, and any computed values.
fn arguments(kind: &Kind, held: &Json) -> Json {
    match (kind, held) {
        (Kind::Object(fields), Json::Object(_)) => {
            let argument = |it: &Field| {
                if it.presence.is_computed() {
                    CHOOSE.into()
                } else {
                    arguments(&it.kind, &held[&it.name])
                }
            };
            fields
                .iter()
                .map(|field| (&field.name, argument(field)))
                .collect()
        }
        (Kind::Many(_, element), Json::Array(items)) => {
            items.iter().map(|it| arguments(element, it)).collect()
        }
        (Kind::Many(_, element), Json::Object(entries)) => entries
            .iter()
            .map(|(key, it)| (key, arguments(element, it)))
            .collect(),
        _ => held.clone(),
    }
}
