//! Attributes for other crates' serde types, derived from their JSON Schema.

mod shapes;
mod values;

use super::strings::transparent;
use super::{FieldType, decode_alike, decodes, rewritten};
use crate::schema::Shape;
use crate::sync::lock;
use crate::value::{Value, ValueError, json};
use schemars::JsonSchema;
use serde_core::{Serialize, de::DeserializeOwned};
use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};
use values::{from_json, has_other_last_digits, with_serde_names};

/// A type with `JsonSchema`, `Serialize` and `Deserialize`, as a nested attribute.
///
/// `#[tf(serde)]` does the same for a whole field; use this inside a wrapper or collection, as in
/// `Computed<Serde<Status>>`. Renames, defaults, descriptions, enums and constraints carry over, and
/// names become `snake_case`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

transparent!(Serde);

fn cached_shape(id: TypeId, generate: fn() -> schemars::Schema) -> Arc<Shape> {
    static SHAPES: Mutex<BTreeMap<TypeId, Arc<Shape>>> = Mutex::new(BTreeMap::new());
    let translate = || Arc::new(shapes::translate(generate().as_value()));
    lock(&SHAPES).entry(id).or_insert_with(translate).clone()
}

impl<T: JsonSchema + 'static> Serde<T> {
    fn translated() -> Arc<Shape> {
        cached_shape(TypeId::of::<T>(), || {
            schemars::SchemaGenerator::default().into_root_schema_for::<T>()
        })
    }
}

impl<T: JsonSchema + Serialize + DeserializeOwned + 'static> Serde<T> {
    pub(crate) fn encode(inner: &T) -> Result<Value, ValueError> {
        let json = serde_json::to_value(inner).map_err(|error| ValueError::from_serde(&error))?;
        from_json(&Self::translated(), &json)
    }
}

impl<T: JsonSchema + Serialize + DeserializeOwned + 'static> FieldType for Serde<T> {
    type Inner = Self;

    fn shape() -> Shape {
        Shape::clone(&Self::translated())
            .checked_by(decodes::<Self>)
            .compared_by(|a, b| decode_alike::<Self>(a, b) && !has_other_last_digits(a, b))
            .keyed_by(rewritten::<Self>)
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        let json = json::plain(&with_serde_names(&Self::translated(), value))?;
        serde_json::from_str(&json)
            .map(Self)
            .map_err(|error| ValueError::from_serde(&error))
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Self::encode(&self.0)
    }
}
