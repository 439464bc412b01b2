//! Looking into configurations and replies.

pub(super) use crate::arguments::{argument, arguments, with_argument};

use super::scene::referent;
use serde_json::Value as Json;
use tfsdk_model::Type;
use tfsdk_model::rest::place;

/// As Terraform would convert it; `None` if it would not.
pub(super) fn converted(ty: &Type, value: &Json) -> Option<Json> {
    Some(match (ty.non_null(), value) {
        (_, Json::Null) | (Type::Bool, Json::Bool(_)) | (Type::Dynamic, _) => value.clone(),
        (Type::Integer(integer), _) => text(value)?
            .parse()
            .ok()
            .filter(|it: &i64| integer.range().contains(&(*it).into()))?
            .into(),
        (Type::Number | Type::Float, _) => Json::Number(text(value)?.parse().ok()?),
        (Type::String | Type::Time | Type::Json, _) => text(value)?.into(),
        (Type::List(inner) | Type::Set(inner), Json::Array(items)) => items
            .iter()
            .map(|it| converted(inner, it))
            .collect::<Option<_>>()?,
        (Type::Map(inner), Json::Object(entries)) => entries
            .iter()
            .map(|(key, it)| Some((key, converted(inner, it)?)))
            .collect::<Option<_>>()?,
        (Type::Object(object), Json::Object(entries)) => {
            let entries = entries
                .iter()
                .map(|(key, it)| Some((key, converted(&object.field(key)?.ty, it)?)));
            entries.collect::<Option<_>>()?
        }
        _ => return None,
    })
}

/// Of a string, a number or a flag.
pub(super) fn text(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub(super) fn is_blank(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.is_empty(),
        Json::Object(entries) => entries.values().all(is_blank),
        _ => value.is_null() || *value == "" || *value == false || *value == 0,
    }
}

/// Whether the two are the same but for null against nothing, and a number against its text.
pub(super) fn is_same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Json::Object(one), Json::Object(other)) => one
            .keys()
            .chain(other.keys())
            .all(|key| is_same(&a[key], &b[key])),
        (Json::Null, Json::Array(_) | Json::Object(_))
        | (Json::Array(_) | Json::Object(_), Json::Null) => is_blank(a) && is_blank(b),
        _ => a == b || (text(a).is_some() && text(a) == text(b)),
    }
}

pub(super) fn at(root: &Json, place: &str) -> Option<Json> {
    fn follow(value: &Json, steps: &[std::borrow::Cow<'_, str>]) -> Option<Json> {
        match (steps, value) {
            ([], _) => Some(value.clone()),
            ([step, rest @ ..], Json::Array(items)) if step == place::EACH => {
                items.iter().map(|it| follow(it, rest)).collect()
            }
            ([step, rest @ ..], Json::Array(items)) => {
                follow(items.get(step.parse::<usize>().ok()?)?, rest)
            }
            (_, Json::Null) => Some(Json::Null),
            ([step, rest @ ..], _) => follow(value.get(&**step)?, rest),
        }
    }
    follow(root, &place::steps(place))
}

/// Such as `rule`, for `rule.port`.
pub(super) fn outermost(name: &str) -> &str {
    name.split_once('.').map_or(name, |it| it.0)
}

/// Every place that has the value, nearest first. A list may be there as one value of each element.
pub(super) fn places_of(value: &Json, root: &Json) -> Vec<String> {
    let (mut found, mut level) = (Vec::new(), vec![(Vec::<String>::new(), root.clone())]);
    for _depth in 0..4 {
        level = level
            .iter()
            .flat_map(|(steps, it)| inside(steps, it))
            .collect();
        found.extend(
            level
                .iter()
                .filter(|(_, it)| is_same(it, value))
                .map(|(steps, _)| place::of(steps)),
        );
    }
    found
}

/// Its strings and numbers, and those one level down, each with its place.
pub(super) fn scalars(root: &Json) -> Vec<(String, String)> {
    let near = inside(&[], root);
    let far = near.iter().flat_map(|(steps, it)| inside(steps, it));
    let all = near
        .iter()
        .cloned()
        .chain(far)
        .filter(|it| !it.1.is_boolean());
    all.filter_map(|(steps, it)| Some((place::of(&steps), text(&it)?)))
        .collect()
}

fn inside(steps: &[String], value: &Json) -> Vec<(Vec<String>, Json)> {
    let below = |more: &[&str]| {
        Vec::from_iter(
            steps
                .iter()
                .cloned()
                .chain(more.iter().map(|it| it.to_string())),
        )
    };
    match value {
        Json::Object(entries) => entries
            .iter()
            .map(|(key, it)| (below(&[key]), it.clone()))
            .collect(),
        Json::Array(items) => {
            let keys = items
                .first()
                .and_then(Json::as_object)
                .into_iter()
                .flat_map(|it| it.keys());
            keys.map(|key| {
                (
                    below(&[place::EACH, key]),
                    items.iter().map(|it| it[key].clone()).collect(),
                )
            })
            .collect()
        }
        _ => Vec::new(),
    }
}

/// All its strings, at any depth, and the keys that are references.
pub(super) fn texts(value: &Json) -> Vec<&str> {
    match value {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts).collect(),
        Json::Object(entries) => {
            let keys = entries.keys().map(String::as_str);
            let keys = keys.filter(|it| referent(it).is_some());
            keys.chain(entries.values().flat_map(texts)).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn map_texts(
    value: &Json,
    change: &mut dyn FnMut(&str) -> Option<Json>,
) -> Option<Json> {
    match value {
        Json::String(text) => change(text),
        Json::Array(items) => items.iter().map(|it| map_texts(it, change)).collect(),
        Json::Object(entries) => entries
            .iter()
            .map(|(key, it)| {
                let key = match referent(key) {
                    Some(_) => text(&change(key)?)?,
                    None => key.clone(),
                };
                Some((key, map_texts(it, change)?))
            })
            .collect(),
        other => Some(other.clone()),
    }
}
