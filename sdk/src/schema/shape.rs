use super::{Attribute, ObjectSchema, Text, Validator};
use crate::Error;
use crate::value::{Path, Type, Value, ValueError};
use std::sync::Arc;

pub(crate) type Check = fn(&Value) -> Result<(), ValueError>;
pub(crate) type Warning = fn(&Value, &Path) -> Option<Error>;
pub(crate) type Merging = fn(&Value) -> Result<Value, ValueError>;
pub(crate) type CanonicalForm = std::sync::Arc<dyn Fn(&Value) -> Option<Value> + Send + Sync>;
pub(crate) type Equality = std::sync::Arc<dyn Fn(&Value, &Value) -> bool + Send + Sync>;

/// What a Rust type is to Terraform: a type, how it may be absent, and what counts as valid or equal.
#[derive(Clone)]
pub struct Shape {
    pub(crate) kind: Kind,
    pub(crate) nullable: bool,
    pub(crate) computed: bool,
    pub(crate) sensitive: bool,
    pub(crate) write_only: bool,
    /// Whether it is a list whose order means nothing.
    pub(crate) unordered: bool,
    /// Whether it is a list or set that Rust holds as one object, which stays itself whatever changes.
    pub(crate) is_single: bool,
    /// Whether SDKv2 may have stored it, so that its zero value and null mean the same.
    pub(crate) zero_is_unset: bool,
    pub(crate) check: Option<Check>,
    /// What is left of a set in a Rust type that drops the elements which it finds equal.
    pub(crate) merging: Option<Merging>,
    pub(crate) equality: Option<Equality>,
    pub(crate) canonical_form: Option<CanonicalForm>,
    /// Whether it is a string that holds a JSON document.
    pub(crate) holds_json: bool,
    pub(crate) validators: Vec<Validator>,
    pub(crate) warnings: Vec<Warning>,
    /// What a valid value looks like, for the docs.
    pub(crate) format: Option<Text>,
    /// Why this cannot be served, for the self-check to report with the field's name.
    pub(crate) flaw: Option<Box<str>>,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Bool,
    Number,
    String,
    Dynamic,
    List(Box<Shape>),
    Set(Box<Shape>),
    Map(Box<Shape>),
    Tuple(Vec<Shape>),
    Object(Arc<ObjectSchema>),
}

