//! A JSON Schema for `.tf.json` files. It judges this provider's blocks and lets all else pass.

use crate::Result;
use crate::registry::provider::ProviderType;
use crate::schema::check::META_ARGUMENTS;
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Role, Schema, Shape, Validator};
use crate::value::{Value, json as value_json};
use schemars::json_schema;
use serde_json::{Map, Value as Json, json};

const COMMENT: &str = "//";
const DATA_META: [&str; 5] = ["count", "depends_on", "for_each", "lifecycle", "provider"];
const PROVIDER_META: [&str; 3] = ["alias", "for_each", "version"];

/// Of the `forwarded` types it has only the names.
pub(super) fn describe(
    provider: &ProviderType,
    forwarded: &[(Role, String)],
) -> Result<schemars::Schema> {
    provider.check()?;
    let mut document = Document {
        provider: provider.name,
        forwarded,
        definitions: Map::new(),
    };
    document.define(
        "expression",
        json!({"type": "string", "pattern": r"[$%]\{"}),
    );
    let resources = provider
        .resources
        .iter()
        .map(|(name, it)| (name, it.schema()));
    let resource = document.section("resource", Role::Resource, resources, resource_body);
    let data = document.section(
        "data",
        Role::DataSource,
        provider.data_sources.schemas(),
        data_body,
    );
    let ephemeral = document.section(
        "ephemeral",
        Role::Ephemeral,
        provider.ephemerals.schemas(),
        data_body,
    );
    let action = document.section(
        "action",
        Role::Action,
        provider.actions.schemas(),
        action_body,
    );
    let settings = document.settings(provider.config.get()?.schema.declared());
    Ok(json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("A .tf.json file that uses the {} provider", provider.name),
        "type": "object",
        "properties": {
            "provider": settings,
            "resource": resource,
            "data": data,
            "ephemeral": ephemeral,
            "action": action,
        },
        "$defs": document.definitions,
    }))
}

struct Document<'a> {
    provider: &'a str,
    forwarded: &'a [(Role, String)],
    definitions: Map<String, Json>,
}

impl Document<'_> {
    fn define(&mut self, name: &str, definition: Json) {
        self.definitions.insert(name.into(), definition);
    }

    /// The blocks that start with `keyword`. A name with our prefix must be one of `types`.
    fn section<'a>(
        &mut self,
        keyword: &str,
        role: Role,
        types: impl Iterator<Item = (&'a str, &'a Schema)>,
        describe_body: fn(&ObjectSchema, &str) -> Json,
    ) -> Json {
        let mut known = Map::new();
        for (name, schema) in types {
            let key = format!("{keyword}.{name}");
            let place = format!("#/$defs/{key}");
            known.insert(name.into(), labelled(&place));
            self.define(&key, describe_body(schema.declared(), &place));
        }
        let forwarded = self.forwarded.iter().filter(|(kind, _)| *kind == role);
        known.extend(forwarded.map(|(_, name)| (name.clone(), Json::Bool(true))));
        let is_ours = json!({"pattern": format!("^{}(_|$)", self.provider)});
        let is_known = json!({"enum": known.keys().collect::<Vec<_>>()});
        let names = json!({"anyOf": [{"not": is_ours}, is_known]});
        repeatable(json!({"type": "object", "properties": known, "propertyNames": names}))
    }

    fn settings(&mut self, object: &ObjectSchema) -> Json {
        let place = "#/$defs/provider";
        self.define("provider", body(object, &PROVIDER_META, place));
        repeatable(json!({"type": "object", "properties": {self.provider: one_or_many(place)}}))
    }
}

fn resource_body(object: &ObjectSchema, at: &str) -> Json {
    body(object, &META_ARGUMENTS, at)
}

fn data_body(object: &ObjectSchema, at: &str) -> Json {
    body(object, &DATA_META, at)
}

