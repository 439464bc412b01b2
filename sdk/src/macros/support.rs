//! What the macros expand to. Not for use by hand: it may change in any release.

use crate::schema::{Flattened, ObjectSchema, Shape, list_names};
use crate::value::{Path, Value, ValueError};
use crate::{
    Attributes, Error, Field, FieldType, Hooks, Import, ImportByIdentity, Registry,
    ResourceOptions, Validate,
};
use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

#[cfg(fuzzing)]
pub use crate::engine::reencode_private;
pub use crate::field::{Decoding, Recursive, Single, Traits};
pub use crate::registry::provider::SameProvider;

/// The macro has checked the options.
pub fn ignored(options: &str) -> crate::schema::Ignored {
    serde_json::from_str(options).unwrap_or_default()
}

/// Finds optional trait impls: an inherent function wins where its bound holds, else [`Absent`]'s.
#[derive(Debug)]
pub struct Probe<T>(PhantomData<T>);

pub trait Absent<T> {
    fn validate(_: &mut ObjectSchema) {}
    fn hooks(_: &mut Registry<T>) {}
    fn import(_: &mut ResourceOptions<T>) {}
    fn import_by_identity(_: &mut ResourceOptions<T>) {}
}

impl<T> Absent<T> for Probe<T> {}

impl<T: Validate> Probe<T> {
    pub fn validate(schema: &mut ObjectSchema) {
        schema.validated_by::<T>();
    }
}

impl<T: Hooks> Probe<T> {
    pub fn hooks(registry: &mut Registry<T>) {
        registry.hooks();
    }
}

impl<T: Import> Probe<T> {
    pub fn import(options: &mut ResourceOptions<T>) {
        options.import();
    }
}

impl<T: ImportByIdentity> Probe<T> {
    pub fn import_by_identity(options: &mut ResourceOptions<T>) {
        options.import_by_identity();
    }
}

type Decoder<T> = fn(Value) -> Result<T, ValueError>;

pub fn store(attributes: &mut Attributes, name: &str, value: Result<Value, ValueError>) {
    attributes.store(name, value);
}

pub fn variant(
    attributes: &mut Attributes,
    names: &[&str],
    blocks: &[&str],
) -> Result<usize, ValueError> {
    attributes.variant(names, blocks)
}

pub const fn handle<O, T>(name: &'static str, decode: Decoder<T>) -> Field<O, T> {
    Field::decoded_by(name, decode)
}

pub fn flatten<'s>(
    schema: &'s mut ObjectSchema,
    name: &'static str,
    inner: ObjectSchema,
) -> Flattened<'s> {
    schema.absorb(name, inner)
}

pub fn parsed_shape<T: FieldType>() -> Shape {
    crate::field::parsed_shape::<T>()
}

pub fn parse<T: FromStr<Err: Display>>(value: Value) -> Result<T, ValueError> {
    crate::field::parse(value)
}

pub fn equal_as<T: FieldType>(a: &Value, b: &Value, equal: fn(&T, &T) -> bool) -> bool {
    crate::field::equal_as(a, b, equal)
}

pub fn warn_as<T: FieldType>(
    value: &Value,
    path: &Path,
    warning: fn(&T, &Path) -> Option<Error>,
) -> Option<Error> {
    warning(&T::from_value(value.clone()).ok()?, path)
}

pub fn choice_shape(names: &[&str]) -> Shape {
    Shape::string().one_of(names.iter().map(|name| Value::from(*name)))
}

pub fn choose(value: &Value, names: &[&str]) -> Result<usize, ValueError> {
    let found = names.iter().position(|name| value.as_str() == Some(name));
    found.ok_or_else(|| ValueError::new(format!("expected {}", list_names(names, "or"))))
}

/// The shape of what the newtype `T` wraps, which may contain `T`.
pub fn wrapped_shape<T>(describe: fn() -> Shape) -> Shape {
    crate::field::describe_once(std::any::type_name::<T>(), describe)
}

/// The shape of a newtype, after `options` has added validators to it.
pub fn refined(shape: Shape, options: fn(&mut crate::schema::Attribute)) -> Shape {
    let mut schema = ObjectSchema::new("");
    let attribute = schema.attribute("", shape);
    options(attribute);
    attribute.shape.clone()
}

#[cfg(feature = "schemars")]
pub fn set_serde<T>(attributes: &mut Attributes, name: &str, value: &T)
where
    T: schemars::JsonSchema + serde_core::Serialize + serde_core::de::DeserializeOwned + 'static,
{
    attributes.store(name, crate::Serde::encode(value));
}
