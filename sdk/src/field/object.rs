use super::recursion::describe_object_once;
use super::{FieldType, Traits};
use crate::schema::{ObjectSchema, Quantity, Rule, Shape, list_names};
use crate::value::{Map, Value, ValueError};
use serde_core::{Serialize, de::DeserializeOwned};
use std::any::type_name;

/// Marks private fields, held as JSON text, among the attributes. No attribute can start with it.
pub(crate) const PRIVATE_PREFIX: char = '.';

/// A struct, or an enum with data, that maps to named attributes. See [`derive@crate::Object`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Terraform object",
    note = "add `#[derive(Object)]` to its definition"
)]
pub trait Object: Sized + 'static {
    /// A struct with one [`Field`](crate::Field) handle for each field.
    type Fields;

    /// Typed handles to the fields, for hooks and errors: `Record::fields().ttl`. Each is as visible
    /// as its field.
    fn fields() -> Self::Fields;

    /// The attributes and their rules.
    fn object_schema() -> ObjectSchema;

    /// Builds the value, taking its attributes out of `attributes`.
    fn from_attributes(attributes: &mut Attributes) -> Result<Self, ValueError>;

    /// Puts the value's attributes into `attributes`.
    fn to_attributes(&self, attributes: &mut Attributes);
}

#[diagnostic::do_not_recommend]
impl<T: Object> FieldType for T {
    type Inner = Self;
    const TRAITS: Traits = Traits::NOT_TEXT;

    fn shape() -> Shape {
        describe_object_once(type_name::<T>(), T::object_schema)
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        match Attributes::from_value_of_object(value) {
            Ok(mut attributes) => T::from_attributes(&mut attributes),
            Err(error) => Err(error),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Attributes::of(self).into_value()
    }
}

/// What `#[tf(flatten)]` accepts: an [`Object`], or an `Option` of one that is an enum.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be flattened",
    note = "`flatten` takes a struct or enum that derives `Object`, or an `Option` of such an enum"
)]
pub trait Flatten: Sized + sealed::Sealed {
    #[doc(hidden)]
    fn inline_schema() -> ObjectSchema;
    #[doc(hidden)]
    fn from_inline(attributes: &mut Attributes) -> Result<Self, ValueError>;
    #[doc(hidden)]
    fn to_inline(&self, attributes: &mut Attributes);
}

mod sealed {
    pub trait Sealed {}
    impl<T: super::Object> Sealed for T {}
    impl<T: super::Object> Sealed for Option<T> {}
}

#[diagnostic::do_not_recommend]
impl<T: Object> Flatten for T {
    fn inline_schema() -> ObjectSchema {
        T::object_schema()
    }

    fn from_inline(attributes: &mut Attributes) -> Result<Self, ValueError> {
        T::from_attributes(attributes)
    }

    fn to_inline(&self, attributes: &mut Attributes) {
        self.to_attributes(attributes);
    }
}

impl<T: Object> Flatten for Option<T> {
    fn inline_schema() -> ObjectSchema {
        let mut schema = T::object_schema();
        match schema.rules.first_mut() {
            Some(Rule::OneOf(quantity, _)) if schema.is_choice => *quantity = Quantity::AtMost,
            _ => schema.flaws.push(format!(
                "only an enum can be flattened in an `Option`, not `{}`",
                schema.rust_name
            )),
        }
        schema
    }

    fn from_inline(attributes: &mut Attributes) -> Result<Self, ValueError> {
        let result = T::from_attributes(attributes);
        if std::mem::take(&mut attributes.lacked_variant) {
            Ok(None)
        } else {
            result.map(Some)
        }
    }

    fn to_inline(&self, attributes: &mut Attributes) {
        match self {
            Some(choice) => choice.to_attributes(attributes),
            None => T::object_schema()
                .attributes
                .iter()
                .for_each(|a| attributes.set_value(&a.name, Value::Null)),
        }
    }
}

/// The attributes of one object, by name. A [`RuntimeResource`](crate::RuntimeResource) works on
/// these directly; the derives convert them to and from structs.
#[derive(Clone, Default)]
pub struct Attributes {
    entries: Map,
    /// Kept apart, so that one bad value does not lose the rest of an object.
    errors: Vec<ValueError>,
    lacked_variant: bool,
}

impl Attributes {
    /// No attributes.
    pub fn new() -> Self {
        Self::default()
    }

    /// A copy of an attribute, as a Rust type.
    pub fn get<T: FieldType>(&self, name: &str) -> Result<T, ValueError> {
        T::from_value(self.value(name).clone()).map_err(|error| error.in_attribute(name))
    }

    /// Removes an attribute and returns it as a Rust type.
    pub fn take<T: FieldType>(&mut self, name: &str) -> Result<T, ValueError> {
        T::from_value(self.remove(name)).map_err(|error| error.in_attribute(name))
    }

