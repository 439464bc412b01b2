//! A schema's enums, ranges, patterns, formats and defaults, as field options. One that contradicts the
//! others, or that the SDK cannot check, is left to the API.

use super::document::unquoted;
use super::shape::Shape;
use regex_lite::Regex;
use serde_json::Value as Json;
use tfsdk_model::{Bounds, Field, Integer, Type, samples};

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
pub(super) fn add_validators(field: &mut Field, shape: &Shape<'_>) {
    let element = field.ty.element().map(|_| shape.element());
    let (ty, scalar) = (
        field.ty.element().unwrap_or(&field.ty),
        element.as_ref().unwrap_or(shape),
    );
    field.tf.one_of = one_of(ty, scalar).unwrap_or_default();
    match ty {
        _ if !field.tf.one_of.is_empty() => {}
        Type::String => {
            (field.tf.length, field.tf.pattern) =
                (length(scalar, "minLength", "maxLength"), pattern(scalar))
        }
        Type::Integer(integer) => field.tf.range = integer_range(*integer, scalar),
        Type::Float => field.tf.range = float_range(scalar),
        _ => {}
    }
    if element.is_some() {
        field.tf.length = length(shape, "minItems", "maxItems");
    }
}

fn one_of(ty: &Type, shape: &Shape<'_>) -> Option<Vec<Json>> {
    let mut seen = std::collections::HashSet::new();
    let mut choices: Vec<_> = shape
        .choices
        .iter()
        .map(|it| converted(ty, it))
        .collect::<Option<_>>()?;
    choices.retain(|it| seen.insert(it.clone()));
    matches!(ty, Type::String | Type::Integer(_)).then_some(choices)
}

fn length(shape: &Shape<'_>, min: &str, max: &str) -> Bounds {
    let bound = |name| u32::try_from(whole(shape.keyword(name)?)?).ok();
    in_order(bound(min).filter(|it| *it > 0), bound(max))
}

fn pattern(shape: &Shape<'_>) -> Option<String> {
    let of_format = match shape.text("format") {
        Some("uuid") => Some(UUID),
        Some("date") => Some(DATE),
        _ => None,
    };
    let pattern = shape
        .text("pattern")
        .filter(|it| is_supported(it))
        .or(of_format)?;
    Some(pattern.to_owned())
}

/// Some descriptions put one between slashes, as JavaScript does, and then it would match nothing.
pub(super) fn is_supported(pattern: &str) -> bool {
    pattern.len() <= 2_000 && !pattern.starts_with("/^") && Regex::new(pattern).is_ok()
}

fn integer_range(integer: Integer, shape: &Shape<'_>) -> Bounds {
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
        bound("minimum", "exclusiveMinimum", 1),
        bound("maximum", "exclusiveMaximum", -1),
    )
}

fn float_range(shape: &Shape<'_>) -> Bounds {
    let bound = |names: [&str; 2]| {
        names
            .into_iter()
            .find_map(|it| unquoted(shape.keyword(it)?).as_f64())
    };
    in_order(
        bound(["minimum", "exclusiveMinimum"]),
        bound(["maximum", "exclusiveMaximum"]),
    )
}

fn in_order<T: PartialOrd + Into<Json>>(min: Option<T>, max: Option<T>) -> Bounds {
    if max.is_some() && min > max {
        return Bounds::default();
    }
    let [min, max] = [min, max].map(|it| it?.into().as_number().cloned());
    Bounds { min, max }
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
    converted(field.ty.element().unwrap_or(&field.ty), json).filter(|it| samples::allows(field, it))
}
