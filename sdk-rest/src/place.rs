//! A place in JSON, written `config.url`, `items.0` or `teams.*.id`. A key that has a dot needs the
//! form of a JSON pointer: `/labels/app.name`.

use serde_json::{Value as Json, json};

const EACH: &str = "*";

fn steps(place: &str) -> Vec<&str> {
    match place.strip_prefix('/') {
        Some(pointer) => pointer.split('/').collect(),
        None => place.split_terminator('.').collect(),
    }
}

pub(crate) fn find(root: &Json, place: &str) -> Option<Json> {
    follow(root, &steps(place))
}

fn follow(value: &Json, steps: &[&str]) -> Option<Json> {
    let [step, rest @ ..] = steps else {
        return Some(value.clone());
    };
    match value {
        Json::Array(items) if *step == EACH => {
            items.iter().map(|item| follow(item, rest)).collect()
        }
        Json::Array(items) => follow(items.get(step.parse::<usize>().ok()?)?, rest),
        _ => follow(value.get(step)?, rest),
    }
}

/// Makes the objects on the way.
pub(crate) fn put(root: &mut Json, place: &str, value: Json) {
    put_at(root, &steps(place), value);
}

fn put_at(slot: &mut Json, steps: &[&str], value: Json) {
    match (steps, value) {
        ([], value) => *slot = value,
        ([EACH, rest @ ..], Json::Array(items)) => {
            *slot = items.into_iter().map(|item| wrapped(rest, item)).collect()
        }
        ([EACH, ..], other) => *slot = other,
        ([step, rest @ ..], value) => {
            if !slot.is_object() {
                *slot = json!({});
            }
            put_at(&mut slot[step], rest, value);
        }
    }
}

fn wrapped(steps: &[&str], value: Json) -> Json {
    let mut outer = Json::Null;
    put_at(&mut outer, steps, value);
    outer
}

/// A string, number or boolean, as it is written in a URL.
pub(crate) fn text(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
