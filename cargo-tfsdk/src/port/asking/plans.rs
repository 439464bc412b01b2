//! What Terraform does around a provider's plan.

use serde_json::{Value as Json, json};
use tfsdk::tooling::{Change, OriginalPlan};
pub(super) use tfsdk_model::written::is_zero;
use tfsdk_model::written::{as_expression, children};
use tfsdk_model::{Field, Object, Type};

#[derive(Clone)]
pub(super) struct Plan {
    pub(super) change: Change,
    pub(super) values: Json,
    pub(super) is_of_sdkv2: bool,
}

impl Plan {
    pub(super) fn of(prior: &Json, planned: OriginalPlan) -> Self {
        let OriginalPlan {
            values,
            requires_replace,
            is_of_sdkv2,
        } = planned;
        let differs = |name: &str| !is_same(&prior[name], &values[name]);
        let change = match requires_replace
            .iter()
            .any(|it| differs(it.split('.').next().unwrap_or(it)))
        {
            _ if prior.is_null() => Change::Create,
            true => Change::Replace,
            false if is_same(prior, &values) => Change::None,
            false => Change::Update,
        };
        Self {
            change,
            values,
            is_of_sdkv2,
        }
    }
}

pub(super) fn is_unknown(value: &Json) -> bool {
    as_expression(value).is_some()
}

/// SDKv2 plans null or a zero as it happens to. Order is not looked at, since sets have none.
pub(super) fn is_same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        _ if is_unknown(a) || is_unknown(b) => a == b,
        (Json::Object(one), Json::Object(other)) => one
            .keys()
            .chain(other.keys())
            .all(|it| is_same(&a[it], &b[it])),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().all(|it| b.iter().any(|other| is_same(it, other)))
        }
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        _ => a == b || (is_zero(a) && is_zero(b)),
    }
}

/// Gives each object in a value of this type to `convert`.
pub(super) fn map_objects(
    ty: &Type,
    value: &Json,
    convert: &mut dyn FnMut(&Object, &Json) -> Json,
) -> Json {
    match (ty.non_null(), ty.element(), value) {
        _ if is_unknown(value) => value.clone(),
        (Type::Object(object), _, Json::Object(_)) => convert(object, value),
        (_, Some(element), Json::Array(items)) => items
            .iter()
            .map(|it| map_objects(element, it, convert))
            .collect(),
        (_, Some(element), Json::Object(entries)) => entries
            .iter()
            .map(|(key, it)| (key, map_objects(element, it, convert)))
            .collect(),
        _ => value.clone(),
    }
}

/// With all that is left out, as Terraform sends that.
pub(super) fn complete(object: &Object, config: &Json) -> Json {
    let value = |field: &Field| match (&config[&field.name], &field.ty) {
        (Json::Null, _) if !field.tf.block || field.is_computed() => Json::Null,
        (Json::Null, Type::List(_) | Type::Set(_)) => json!([]),
        (Json::Null, Type::Map(_)) => json!({}),
        (Json::Null, Type::Object(group)) if !field.nullable => complete(group, &json!({})),
        (given, Type::Dynamic) if given.is_string() => json!({"type": "string", "value": given}),
        (given, ty) => map_objects(ty, given, &mut complete),
    };
    object
        .fields
        .iter()
        .map(|it| (&it.name, value(it)))
        .collect()
}

/// The configuration, with the prior value of each computed attribute that it leaves out.
pub(super) fn proposal(object: &Object, prior: &Json, config: &Json) -> Json {
    let value = |field: &Field| {
        let (old, new) = (&prior[&field.name], &config[&field.name]);
        match (field.described_object(), &field.ty) {
            _ if new.is_null() && field.is_computed() => old.clone(),
            (None, _) => new.clone(),
            (Some(_), Type::Object(_)) => {
                map_objects(&field.ty, new, &mut |inner, it| proposal(inner, old, it))
            }
            (Some(_), Type::Set(_)) => map_objects(&field.ty, new, &mut |inner, it| {
                let same = children(old)
                    .into_iter()
                    .find(|old| proposal(inner, old, it) == **old);
                same.unwrap_or(it).clone()
            }),
            (Some(_), _) => {
                let mut olds = children(old).into_iter();
                map_objects(&field.ty, new, &mut |inner, it| {
                    proposal(inner, olds.next().unwrap_or(&Json::Null), it)
                })
            }
        }
    };
    object
        .fields
        .iter()
        .map(|it| (&it.name, value(it)))
        .collect()
}
