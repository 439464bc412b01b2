//! What a JSON Schema allows, whatever its version and however it is composed.
//!
//! Schemas refer to each other without end, so one is worked out a level at a time.

mod walk;

use super::document::{Node, unquoted};
use super::union::Union;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Not yet worked out.
#[derive(Clone)]
pub(super) enum Schema<'a> {
    One(Node<'a>),
    All(Rc<[Schema<'a>]>),
    Either(Rc<[Schema<'a>]>),
    /// The `formData` parameters of OpenAPI 2.0.
    Form(Rc<[Node<'a>]>),
    /// An object, less these properties.
    Without(Rc<Schema<'a>>, Rc<[&'a str]>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Unstated,
    Null,
    Bool,
    Integer,
    Float,
    String,
    List,
    Object,
    Mixed,
}

#[derive(Clone, Default)]
pub(super) struct Shape<'a> {
    pub(super) kind: Kind,
    pub(super) is_nullable: bool,
    pub(super) properties: BTreeMap<&'a str, Schema<'a>>,
    pub(super) required: BTreeSet<&'a str>,
    /// The properties that only some variants of a choice have.
    pub(super) partial: BTreeSet<&'a str>,
    /// Of a choice that has no one kind.
    pub(super) variants: Rc<[Shape<'a>]>,
    /// Of a choice of objects, all of whose properties are among its own.
    pub(super) union: Option<Union<'a>>,
    /// Of a list, or of an object that is a map.
    pub(super) element: Option<Schema<'a>>,
    pub(super) choices: Vec<&'a Json>,
    keywords: BTreeMap<&'static str, &'a Json>,
}

impl<'a> Schema<'a> {
    pub(super) fn shape(&self) -> Shape<'a> {
        walk::shape_of(self)
    }

    /// Where it is written, or the first of its parts.
    pub(super) fn origin(&self) -> Node<'a> {
        match self {
            Self::One(node) => *node,
            Self::All(parts) | Self::Either(parts) => parts[0].origin(),
            Self::Form(parameters) => parameters[0],
            Self::Without(whole, _) => whole.origin(),
        }
    }

    fn joined(parts: impl IntoIterator<Item = Self>, join: fn(Rc<[Self]>) -> Self) -> Option<Self> {
        let mut parts = Vec::from_iter(parts);
        match parts.len() {
            0 | 1 => parts.pop(),
            _ => Some(join(parts.into())),
        }
    }
}

impl Kind {
    /// The kind that can hold either.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Null, kind) | (kind, Self::Null) => kind,
            (Self::Integer, Self::Float) | (Self::Float, Self::Integer) => Self::Float,
            // Such as an image's number or its name. Terraform converts a number that the user writes.
            (Self::String, Self::Integer) | (Self::Integer, Self::String) => Self::String,
            _ => Self::Mixed,
        }
    }

    pub(super) fn is_scalar(self) -> bool {
        matches!(
            self,
            Self::Bool | Self::Integer | Self::Float | Self::String
        )
    }

    pub(super) fn is_untyped(self) -> bool {
        matches!(self, Self::Unstated | Self::Mixed | Self::Null)
    }
}

impl<'a> Shape<'a> {
    pub(super) fn keyword(&self, name: &str) -> Option<&'a Json> {
        self.keywords.get(name).copied().filter(|it| !it.is_null())
    }

    pub(super) fn text(&self, keyword: &str) -> Option<&'a str> {
        self.keyword(keyword)?.as_str().filter(|it| !it.is_empty())
    }

    pub(super) fn is(&self, keyword: &str) -> bool {
        self.keyword(keyword).is_some_and(|it| unquoted(it) == true)
    }

    pub(super) fn property(&self, name: &str) -> Option<Self> {
        self.properties.get(name).map(Schema::shape)
    }

    /// What is at a place such as `result.zone`.
    pub(super) fn at(&self, place: &str) -> Option<Self> {
        place
            .split_terminator('.')
            .try_fold(self.clone(), |shape, name| shape.property(name))
    }

    /// Of a choice between an object and a list of them, the object.
    pub(super) fn of_one(self) -> Self {
        match &*self.variants {
            [one, many] | [many, one] if one.is_record() && many.kind == Kind::List => one.clone(),
            _ => self,
        }
    }

    pub(super) fn without(mut self, names: &[&str]) -> Self {
        self.properties.retain(|name, _| !names.contains(name));
        self.required.retain(|name| !names.contains(name));
        self
    }

    /// Descriptions that are made from code often say so only in words.
    pub(super) fn is_read_only(&self) -> bool {
        let said = self.text("description").unwrap_or_default();
        self.is("readOnly") || said.starts_with("Output only.") || said.contains(". Read-only.")
    }

    pub(super) fn only_choice(&self) -> Option<&'a Json> {
        let first = self.choices.first()?;
        self.choices.iter().all(|it| it == first).then_some(first)
    }

    pub(super) fn element(&self) -> Self {
        self.element.as_ref().map(Schema::shape).unwrap_or_default()
    }

    /// An object with fields, as opposed to a map.
    pub(super) fn is_record(&self) -> bool {
        self.kind == Kind::Object && !self.properties.is_empty()
    }

    fn size(&self) -> usize {
        self.properties.len() + self.required.len() + self.choices.len()
    }
}
