//! The methods of the schema builder that take Rust types.

use super::{FieldType, Flatten};
use crate::Result;
use crate::schema::{Attribute, Flattened, ObjectSchema, Text, Validator};
use crate::value::{Number, Value};
use std::sync::Arc;

impl ObjectSchema {
    /// Adds an attribute of Rust type `T`.
    pub fn field<T: FieldType>(&mut self, name: impl Into<Text>) -> &mut Attribute {
        self.attribute(name, T::shape())
    }

    /// Adds the attributes of `T` inline. Rules may refer to all of them as `name`.
    pub fn flatten<T: Flatten>(&mut self, name: &'static str) -> Flattened<'_> {
        self.absorb(name, T::inline_schema())
    }
}

impl Attribute {
    /// Makes it optional, with this value when it is left out.
    pub fn default_value<T: FieldType>(&mut self, value: T) -> &mut Self {
        self.default = Some(self.literal(&value));
        self
    }

    /// The smallest number allowed, here or in each element.
    pub fn min(&mut self, min: impl FieldType) -> &mut Self {
        self.bound(&min, Validator::Min)
    }

    /// The largest number allowed, here or in each element.
    pub fn max(&mut self, max: impl FieldType) -> &mut Self {
        self.bound(&max, Validator::Max)
    }

    /// The only values allowed, here or in each element.
    pub fn one_of<T: FieldType>(&mut self, choices: impl IntoIterator<Item = T>) -> &mut Self {
        let choices = choices
            .into_iter()
            .map(|choice| self.literal(&choice))
            .collect();
        self.shape
            .innermost_mut()
            .validators
            .push(Validator::OneOf(choices));
        self
    }

    /// Runs `validate` on the configured value once it is wholly known.
    pub fn validate<T: FieldType + 'static>(
        &mut self,
        validate: fn(&T) -> Result<()>,
    ) -> &mut Self {
        let run = move |value: &Value| validate(&T::from_value(value.clone())?);
        self.shape.validators.push(Validator::Custom(Arc::new(run)));
        self
    }

    fn literal(&mut self, value: &impl FieldType) -> Value {
        value.to_value().unwrap_or_else(|error| {
            self.shape.flaw = Some(error.to_string().into());
            Value::Null
        })
    }

    fn bound(&mut self, bound: &impl FieldType, validator: fn(Number) -> Validator) -> &mut Self {
        match self.literal(bound) {
            Value::Number(bound) => self.shape.innermost_mut().validators.push(validator(bound)),
            _ => self.shape.flaw = Some("the bounds of `range` must be numbers".into()),
        }
        self
    }
}
