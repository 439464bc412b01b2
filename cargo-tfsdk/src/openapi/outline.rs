//! The model as the SDK's own schemas, as the macros will give them. So the SDK's self-check can judge a
//! resource, and its `docs` write the pages, before anything is built.

use super::path;
use super::resource::Resource;
use crate::model::{Field, Integer, Object, Presence, Secrecy, Setting, Type};
use crate::{names, rust};
use anyhow::{Result, anyhow};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;
use tfsdk::__private_outline::{Outline, OutlinedResource};
use tfsdk::schema::{Attribute, ObjectSchema, Shape};
use tfsdk::{FieldType, Number};

pub(super) fn check(resource: &Resource) -> Result<()> {
    let provider = resource.type_name.split('_').next().unwrap_or_default();
    let outline = Outline {
        name: provider.to_owned(),
        config: ObjectSchema::new(""),
        resources: vec![outlined(resource)],
    };
    match &outline.flaws()[..] {
        [] => Ok(()),
        flaws => Err(anyhow!("{}", flaws.join("; "))),
    }
}

/// By their paths in `docs`.
pub(super) fn pages(
    source: &names::Source,
    config: &Object,
    resources: &[Resource],
    examples: &Path,
) -> Result<BTreeMap<String, String>> {
    let outline = Outline {
        name: source.name.clone(),
        config: object_schema("provider", config),
        resources: resources.iter().map(outlined).collect(),
    };
    outline
        .pages(&source.address, examples)
        .map_err(|error| anyhow!("{error}"))
}

fn outlined(resource: &Resource) -> OutlinedResource {
    let keys = resource.keys();
    let mut object = resource.object.clone();
    for field in &mut object.fields {
        if keys.contains(&&*field.name) {
            field.options.mark("identity");
        } else if field.wire.has("create_only")
            || path::parameters(resource.create_path()).contains(&&*field.name)
        {
            field.options.mark("replace");
        }
    }
    let schema = object_schema(&resource.name, &object);
    let list = resource.has_list().then(|| {
        let mut list = schema.only(&path::parameters(resource.list_path()));
        list.doc(format!(
            "Finds the objects of type `{}`.",
            resource.type_name
        ));
        list
    });
    OutlinedResource {
        name: resource.type_name.clone(),
        example_id: if keys.is_empty() {
            "any".into()
        } else {
            keys.join("/").to_uppercase()
        },
        identity: (!keys.is_empty()).then(|| schema.only(&keys)),
        data_source: resource
            .rest
            .has("data_source")
            .then(|| schema.looked_up_by(&keys)),
        list,
        subcategory: resource.options.text("subcategory").map(str::to_owned),
        is_never_updated: resource.options.has("never_updated"),
        has_mutable_identity: resource.options.has("identity"),
        has_timeouts: resource.options.has("timeouts"),
        schema,
    }
}

fn object_schema(name: &str, object: &Object) -> ObjectSchema {
    let mut schema = ObjectSchema::new(name.to_owned());
    schema.doc(rust::doc_text(&object.doc));
    for field in &object.fields {
        let attribute = schema.attribute(
            field.name.clone(),
            wrapped(shape(&field.ty, &field.name), field),
        );
        attribute.doc(rust::doc_text(&field.doc));
        field.options.iter().for_each(|it| apply(attribute, it));
    }
    for field in &object.fields {
        let others = |option| {
            field
                .options
                .members(option)
                .iter()
                .map(|it| it.name.trim_start_matches("r#"))
        };
        for other in others("conflicts_with") {
            schema.conflicts(&field.name, other);
        }
        for other in others("requires") {
            schema.requires(&field.name, other);
        }
    }
    schema
}

fn shape(ty: &Type, name: &str) -> Shape {
    match ty {
        Type::Bool => bool::shape(),
        Type::Number => Number::shape(),
        Type::Integer(Integer::I32) => i32::shape(),
        Type::Integer(Integer::I64) => i64::shape(),
        Type::Integer(Integer::U32) => u32::shape(),
        Type::Integer(Integer::U64) => u64::shape(),
        Type::Float => f64::shape(),
        Type::String => String::shape(),
        Type::Time => SystemTime::shape(),
        Type::Json => <tfsdk::Json>::shape(),
        Type::Dynamic => Shape::dynamic(),
        Type::List(element) => Shape::list(shape(element, name)),
        Type::Set(element) => Shape::set(shape(element, name)),
        Type::Map(element) => Shape::map(shape(element, name)),
        Type::Tuple(elements) => Shape::tuple(elements.iter().map(|it| shape(it, name)).collect()),
        Type::Object(object) => Shape::object(object_schema(name, object)),
        Type::Own { like, .. } => shape(like, name),
    }
}

fn wrapped(mut shape: Shape, field: &Field) -> Shape {
    if matches!(
        field.secrecy,
        Secrecy::Sensitive | Secrecy::SensitiveWriteOnly
    ) {
        shape = shape.sensitive();
    }
    if matches!(
        field.presence,
        Presence::Optional | Presence::ComputedOrNull
    ) {
        shape = shape.nullable();
    }
    if matches!(
        field.secrecy,
        Secrecy::WriteOnly | Secrecy::SensitiveWriteOnly
    ) {
        shape = shape.write_only();
    }
    if field.is_computed() {
        shape.computed()
    } else {
        shape
    }
}

fn apply(attribute: &mut Attribute, setting: &Setting) {
    let literal = setting.as_literal().unwrap_or(&Json::Null);
    let text = || literal.as_str().unwrap_or_default().to_owned();
    let members = setting.members();
    match &*setting.name {
        "replace" => attribute.replace(),
        "stable" => attribute.stable(),
        "optional" => attribute.optional(),
        "block" => attribute.block(),
        "key" => attribute.key(),
        "identity" => attribute.identity(),
        "unreadable" => attribute.unreadable(),
        "unordered" => attribute.unordered(),
        "pattern" => attribute.pattern(text()),
        "deprecated" => attribute.deprecated(text()),
        "renamed_from" => attribute.renamed_from(text()),
        "alias" => attribute.alias(text()),
        "env" => attribute.env(text()),
        "default" => match literal {
            Json::Bool(default) => attribute.default_value(*default),
            Json::String(default) => attribute.default_text(default),
            number => attribute.default_text(&number.to_string()),
        },
        "one_of" => {
            let choices = members.iter().filter_map(Setting::as_literal);
            match choices.clone().map(number).collect::<Option<Vec<_>>>() {
                Some(numbers) => attribute.one_of(numbers),
                None => {
                    attribute.one_of(choices.map(|it| it.as_str().unwrap_or_default().to_owned()))
                }
            }
        }
        "range" | "length" => members.iter().fold(attribute, |attribute, it| {
            bound(attribute, &setting.name, it)
        }),
        // The author's own functions, and rules of the whole object.
        _ => attribute,
    };
}

fn bound<'a>(attribute: &'a mut Attribute, option: &str, bound: &Setting) -> &'a mut Attribute {
    let literal = bound.as_literal().unwrap_or(&Json::Null);
    match (option, &*bound.name, number(literal), literal.as_u64()) {
        ("range", "min", Some(min), _) => attribute.min(min),
        ("range", "max", Some(max), _) => attribute.max(max),
        ("length", "min", _, Some(min)) => attribute.min_length(min as usize),
        ("length", "max", _, Some(max)) => attribute.max_length(max as usize),
        _ => attribute,
    }
}

fn number(json: &Json) -> Option<Number> {
    json.as_number()?.to_string().parse().ok()
}