impl Shape {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            nullable: false,
            computed: false,
            sensitive: false,
            write_only: false,
            unordered: false,
            is_single: false,
            zero_is_unset: false,
            check: None,
            merging: None,
            equality: None,
            canonical_form: None,
            holds_json: false,
            validators: Vec::new(),
            warnings: Vec::new(),
            format: None,
            flaw: None,
        }
    }

    /// A boolean.
    pub fn bool() -> Self {
        Self::new(Kind::Bool)
    }

    /// A number.
    pub fn number() -> Self {
        Self::new(Kind::Number)
    }

    /// A string.
    pub fn string() -> Self {
        Self::new(Kind::String)
    }

    /// A value of any type.
    pub fn dynamic() -> Self {
        Self::new(Kind::Dynamic)
    }

    /// A list.
    pub fn list(element: Self) -> Self {
        Self::new(Kind::List(Box::new(element)))
    }

    /// A set.
    pub fn set(element: Self) -> Self {
        Self::new(Kind::Set(Box::new(element)))
    }

    /// A map with string keys.
    pub fn map(element: Self) -> Self {
        Self::new(Kind::Map(Box::new(element)))
    }

    /// A tuple.
    pub fn tuple(elements: Vec<Self>) -> Self {
        Self::new(Kind::Tuple(elements))
    }

    /// An object: a nested attribute, or a block.
    pub fn object(schema: ObjectSchema) -> Self {
        Self::shared_object(Arc::new(schema))
    }

    pub(crate) fn shared_object(schema: Arc<ObjectSchema>) -> Self {
        Self::new(Kind::Object(schema))
    }

    /// Allows null, as `Option` does.
    #[must_use]
    pub fn nullable(mut self) -> Self {
        if self.computed || self.write_only {
            return self
                .flawed("put the `Option` inside: `Computed<Option<T>>`, `WriteOnly<Option<T>>`");
        }
        self.nullable = true;
        self
    }

    /// Has the provider supply the value, as `Computed` does.
    #[must_use]
    pub fn computed(mut self) -> Self {
        self.computed = true;
        self
    }

    /// Hides the value, as `Sensitive` does.
    #[must_use]
    pub fn sensitive(mut self) -> Self {
        self.sensitive = true;
        self
    }

    /// Keeps the value out of plan and state, as `WriteOnly` does.
    #[must_use]
    pub fn write_only(mut self) -> Self {
        self.write_only = true;
        self
    }

    /// Refuses, at validate, the known values for which `check` fails.
    #[must_use]
    pub fn checked_by(mut self, check: fn(&Value) -> Result<(), ValueError>) -> Self {
        self.check = Some(check);
        self
    }

    /// Shows, at validate, what `warning` returns for a known and valid value at a path.
    #[must_use]
    pub fn warned_by(mut self, warning: fn(&Value, &Path) -> Option<Error>) -> Self {
        self.warnings.push(warning);
        self
    }

    /// Defines semantic equality: two known values that `equal` accepts are no change.
    #[must_use]
    pub fn compared_by(mut self, equal: fn(&Value, &Value) -> bool) -> Self {
        self.equality = Some(std::sync::Arc::new(equal));
        self.canonical_form = None;
        self
    }

    /// Gives values that the type's equality accepts one form, by which elements of a large set find
    /// their equals without each being compared with all the others.
    #[must_use]
    pub(crate) fn keyed_by(mut self, canonical_form: fn(&Value) -> Option<Value>) -> Self {
        self.canonical_form = Some(std::sync::Arc::new(canonical_form));
        self
    }

    #[must_use]
    pub(crate) fn merged_by(mut self, merging: Merging) -> Self {
        self.merging = Some(merging);
        self
    }

    /// Allows only these values.
    #[must_use]
    pub fn one_of(mut self, choices: impl IntoIterator<Item = Value>) -> Self {
        self.validators
            .push(Validator::OneOf(choices.into_iter().collect()));
        self
    }

    /// Says in the docs what a value looks like: "an IP address".
    #[must_use]
    pub fn described_as(mut self, format: impl Into<Text>) -> Self {
        self.format = Some(format.into());
        self
    }

    #[must_use]
    pub(crate) fn holding_json(mut self) -> Self {
        self.holds_json = true;
        self.described_as("JSON")
    }

    pub(crate) fn flawed(mut self, flaw: impl Into<Box<str>>) -> Self {
        self.flaw.get_or_insert_with(|| flaw.into());
        self
    }

    /// The Terraform type of values of this shape.
    pub fn ty(&self) -> Type {
        self.type_with(&|attribute| attribute.shape.ty())
    }

    pub(super) fn type_with(&self, type_of: &dyn Fn(&Attribute) -> Type) -> Type {
        match &self.kind {
            Kind::Bool => Type::Bool,
            Kind::Number => Type::Number,
            Kind::String => Type::String,
            Kind::Dynamic => Type::Dynamic,
            Kind::List(element) => Type::List(Box::new(element.type_with(type_of))),
            Kind::Set(element) => Type::Set(Box::new(element.type_with(type_of))),
            Kind::Map(element) => Type::Map(Box::new(element.type_with(type_of))),
            Kind::Tuple(elements) => Type::Tuple(
                elements
                    .iter()
                    .map(|shape| shape.type_with(type_of))
                    .collect(),
            ),
            Kind::Object(object) => Type::Object(
                object
                    .attributes
                    .iter()
                    .map(|attribute| (attribute.name.to_string(), type_of(attribute)))
                    .collect(),
            ),
        }
    }

    pub(crate) fn element(&self) -> Option<&Self> {
        match &self.kind {
            Kind::List(element) | Kind::Set(element) | Kind::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The shapes directly inside a collection or tuple.
    pub(crate) fn elements(&self) -> &[Self] {
        match &self.kind {
            Kind::Tuple(elements) => elements,
            _ => self.element().map_or(&[], std::slice::from_ref),
        }
    }

    /// The shape inside all levels of collection.
    pub(crate) fn innermost(&self) -> &Self {
        self.element().map_or(self, Self::innermost)
    }

    pub(crate) fn innermost_mut(&mut self) -> &mut Self {
        if self.element().is_none() {
            return self;
        }
        match &mut self.kind {
            Kind::List(element) | Kind::Set(element) | Kind::Map(element) => {
                element.innermost_mut()
            }
            _ => unreachable!("only collections have an element"),
        }
    }

    pub(crate) fn as_object(&self) -> Option<&ObjectSchema> {
        match &self.kind {
            Kind::Object(object) => Some(object),
            _ => None,
        }
    }

    pub(crate) fn attributes(&self) -> &[Attribute] {
        self.as_object().map_or(&[], |object| &object.attributes)
    }

    /// Whether `value` is a list, set or map with no elements.
    pub(crate) fn is_empty(&self, value: &Value) -> bool {
        self.element().is_some() && value.is_empty_collection()
    }

    /// The attributes that tell objects of this shape apart in a list or set.
    pub(crate) fn keys(&self) -> Vec<&Attribute> {
        self.attributes().iter().filter(|it| it.key).collect()
    }

    /// Whether Terraform knows of no parts in it: a primitive, or a dynamic value.
    pub(crate) fn is_leaf(&self) -> bool {
        self.as_object().is_none() && self.elements().is_empty()
    }

    pub(crate) fn is_primitive(&self) -> bool {
        matches!(self.kind, Kind::Bool | Kind::Number | Kind::String)
    }

    /// Whether this shape, or any inside it, passes `test`.
    pub(crate) fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || self.elements().iter().any(|element| element.any(test))
            || self
                .attributes()
                .iter()
                .any(|attribute| attribute.shape.any(test))
    }

    pub(crate) fn any_attribute(&self, test: &dyn Fn(&Attribute) -> bool) -> bool {
        self.any(&|shape| shape.attributes().iter().any(test))
    }

    /// How many former names its attributes have, at any depth.
    pub(crate) fn count_renames(&self) -> usize {
        let in_attribute = |it: &Attribute| it.former_names.len() + it.shape.count_renames();
        let in_attributes = self.attributes().iter().map(in_attribute);
        let in_elements = self.elements().iter().map(Self::count_renames);
        in_attributes.chain(in_elements).sum()
    }

    pub(crate) fn is_secret(&self) -> bool {
        self.sensitive || self.write_only
    }

    /// Whether two values of it can differ and yet mean the same.
    pub(crate) fn has_spellings(&self) -> bool {
        self.any(&|shape| shape.equality.is_some() || shape.zero_is_unset)
    }

    pub(crate) fn has_dynamic(&self) -> bool {
        self.any(&|shape| matches!(shape.kind, Kind::Dynamic))
    }
}
