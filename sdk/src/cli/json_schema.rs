//! A JSON Schema for `.tf.json` files. It judges this provider's blocks and lets all else pass.

use crate::Result;
use crate::registry::provider::ProviderType;
use crate::schema::check::META_ARGUMENTS;
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Schema, Shape, Validator};
use crate::value::{Value, json as value_json};
use schemars::json_schema;
use serde_json::{Map, Value as Json, json};

const COMMENT: &str = "//";
const DATA_META: [&str; 5] = ["count", "depends_on", "for_each", "lifecycle", "provider"];

pub(super) fn describe(provider: &ProviderType) -> Result<schemars::Schema> {
    provider.check()?;
    let mut definitions = Map::new();
    definitions.insert(
        "expression".into(),
        json!({"type": "string", "pattern": r"[$%]\{"}),
    );
    let mut section =
        |section: &str, types: Vec<(&str, &Schema)>, describe: fn(&ObjectSchema, &str) -> Json| {
            let mut known = Map::new();
            for (name, schema) in types {
                let place = format!("#/$defs/{section}.{name}");
                known.insert(name.into(), labelled(&place));
                definitions.insert(
                    format!("{section}.{name}"),
                    describe(schema.object(), &place),
                );
            }
            let is_ours = json!({"pattern": format!("^{}(_|$)", provider.name)});
            let names =
                json!({"anyOf": [{"not": is_ours}, {"enum": known.keys().collect::<Vec<_>>()}]});
            repeatable(json!({"type": "object", "properties": known, "propertyNames": names}))
        };
    let resources = provider
        .resources
        .iter()
        .map(|(name, it)| (name, it.schema()))
        .collect();
    let resource = section("resource", resources, |object, at| {
        body(object, &META_ARGUMENTS, at)
    });
    let data = section(
        "data",
        provider.data_sources.schemas().collect(),
        |object, at| body(object, &DATA_META, at),
    );
    let ephemeral = section(
        "ephemeral",
        provider.ephemerals.schemas().collect(),
        |object, at| body(object, &DATA_META, at),
    );
    let action = section(
        "action",
        provider.actions.schemas().collect(),
        |object, at| {
            let place = format!("{at}/$defs/config");
            let properties = json!({"config": one_or_many(&place), "count": true, "for_each": true, "provider": true, COMMENT: true});
            json!({"properties": properties, "additionalProperties": false, "$defs": {"config": body(object, &[], &place)}})
        },
    );
    let settings = body(
        provider.config.get()?.schema.object(),
        &["alias", "for_each", "version"],
        "#/$defs/provider",
    );
    definitions.insert("provider".into(), settings);
    Ok(json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("A .tf.json file that uses the {} provider", provider.name),
        "type": "object",
        "properties": {
            "provider": repeatable(json!({"type": "object", "properties": {provider.name: one_or_many("#/$defs/provider")}})),
            "resource": resource,
            "data": data,
            "ephemeral": ephemeral,
            "action": action,
        },
        "$defs": definitions,
    }))
}

/// Wherever a block or a level of labels may stand, an array of them may too. Keywords for objects
/// ignore arrays, so this needs no `anyOf`, which would blur a validator's messages.
fn repeatable(mut object: Json) -> Json {
    object["items"] = object.clone();
    object["type"] = json!(["object", "array"]);
    object
}

fn one_or_many(place: &str) -> Json {
    json!({"if": {"type": "array"}, "then": {"items": {"$ref": place}}, "else": {"$ref": place}})
}

fn labelled(place: &str) -> Json {
    repeatable(
        json!({"type": "object", "properties": {COMMENT: true}, "additionalProperties": one_or_many(place)}),
    )
}

/// `at` is where the result will stand. Each block is described once and referred to from there,
/// since copies would multiply with each level of nesting.
fn body(object: &ObjectSchema, meta_arguments: &[&str], at: &str) -> Json {
    let place = |block: &Attribute| format!("{at}/$defs/{}", block.name);
    let mut described = closed(object, |attribute| {
        match attribute.nested().filter(|_| attribute.block) {
            Some((Nesting::Map, _)) => labelled(&place(attribute)),
            Some(_) => one_or_many(&place(attribute)),
            None => value(&attribute.shape, !attribute.is_required()),
        }
    });
    for (block, (_, inner)) in object
        .attributes
        .iter()
        .filter(|it| it.block)
        .filter_map(|it| Some((it, it.nested()?)))
    {
        described["$defs"][&*block.name] = body(inner, &[], &place(block));
        let dynamic = &mut described["properties"]["dynamic"];
        dynamic["properties"][&*block.name] =
            json!({"properties": {"content": one_or_many(&place(block))}});
        dynamic["additionalProperties"] = false.into();
    }
    for name in meta_arguments.iter().chain(&[COMMENT]) {
        described["properties"][name] = true.into();
    }
    described
}

