//! A JSON Schema for `.tf.json` files. It judges this provider's blocks and lets all else pass.

use serde_json::{Map, Value as Json, json};
use tfsdk_model::names::RESERVED_IN_RESOURCES;
use tfsdk_model::{Field, FieldOptions, Kind, Object, Provider, Type};

const COMMENT: &str = "//";
const DATA_META: [&str; 5] = ["count", "depends_on", "for_each", "lifecycle", "provider"];
const PROVIDER_META: [&str; 3] = ["alias", "for_each", "version"];

/// Of the `forwarded` types it has only the names.
pub(super) fn describe(provider: &Provider, forwarded: &[(Kind, String)]) -> Json {
    let mut document = Document {
        provider,
        forwarded,
        definitions: Map::new(),
    };
    document.define(
        "expression",
        json!({"type": "string", "pattern": r"[$%]\{"}),
    );
    let resource = document.section(Kind::Resource, resource_body);
    let data = document.section(Kind::DataSource, data_body);
    let ephemeral = document.section(Kind::Ephemeral, data_body);
    let action = document.section(Kind::Action, action_body);
    let settings = document.settings();
    json!({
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
    })
}

struct Document<'a> {
    provider: &'a Provider,
    forwarded: &'a [(Kind, String)],
    definitions: Map<String, Json>,
}

impl Document<'_> {
    fn define(&mut self, name: &str, definition: Json) {
        self.definitions.insert(name.into(), definition);
    }

    /// The blocks of one kind. A name with our prefix must be one of our types.
    fn section(&mut self, kind: Kind, describe_body: fn(&Object, &str) -> Json) -> Json {
        let mut known = Map::new();
        for resource in self.provider.all(kind) {
            let name = &resource.name;
            let key = format!("{}.{name}", kind.keyword());
            let place = format!("#/$defs/{key}");
            known.insert(name.into(), labelled(&place));
            self.define(&key, describe_body(&resource.object, &place));
        }
        let forwarded = self.forwarded.iter().filter(|(it, _)| *it == kind);
        known.extend(forwarded.map(|(_, name)| (name.clone(), Json::Bool(true))));
        let is_ours = json!({"pattern": format!("^{}(_|$)", self.provider.name)});
        let is_known = json!({"enum": known.keys().collect::<Vec<_>>()});
        let names = json!({"anyOf": [{"not": is_ours}, is_known]});
        repeatable(json!({"type": "object", "properties": known, "propertyNames": names}))
    }

    fn settings(&mut self) -> Json {
        let object = &self.provider.config;
        let place = "#/$defs/provider";
        self.define("provider", body(object, &PROVIDER_META, place));
        repeatable(
            json!({"type": "object", "properties": {&self.provider.name: one_or_many(place)}}),
        )
    }
}

fn resource_body(object: &Object, at: &str) -> Json {
    body(object, &RESERVED_IN_RESOURCES, at)
}

fn data_body(object: &Object, at: &str) -> Json {
    body(object, &DATA_META, at)
}

