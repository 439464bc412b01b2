//! Looking into configurations and replies.

use serde_json::Value as Json;
use tfsdk_model::rest::place;
use tfsdk_model::{Object, Type};

/// An argument such as `rule.port`, in the first element of each collection on the way.
pub(super) fn argument<'a>(object: &Object, config: &'a Json, name: &str) -> &'a Json {
    let Some((outer, inner)) = name.split_once('.') else {
        return &config[name];
    };
    let Some((field, nested)) = object
        .field(outer)
        .and_then(|it| Some((it, it.ty.nested()?)))
    else {
        return &Json::Null;
    };
    let held = match (&config[outer], field.ty.element()) {
        (Json::Array(items), Some(_)) => items.first(),
        (Json::Object(entries), Some(_)) => entries.values().next(),
        (other, _) => Some(other),
    };
    held.map_or(&Json::Null, |it| argument(nested, it, inner))
}

/// `config` with that argument set. It stays as it is if it lacks what holds the argument.
pub(super) fn with_argument(object: &Object, config: &Json, name: &str, value: Json) -> Json {
    let mut config = config.clone();
    match name.split_once('.') {
        None if value.is_null() => _ = config.as_object_mut().map(|it| it.remove(name)),
        None if object.is_choice => config = Json::from_iter([(name, value)]),
        None => config[name] = value,
        Some((outer, inner)) => {
            let field = object.field(outer);
            let held = match (config.get_mut(outer), field.and_then(|it| it.ty.element())) {
                (Some(Json::Array(items)), Some(_)) => items.first_mut(),
                (Some(Json::Object(entries)), Some(_)) => entries.values_mut().next(),
                (other, _) => other,
            };
            if let Some((held, nested)) = held
                .filter(|it| it.is_object())
                .zip(field.and_then(|it| it.ty.nested()))
            {
                *held = with_argument(nested, held, inner, value);
            }
        }
    }
    config
}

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

/// The names of all that a configuration can set, at any depth.
pub(super) fn arguments(object: &Object) -> Vec<String> {
    let own = object.fields.iter().filter(|it| it.is_argument());
    let with_inner = |field: &tfsdk_model::Field| {
        let inner = field.ty.nested().map(arguments).unwrap_or_default();
        let inner = inner
            .iter()
            .map(|it| tfsdk_model::names::nested(&field.name, it));
        Vec::from_iter([field.name.clone()].into_iter().chain(inner))
    };
    own.flat_map(with_inner).collect()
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

/// All its strings, at any depth.
pub(super) fn texts(value: &Json) -> Vec<&str> {
    match value {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts).collect(),
        Json::Object(entries) => entries.values().flat_map(texts).collect(),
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
            .map(|(key, it)| Some((key, map_texts(it, change)?)))
            .collect(),
        other => Some(other.clone()),
    }
}