fn closed(object: &ObjectSchema, describe: impl Fn(&Attribute) -> Json) -> Json {
    let arguments = object
        .attributes
        .iter()
        .filter(|attribute| !attribute.is_read_only());
    let property = |attribute: &Attribute| {
        let mut property = describe(attribute);
        let notes = [
            (
                "description",
                Some(attribute.described())
                    .filter(|text| !text.is_empty())
                    .map(Json::from),
            ),
            (
                "default",
                attribute
                    .default
                    .as_ref()
                    .filter(|_| !attribute.shape.any(&Shape::is_secret))
                    .and_then(literal),
            ),
            (
                "deprecated",
                attribute.deprecation.as_ref().map(|_| true.into()),
            ),
        ];
        notes
            .into_iter()
            .filter_map(|(key, note)| Some((key, note?)))
            .for_each(|(key, note)| property[key] = note);
        (attribute.name.to_string(), property)
    };
    // A required block may come from `dynamic`.
    let required: Vec<_> = arguments
        .clone()
        .filter(|it| it.is_required() && !it.block)
        .map(|it| &it.name)
        .collect();
    json!({"type": "object", "properties": arguments.map(property).collect::<Map<_, _>>(), "required": required, "additionalProperties": false})
}

fn literal(value: &Value) -> Option<Json> {
    serde_json::from_str(&value_json::plain(value).ok()?).ok()
}

/// A literal, something that Terraform converts to one, or an expression.
fn value(shape: &Shape, may_be_null: bool) -> Json {
    let element = |element: &Shape| value(element, element.nullable);
    let (mut plain, converted) = match &shape.kind {
        Kind::Dynamic => return json!({}),
        Kind::Bool => (
            json!({"type": "boolean"}),
            Some(json!({"enum": ["true", "false"]})),
        ),
        Kind::Number => (
            json!({"type": "number"}),
            Some(json!({"type": "string", "pattern": r"^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$"})),
        ),
        Kind::String => (
            json!({"type": "string"}),
            Some(json!({"type": ["number", "boolean"]})),
        ),
        Kind::List(inner) | Kind::Set(inner) => {
            (json!({"type": "array", "items": element(inner)}), None)
        }
        Kind::Map(inner) => (
            json!({"type": "object", "additionalProperties": element(inner)}),
            None,
        ),
        Kind::Tuple(all) => (
            json!({"type": "array", "prefixItems": all.iter().map(element).collect::<Json>(), "minItems": all.len(), "items": false}),
            None,
        ),
        Kind::Object(object) => (
            closed(object, |attribute| {
                value(&attribute.shape, !attribute.is_required())
            }),
            None,
        ),
    };
    let counted = match shape.kind {
        Kind::String => "Length",
        Kind::Map(_) => "Properties",
        _ => "Items",
    };
    for validator in &shape.validators {
        let (keyword, limit) = match validator {
            Validator::Min(min) => ("minimum".into(), literal(&Value::Number(min.clone()))),
            Validator::Max(max) => ("maximum".into(), literal(&Value::Number(max.clone()))),
            Validator::MinLength(min) => (format!("min{counted}"), Some(json!(min))),
            // Equal elements of a set merge before they are counted.
            Validator::MaxLength(max) if !matches!(shape.kind, Kind::Set(_)) => {
                (format!("max{counted}"), Some(json!(max)))
            }
            Validator::OneOf(choices) => ("enum".into(), choices.iter().map(literal).collect()),
            // Patterns are left out: JSON Schema's dialect is not Rust's.
            _ => continue,
        };
        limit.into_iter().for_each(|limit| plain[&keyword] = limit);
    }
    let forms = [
        Some(plain),
        converted,
        Some(json!({"$ref": "#/$defs/expression"})),
        may_be_null.then(|| json!({"type": "null"})),
    ];
    json!({"anyOf": forms.into_iter().flatten().collect::<Json>()})
}
