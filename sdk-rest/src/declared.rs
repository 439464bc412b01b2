//! The schema of a resource that has only a model, as the macros would give it.

use crate::convert::{Converters, annotate};
use std::time::SystemTime;
use tfsdk::schema::{Attribute, ObjectSchema, Shape};
use tfsdk::value::{Value, json};
use tfsdk::{Attributes, FieldType, Number, Operation, ResourceOptions, StoredZeros};
use tfsdk_model::rest::{Rest, Use};
use tfsdk_model::{self as model, Field, Integer, Json, Object, Presence, Quantity, Rule, Type};

/// The attributes that a model declares. The author's functions and types are only names there, and do not count.
pub fn object_schema(name: &str, object: &Object) -> ObjectSchema {
    schema_of(name, object, &|_| Use::Body)
}

pub(crate) fn resource_schema(resource: &model::Resource, rest: &Rest) -> ObjectSchema {
    schema_of(&resource.name, &resource.object, &|name| rest.use_of(name))
}

fn schema_of(name: &str, object: &Object, use_of: &dyn Fn(&str) -> Use) -> ObjectSchema {
    let mut schema = ObjectSchema::new(name.to_owned());
    schema.doc(object.doc.clone());
    object
        .deprecated
        .iter()
        .for_each(|it| _ = schema.deprecated(it.clone()));
    for field in &object.fields {
        let attribute = schema.attribute(
            field.name.clone(),
            wrapped(shape(&field.ty, &field.name), field),
        );
        declare_flags(attribute, field, use_of(&field.name));
        declare_values(attribute, field);
        annotate(attribute, field.rest.clone(), Converters::default());
    }
    if object.is_choice {
        schema.choice();
    }
    for rule in object.rules.iter().filter(|_| !object.is_choice) {
        let names = Vec::from_iter(rule.names().map(String::as_str));
        match rule {
            Rule::OneOf(Quantity::Exactly, _) => _ = schema.exactly_one_of(&names),
            Rule::OneOf(Quantity::AtMost, _) => _ = schema.at_most_one_of(&names),
            Rule::OneOf(Quantity::AtLeast, _) => _ = schema.at_least_one_of(&names),
            // The fields' own options have these.
            Rule::Requires(..) => {}
        }
    }
    for field in &object.fields {
        field
            .tf
            .conflicts_with
            .iter()
            .for_each(|other| _ = schema.conflicts(&field.name, other));
        field
            .tf
            .requires
            .iter()
            .for_each(|other| _ = schema.requires(&field.name, other));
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
        Type::Nullable(inner) => shape(inner, name).nullable(),
    }
}

fn wrapped(shape: Shape, field: &Field) -> Shape {
    let wrappers = [
        (field.sensitive, Shape::sensitive as fn(Shape) -> Shape),
        (field.nullable, Shape::nullable),
        (field.write_only, Shape::write_only),
        (field.is_computed(), Shape::computed),
        (field.tf.in_list, Shape::in_list),
        (field.tf.in_set, Shape::in_set),
    ];
    wrappers
        .into_iter()
        .filter(|(applies, _)| *applies)
        .fold(shape, |shape, (_, wrap)| wrap(shape))
}

fn declare_flags(attribute: &mut Attribute, field: &Field, used: Use) {
    let tf = &field.tf;
    let flags = [
        (
            tf.replace || used == Use::ParentOfCreate,
            Attribute::replace as fn(&mut Attribute) -> &mut Attribute,
        ),
        (tf.stable == Some(true), Attribute::stable),
        (tf.stable == Some(false), Attribute::unstable),
        (tf.sensitive == Some(false), Attribute::never_secret),
        (used.is_parent(), Attribute::parent),
        (
            field.presence == Presence::OptionalComputed,
            Attribute::optional,
        ),
        (field.is_required() && field.nullable, Attribute::required),
        (tf.block, Attribute::block),
        (tf.plain, Attribute::plain),
        (tf.key, Attribute::key),
        (tf.identity || used.is_key(), Attribute::identity),
        (tf.unreadable, Attribute::unreadable),
        (tf.unordered, Attribute::unordered),
    ];
    flags
        .into_iter()
        .filter(|(is_set, _)| *is_set)
        .for_each(|(_, set)| _ = set(attribute));
}

