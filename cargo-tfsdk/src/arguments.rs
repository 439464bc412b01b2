//! The arguments of a configuration, at any depth, by names such as `rule.port`.

use serde_json::Value as Json;
use tfsdk_model::Object;

/// An argument such as `rule.port`, in the first element of each collection on the way.
pub(crate) fn argument<'a>(object: &Object, config: &'a Json, name: &str) -> &'a Json {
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
pub(crate) fn with_argument(object: &Object, config: &Json, name: &str, value: Json) -> Json {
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

/// The names of all that a configuration can set, at any depth.
pub(crate) fn arguments(object: &Object) -> Vec<String> {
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