fn action_body(object: &Object, at: &str) -> Json {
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
fn body(object: &Object, meta_arguments: &[&str], at: &str) -> Json {
    let place = |block: &Field| format!("{at}/$defs/{}", block.name);
    let mut described = closed(object, |field| match field.ty {
        _ if !field.tf.block => argument(field),
        Type::Map(_) => labelled(&place(field)),
        _ => one_or_many(&place(field)),
    });
    for (block, inner) in object
        .fields
        .iter()
        .filter(|it| it.tf.block)
        .filter_map(|it| Some((it, it.ty.nested()?)))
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

/// An object with these arguments and no others.
fn closed(object: &Object, describe: impl Fn(&Field) -> Json) -> Json {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for field in object.fields.iter().filter(|it| it.is_argument()) {
        let mut property = annotated(describe(field), field);
        properties.insert(field.name.clone(), property.clone());
        property["deprecated"] = true.into();
        properties.extend(
            field
                .tf
                .alias
                .iter()
                .map(|it| (it.clone(), property.clone())),
        );
        // A required block may come from `dynamic`.
        if must_be_written(field) && !field.tf.block {
            required.push(&field.name);
        }
    }
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

fn must_be_written(field: &Field) -> bool {
    field.is_required() && field.tf.alias.is_empty()
}

fn annotated(mut property: Json, field: &Field) -> Json {
    if !field.doc.is_empty() {
        property["description"] = field.doc.clone().into();
    }
    if let Some(default) = field.tf.default.as_ref().filter(|_| !field.has_secret()) {
        property["default"] = default.clone();
    }
    if field.tf.deprecated.is_some() {
        property["deprecated"] = true.into();
    }
    property
}

#[derive(PartialEq)]
enum Null {
    Allowed,
    Refused,
}

fn argument(field: &Field) -> Json {
    value(
        &field.ty,
        &field.tf,
        if must_be_written(field) {
            Null::Refused
        } else {
            Null::Allowed
        },
    )
}

/// All the options but `length` are about elements.
fn element(ty: &Type, options: &FieldOptions) -> Json {
    let options = FieldOptions {
        length: Default::default(),
        ..options.clone()
    };
    value(
        ty.non_null(),
        &options,
        if ty.non_null() == ty {
            Null::Refused
        } else {
            Null::Allowed
        },
    )
}

/// A literal, something that Terraform converts to one, or an expression.
fn value(ty: &Type, options: &FieldOptions, null: Null) -> Json {
    let Some(mut plain) = literal_form(ty, options) else {
        return json!({});
    };
    for (keyword, limit) in constraints(ty, options)
        .into_iter()
        .filter(|(_, limit)| !limit.is_null())
    {
        plain[keyword] = limit;
    }
    let mut forms = vec![plain];
    forms.extend(converted_form(ty));
    forms.push(json!({"$ref": "#/$defs/expression"}));
    if null == Null::Allowed {
        forms.push(json!({"type": "null"}));
    }
    json!({"anyOf": forms})
}

/// `None` if anything will do.
fn literal_form(ty: &Type, options: &FieldOptions) -> Option<Json> {
    Some(match ty {
        Type::Bool => json!({"type": "boolean"}),
        _ if ty.is_number() => json!({"type": "number"}),
        _ if ty.is_text() => json!({"type": "string"}),
        Type::List(inner) | Type::Set(inner) => {
            json!({"type": "array", "items": element(inner, options)})
        }
        Type::Map(inner) => {
            json!({"type": "object", "additionalProperties": element(inner, options)})
        }
        Type::Tuple(all) => json!({
            "type": "array",
            "prefixItems": all.iter().map(|it| element(it, &FieldOptions::default())).collect::<Json>(),
            "minItems": all.len(),
            "items": false,
        }),
        Type::Object(object) => closed(object, argument),
        _ => return None,
    })
}

fn converted_form(ty: &Type) -> Option<Json> {
    const NUMERAL: &str = r"^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$";
    match ty {
        Type::Bool => Some(json!({"enum": ["true", "false"]})),
        _ if ty.is_number() => Some(json!({"type": "string", "pattern": NUMERAL})),
        _ if ty.is_text() => Some(json!({"type": ["number", "boolean"]})),
        _ => None,
    }
}

/// The keywords that say what the options do. Patterns are left out: JSON Schema's dialect is not Rust's.
fn constraints(ty: &Type, options: &FieldOptions) -> Vec<(&'static str, Json)> {
    let FieldOptions {
        length,
        range,
        one_of,
        ..
    } = options;
    let choices = ("enum", json!(Some(one_of).filter(|it| !it.is_empty())));
    match ty {
        Type::List(_) => vec![
            ("minItems", json!(length.min)),
            ("maxItems", json!(length.max)),
        ],
        // Equal elements of a set merge before they are counted.
        Type::Set(_) => vec![("minItems", json!(length.min))],
        Type::Map(_) => vec![
            ("minProperties", json!(length.min)),
            ("maxProperties", json!(length.max)),
        ],
        _ if ty.is_text() => vec![
            ("minLength", json!(length.min)),
            ("maxLength", json!(length.max)),
            choices,
        ],
        _ => vec![
            ("minimum", json!(range.min)),
            ("maximum", json!(range.max)),
            choices,
        ],
    }
}