fn declare_values(attribute: &mut Attribute, field: &Field) {
    let tf = field.tf.clone();
    let texts = [
        (
            vec![field.doc.clone()],
            Attribute::doc as fn(&mut Attribute, String) -> &mut Attribute,
        ),
        (Vec::from_iter(tf.deprecated), Attribute::deprecated),
        (tf.env.0, Attribute::env),
        (tf.renamed_from.0, Attribute::renamed_from),
        (tf.alias.0, Attribute::alias),
    ];
    for (values, set) in texts {
        values.into_iter().for_each(|it| _ = set(attribute, it));
    }
    if tf.ignore != Default::default() {
        attribute.ignore(tf.ignore);
    }
    if let Some(default) = tf.default {
        let stored = json::decode(default.to_string().as_bytes(), &attribute.shape().ty());
        attribute.default_as_stored(stored.unwrap_or(Value::Null));
    }
    let exact = |number: &serde_json::Number| number.to_string().parse::<Number>().ok();
    tf.range
        .min
        .iter()
        .filter_map(exact)
        .for_each(|it| _ = attribute.min(it));
    tf.range
        .max
        .iter()
        .filter_map(exact)
        .for_each(|it| _ = attribute.max(it));
    tf.length
        .min
        .iter()
        .for_each(|_| _ = attribute.min_length(tf.length.least() as usize));
    tf.length
        .max
        .iter()
        .for_each(|_| _ = attribute.max_length(tf.length.most() as usize));
    tf.pattern
        .into_iter()
        .for_each(|it| _ = attribute.pattern(it));
    match tf.one_of.first() {
        Some(Json::Number(_)) => {
            attribute.one_of(tf.one_of.iter().filter_map(|it| exact(it.as_number()?)))
        }
        Some(_) => attribute.one_of(tf.one_of.iter().filter_map(Json::as_str).map(str::to_owned)),
        None => attribute,
    };
}

pub(crate) fn declare_options(
    declared: &model::ResourceOptions,
    options: &mut ResourceOptions<Attributes>,
) {
    declared
        .subcategory
        .iter()
        .for_each(|it| _ = options.subcategory(it.clone()));
    if declared.never_updated {
        options.never_updated();
    }
    if let Some(sdkv2) = &declared.sdkv2 {
        options.sdkv2(if sdkv2.same_flags {
            StoredZeros::Erased
        } else {
            StoredZeros::Kept
        });
    }
    if declared.version > 0 {
        options.version(u32::try_from(declared.version).unwrap_or(u32::MAX));
    }
    if declared.identity.as_ref().is_some_and(|it| it.mutable) {
        options.mutable_identity();
    }
    declared
        .timeouts
        .iter()
        .for_each(|it| declare_timeouts(it, options.timeouts()));
}

fn declare_timeouts(declared: &model::Timeouts, timeouts: &mut tfsdk::Timeouts) {
    let limits = [
        (Operation::Create, &declared.create),
        (Operation::Read, &declared.read),
        (Operation::Update, &declared.update),
        (Operation::Delete, &declared.delete),
    ];
    if !declared.only.is_empty() {
        let operations = limits.iter().map(|it| it.0);
        timeouts.only(&Vec::from_iter(
            operations.filter(|it| declared.only.contains(&it.to_string())),
        ));
    }
    for (operation, limit) in limits {
        limit
            .iter()
            .for_each(|it| _ = timeouts.usual(operation, it));
    }
    declared
        .default
        .iter()
        .for_each(|it| _ = timeouts.others(it));
}
