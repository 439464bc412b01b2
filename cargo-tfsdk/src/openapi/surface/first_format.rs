//! Reads format 1 of the record into the model.

use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use tfsdk_model::{Bounds, Field, Identity, Kind, Object, Presence, Provider, Resource, Type};

/// By a name such as `provider`, `acme_zone`, `data.acme_zone` or `acme_zone.rule.port`.
pub(super) type Parts = BTreeMap<String, Part>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Part {
    /// For a resource, it has the fields of its identity.
    #[serde(rename = "type")]
    ty: String,
    supply: Presence,
    replaces: bool,
    sensitive: bool,
    default: Option<Json>,
    choices: Vec<Json>,
    /// Such as `range.min` and `pattern`.
    limits: BTreeMap<String, Json>,
}

/// What that format does not have is taken from the `current` provider, and so breaks nothing.
pub(super) fn provider(parts: &Parts, current: &Provider) -> Provider {
    let resource = |name: &String| {
        let (kind, own) = match name.split_once('.') {
            None if name != "provider" => (Kind::Resource, &**name),
            Some(("data", own)) => (Kind::DataSource, own),
            Some(("list", own)) => (Kind::List, own),
            _ => return None,
        };
        let mut resource = current.get(kind, own).cloned().unwrap_or(Resource {
            kind,
            name: own.into(),
            ..Resource::default()
        });
        if kind == Kind::Resource {
            let timeouts = resource
                .object
                .field("timeouts")
                .filter(|_| !parts.contains_key(&format!("{name}.timeouts")))
                .cloned();
            resource.object = object(parts, name, Some(&resource.object));
            resource.object.fields.extend(timeouts);
            resource.identity = identity(&parts[name].ty, &resource);
        }
        Some(resource)
    };
    Provider {
        config: object(parts, "provider", Some(&current.config)),
        resources: parts.keys().filter_map(resource).collect(),
        ..Provider::default()
    }
}

/// From ``identified by `zone/id` ``.
fn identity(text: &str, resource: &Resource) -> Option<Identity> {
    let keys = text
        .split('`')
        .nth(1)?
        .split_terminator('/')
        .filter_map(|it| resource.object.field(it));
    let object = Object::of(keys.map(|it| Field::new(&it.name, it.ty.clone(), Presence::Required)));
    let current = resource.identity.clone().unwrap_or_default();
    (!object.fields.is_empty()).then_some(Identity { object, ..current })
}

fn object(parts: &Parts, owner: &str, current: Option<&Object>) -> Object {
    let prefix = format!("{owner}.");
    let inside = parts
        .range(prefix.clone()..)
        .map_while(|(name, it)| Some((name.strip_prefix(&prefix)?, it)));
    Object::of(
        inside
            .filter(|(name, _)| !name.contains('.'))
            .map(|(name, part)| {
                let current = current.and_then(|it| it.field(name));
                let inner = || {
                    Type::Object(object(
                        parts,
                        &format!("{prefix}{name}"),
                        current.and_then(|it| it.ty.nested()),
                    ))
                };
                let mut field = part.field(name, type_of(&part.ty, &inner));
                if let Some(current) = current {
                    (field.tf.block, field.write_only) = (current.tf.block, current.write_only);
                    // It had those of a resource that is never updated only at the top.
                    field.tf.replace |= current.tf.replace && owner.contains('.');
                }
                field
            }),
    )
}

fn type_of(name: &str, object: &dyn Fn() -> Type) -> Type {
    let (outer, inner) = name.split_once('(').unwrap_or((name, ""));
    let element = || type_of(inner.strip_suffix(')').unwrap_or(inner), object).into();
    match outer {
        "list" => Type::List(element()),
        "set" => Type::Set(element()),
        "map" => Type::Map(element()),
        "object" => object(),
        scalar => scalar.parse().unwrap_or(Type::Dynamic),
    }
}

impl Part {
    fn field(&self, name: &str, ty: Type) -> Field {
        let limit = |name: String| self.limits.get(&name).and_then(Json::as_number).cloned();
        let bounds = |of: &str| Bounds {
            min: limit(format!("{of}.min")),
            max: limit(format!("{of}.max")),
        };
        let mut field = Field {
            sensitive: self.sensitive,
            ..Field::new(name, ty, self.supply)
        };
        (field.tf.replace, field.tf.default, field.tf.one_of) =
            (self.replaces, self.default.clone(), self.choices.clone());
        (field.tf.range, field.tf.length) = (bounds("range"), bounds("length"));
        field.tf.pattern = self
            .limits
            .get("pattern")
            .and_then(Json::as_str)
            .map(str::to_owned);
        field
    }
}
