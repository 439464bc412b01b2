//! A schema's enums, ranges, patterns, formats and defaults, as field options. One that contradicts the
//! others, or that the SDK cannot check, is left to the API.

use super::document::unquoted;
use super::shape::Shape;
use crate::model::{Field, Integer, Setting, Settings, Type};
use regex_lite::Regex;
use serde_json::Value as Json;

const UUID: &str = "^[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}$";
const DATE: &str = r"^\d{4}-\d\d-\d\d$";

pub(super) fn integer(shape: &Shape<'_>) -> Integer {
    match shape.text("format") {
        Some("int32") => Integer::I32,
        Some("uint32") => Integer::U32,
        Some("uint64") => Integer::U64,
        _ => Integer::I64,
    }
}

/// For a collection, all but `length` are its elements'.
pub(super) fn validators(ty: &Type, shape: &Shape<'_>) -> Vec<Setting> {
    let Some(element) = ty.element() else {
        return of_scalar(ty, shape);
    };
    let mut settings = of_scalar(element, &shape.element());
    settings.retain(|it| it.name != "length");
    settings.extend(length(shape, "minItems", "maxItems"));
    settings
}

fn of_scalar(ty: &Type, shape: &Shape<'_>) -> Vec<Setting> {
    let settings = match (one_of(ty, shape), ty) {
        (Some(choices), _) => [Some(choices), None],
        (_, Type::String) => [length(shape, "minLength", "maxLength"), pattern(shape)],
        (_, Type::Integer(integer)) => [integer_range(*integer, shape), None],
        (_, Type::Float) => [float_range(shape), None],
        _ => [None, None],
    };
    settings.into_iter().flatten().collect()
}

fn one_of(ty: &Type, shape: &Shape<'_>) -> Option<Setting> {
    let mut seen = std::collections::HashSet::new();
    let choices: Option<Vec<_>> = shape.choices.iter().map(|it| converted(ty, it)).collect();
    let choices = Vec::from_iter(choices?.into_iter().filter(|it| seen.insert(it.clone())));
    let applies = !choices.is_empty() && matches!(ty, Type::String | Type::Integer(_));
    applies.then(|| {
        Setting::group(
            "one_of",
            choices.into_iter().map(|it| Setting::literal("", it)),
        )
    })
}

fn length(shape: &Shape<'_>, min: &str, max: &str) -> Option<Setting> {
    let bound = |name| u32::try_from(whole(shape.keyword(name)?)?).ok();
    in_order("length", bound(min).filter(|it| *it > 0), bound(max))
}

fn pattern(shape: &Shape<'_>) -> Option<Setting> {
    let of_format = match shape.text("format") {
        Some("uuid") => Some(UUID),
        Some("date") => Some(DATE),
        _ => None,
    };
    let pattern = shape
        .text("pattern")
        .filter(|it| is_supported(it))
        .or(of_format)?;
    Some(Setting::literal("pattern", pattern))
}

/// Some descriptions put one between slashes, as JavaScript does, and then it would match nothing.
pub(super) fn is_supported(pattern: &str) -> bool {
    pattern.len() <= 2_000 && !pattern.starts_with("/^") && Regex::new(pattern).is_ok()
}

fn integer_range(integer: Integer, shape: &Shape<'_>) -> Option<Setting> {
    let bound = |inclusive: &str, exclusive: &str, step: i128| {
        // Before OpenAPI 3.1, the exclusive one is a flag for the other.
        let shift = if shape.is(exclusive) { step } else { 0 };
        let given = shape
            .keyword(inclusive)
            .and_then(whole)
            .map(|it| it + shift);
        let bound = given.or_else(|| Some(whole(shape.keyword(exclusive)?)? + step))?;
        i64::try_from(bound)
            .ok()
            .filter(|_| integer.range().contains(&bound))
    };
    in_order(
        "range",
        bound("minimum", "exclusiveMinimum", 1),
        bound("maximum", "exclusiveMaximum", -1),
    )
}

fn float_range(shape: &Shape<'_>) -> Option<Setting> {
    let bound = |names: [&str; 2]| {
        names
            .into_iter()
            .find_map(|it| unquoted(shape.keyword(it)?).as_f64())
    };
    in_order(
        "range",
        bound(["minimum", "exclusiveMinimum"]),
        bound(["maximum", "exclusiveMaximum"]),
    )
}

fn in_order<T: PartialOrd + Into<Json>>(
    name: &str,
    min: Option<T>,
    max: Option<T>,
) -> Option<Setting> {
    if max.is_some() && min > max {
        return None;
    }
    Setting::bounds(name, min.map(Into::into), max.map(Into::into))
}

/// Python writes a bound of 0 as `0.0`.
fn whole(json: &Json) -> Option<i128> {
    let json = unquoted(json);
    let float = || {
        json.as_f64()
            .filter(|it| it.fract() == 0.0 && it.abs() < 1e30)
    };
    json.as_number()?
        .as_i128()
        .or_else(|| Some(float()? as i128))
}

/// As a literal of that type, if it is one.
pub(super) fn converted(ty: &Type, json: &Json) -> Option<Json> {
    match (ty, json) {
        (Type::Own { like, .. }, _) => converted(like, json),
        (Type::Bool, _) => Some(unquoted(json).as_bool()?.into()),
        (Type::String, Json::String(_)) => Some(json.clone()),
        // Unquoted in YAML.
        (Type::String, Json::Number(_) | Json::Bool(_)) => Some(json.to_string().into()),
        (Type::Float, _) => Some(unquoted(json).as_f64()?.into()),
        (Type::Integer(integer), _) => {
            let number = whole(json).filter(|it| integer.range().contains(it))?;
            Some(i64::try_from(number).ok()?.into())
        }
        _ => None,
    }
}

/// A default or an example, if the field's own validators let it pass.
pub(super) fn accepted(field: &Field, json: &Json) -> Option<Json> {
    converted(field.ty.element().unwrap_or(&field.ty), json)
        .filter(|it| allows(&field.options, &field.ty, it))
}

fn allows(options: &Settings, ty: &Type, value: &Json) -> bool {
    let is_within = |option, number: Option<f64>| {
        let bound = |end| options.bound(option, end).and_then(Json::as_f64);
        number.is_none_or(|it| {
            bound("min").is_none_or(|min| it >= min) && bound("max").is_none_or(|max| it <= max)
        })
    };
    let text = value.as_str();
    let length = text
        .filter(|_| ty.element().is_none())
        .map(|it| it.chars().count() as f64);
    let is_choice = |choices: &Setting| {
        choices
            .members()
            .iter()
            .any(|it| it.as_literal() == Some(value))
    };
    let matches =
        |pattern| Regex::new(pattern).is_ok_and(|it| it.is_match(text.unwrap_or_default()));
    is_within("range", value.as_f64())
        && is_within("length", length)
        && options.get("one_of").is_none_or(is_choice)
        && options.text("pattern").is_none_or(matches)
}