fn action_body(object: &ObjectSchema, at: &str) -> Json {
    let place = format!("{at}/$defs/config");
    json!({
        "properties": {
            "config": one_or_many(&place),
            "count": true,
            "for_each": true,
            "provider": true,
            COMMENT: true,
        },
        "additionalProperties": false,
        "$defs": {"config": body(object, &[], &place)},
    })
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
            None => argument(attribute),
        }
    });
    for block in object.attributes.iter().filter(|it| it.block) {
        let Some((_, inner)) = block.nested() else {
            continue;
        };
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

/// An object with these arguments and no others.
fn closed(object: &ObjectSchema, describe: impl Fn(&Attribute) -> Json) -> Json {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for attribute in object.attributes.iter().filter(|it| !it.is_read_only()) {
        let property = annotated(describe(attribute), attribute);
        properties.insert(attribute.name.to_string(), property);
        // A required block may come from `dynamic`.
        if attribute.is_required() && !attribute.block && !attribute.has_alias() {
            required.push(&attribute.name);
        }
    }
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

fn annotated(mut property: Json, attribute: &Attribute) -> Json {
    if !attribute.described().is_empty() {
        property["description"] = attribute.described().into();
    }
    if let Some(default) = public_default(attribute) {
        property["default"] = default;
    }
    if attribute.deprecation.is_some() {
        property["deprecated"] = true.into();
    }
    property
}

fn public_default(attribute: &Attribute) -> Option<Json> {
    if attribute.shape.any(&Shape::is_secret) {
        return None;
    }
    literal(attribute.default.as_ref()?)
}

fn literal(value: &Value) -> Option<Json> {
    serde_json::from_str(&value_json::plain(value).ok()?).ok()
}

#[derive(PartialEq)]
enum Null {
    Allowed,
    Refused,
}

fn argument(attribute: &Attribute) -> Json {
    let null = if attribute.is_required() && !attribute.has_alias() {
        Null::Refused
    } else {
        Null::Allowed
    };
    value(&attribute.shape, null)
}

fn element(shape: &Shape) -> Json {
    let null = if shape.nullable {
        Null::Allowed
    } else {
        Null::Refused
    };
    value(shape, null)
}

/// A literal, something that Terraform converts to one, or an expression.
fn value(shape: &Shape, null: Null) -> Json {
    let Some(mut plain) = literal_form(&shape.kind) else {
        return json!({});
    };
    for validator in &shape.validators {
        if let Some((keyword, limit)) = constraint(validator, &shape.kind) {
            plain[keyword] = limit;
        }
    }
    let mut forms = vec![plain];
    forms.extend(converted_form(&shape.kind));
    forms.push(json!({"$ref": "#/$defs/expression"}));
    if null == Null::Allowed {
        forms.push(json!({"type": "null"}));
    }
    json!({"anyOf": forms})
}

/// `None` if anything will do.
fn literal_form(kind: &Kind) -> Option<Json> {
    Some(match kind {
        Kind::Dynamic => return None,
        Kind::Bool => json!({"type": "boolean"}),
        Kind::Number => json!({"type": "number"}),
        Kind::String => json!({"type": "string"}),
        Kind::List(inner) | Kind::Set(inner) => json!({"type": "array", "items": element(inner)}),
        Kind::Map(inner) => json!({"type": "object", "additionalProperties": element(inner)}),
        Kind::Tuple(all) => json!({
            "type": "array",
            "prefixItems": all.iter().map(element).collect::<Json>(),
            "minItems": all.len(),
            "items": false,
        }),
        Kind::Object(object) => closed(object, argument),
    })
}

fn converted_form(kind: &Kind) -> Option<Json> {
    const NUMERAL: &str = r"^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$";
    match kind {
        Kind::Bool => Some(json!({"enum": ["true", "false"]})),
        Kind::Number => Some(json!({"type": "string", "pattern": NUMERAL})),
        Kind::String => Some(json!({"type": ["number", "boolean"]})),
        _ => None,
    }
}

/// The keyword that says what `validator` does, and its value.
fn constraint(validator: &Validator, kind: &Kind) -> Option<(String, Json)> {
    let counted = match kind {
        Kind::String => "Length",
        Kind::Map(_) => "Properties",
        _ => "Items",
    };
    Some(match validator {
        Validator::Min(min) => ("minimum".into(), literal(&Value::Number(min.clone()))?),
        Validator::Max(max) => ("maximum".into(), literal(&Value::Number(max.clone()))?),
        Validator::MinLength(min) => (format!("min{counted}"), json!(min)),
        // Equal elements of a set merge before they are counted.
        Validator::MaxLength(_) if matches!(kind, Kind::Set(_)) => return None,
        Validator::MaxLength(max) => (format!("max{counted}"), json!(max)),
        Validator::OneOf(choices) => {
            let choices: Option<Json> = choices.iter().map(literal).collect();
            ("enum".into(), choices?)
        }
        // Patterns are left out: JSON Schema's dialect is not Rust's.
        _ => return None,
    })
}