    pub(super) fn remove(&mut self, name: &str) -> Value {
        self.entries.remove(name).unwrap_or_default()
    }

    /// Sets an attribute. If the value cannot be converted, the call that returns these fails.
    pub fn set<T: FieldType>(&mut self, name: &str, value: &T) {
        self.store(name, value.to_value());
    }

    /// An attribute as it is; null if there is none.
    pub fn value(&self, name: &str) -> &Value {
        self.entries.get(name).unwrap_or(&Value::Null)
    }

    /// Sets an attribute as it is.
    pub fn set_value(&mut self, name: &str, value: Value) {
        self.entries.insert(name, value);
    }

    /// A field of private state; its default if none is stored.
    pub fn private<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, ValueError> {
        let Some(json) = self.value(&format!("{PRIVATE_PREFIX}{name}")).as_str() else {
            return Ok(T::default());
        };
        serde_json::from_str(json).map_err(|error| {
            ValueError::new(format!(
                "the private field `{name}` is invalid: {}",
                ValueError::from_serde(&error)
            ))
        })
    }

    /// Sets a field of private state.
    pub fn set_private<T: Serialize>(&mut self, name: &str, value: &T) {
        let json = serde_json::to_string(value).map_err(|error| ValueError::from_serde(&error));
        self.store(&format!("{PRIVATE_PREFIX}{name}"), json.map(Value::String));
    }

    pub(crate) fn store(&mut self, name: &str, value: Result<Value, ValueError>) {
        match value {
            Ok(value) => self.set_value(name, value),
            Err(error) => self.errors.push(error.in_attribute(name)),
        }
    }

    /// Which of an enum's attributes is set. `blocks` are those that are empty, not null, when unset.
    pub(crate) fn variant(&mut self, names: &[&str], blocks: &[&str]) -> Result<usize, ValueError> {
        let is_set = |name: &&str| {
            let value = self.value(name);
            !(value.is_null() || (blocks.contains(name) && value.is_empty_collection()))
        };
        let found = names.iter().position(is_set);
        self.lacked_variant = found.is_none();
        found.ok_or_else(|| ValueError::new(format!("none of {} is set", list_names(names, "or"))))
    }

    pub(crate) fn of(object: &impl Object) -> Self {
        let mut attributes = Self::new();
        object.to_attributes(&mut attributes);
        attributes
    }

    pub(crate) fn from_value_of_object(value: Value) -> Result<Self, ValueError> {
        match value {
            Value::Map(entries) => Ok(Self {
                entries,
                ..Self::default()
            }),
            other => Err(ValueError::expected("an object", &other)),
        }
    }

    /// Lends the attributes as one object.
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Value)) {
        let mut object = Value::Map(std::mem::take(&mut self.entries));
        edit(&mut object);
        if let Value::Map(entries) = object {
            self.entries = entries;
        }
    }

    pub(crate) fn with(mut self, more: &Self) -> Self {
        self.entries.extend(more.entries.clone());
        self
    }

    /// Fails if any attribute could not be converted.
    pub(crate) fn into_value(self) -> Result<Value, ValueError> {
        match self.errors.into_iter().next() {
            Some(error) => Err(error),
            None => Ok(Value::Map(self.entries)),
        }
    }

    /// Leaves out the attributes that could not be converted.
    pub(crate) fn to_partial_value(&self) -> Value {
        Value::Map(self.entries.clone())
    }

    /// `edit` gets the attributes as one object, and must leave it an object.
    pub(crate) fn edit_partial_value(&mut self, edit: impl FnOnce(&mut Value)) {
        let mut value = Value::Map(std::mem::take(&mut self.entries));
        edit(&mut value);
        if let Value::Map(entries) = value {
            self.entries = entries;
        }
    }

    pub(crate) fn into_parts(self) -> (Value, Vec<ValueError>) {
        (Value::Map(self.entries), self.errors)
    }
}

/// Lets a run-time resource pass its attributes wherever a struct would go.
impl Object for Attributes {
    type Fields = ();

    fn fields() {}

    fn object_schema() -> ObjectSchema {
        let mut schema = ObjectSchema::new("Attributes");
        schema
            .flaws
            .push("this has no schema of its own; for a value of any type use `Dynamic`".into());
        schema
    }

    fn from_attributes(attributes: &mut Attributes) -> Result<Self, ValueError> {
        Ok(std::mem::take(attributes))
    }

    fn to_attributes(&self, attributes: &mut Attributes) {
        attributes.clone_from(self);
    }
}

/// Prints names only, since values may be secret.
impl std::fmt::Debug for Attributes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.entries.keys()).finish()
    }
}
