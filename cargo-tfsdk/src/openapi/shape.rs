//! What a JSON Schema allows, whatever its version and however it is composed.
//!
//! Schemas refer to each other without end, so one is worked out a level at a time.

use super::document::{Node, unquoted};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A schema that is composed of more than this has no type.
const MAX_PARTS: usize = 5_000;
const MAX_NESTING: usize = 64;

const KEYWORDS: [&str; 21] = [
    "contentMediaType",
    "description",
    "title",
    "default",
    "format",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "readOnly",
    "writeOnly",
    "deprecated",
    "example",
    "examples",
    "x-sensitive",
];
/// These hold for a choice of schemas if any of them has one.
const KEYWORDS_OF_ANY: [&str; 5] = ["description", "title", "example", "examples", "x-sensitive"];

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
    /// Of a list, or of an object that is a map.
    pub(super) element: Option<Schema<'a>>,
    pub(super) choices: Vec<&'a Json>,
    keywords: BTreeMap<&'static str, &'a Json>,
}

impl<'a> Schema<'a> {
    pub(super) fn shape(&self) -> Shape<'a> {
        let mut walk = Walk::default();
        let shape = walk.schema(self);
        if walk.parts > MAX_PARTS {
            Shape::default()
        } else {
            shape
        }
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

#[derive(Default)]
struct Walk<'a> {
    inside: Vec<Node<'a>>,
    parts: usize,
}

impl<'a> Walk<'a> {
    fn schema(&mut self, schema: &Schema<'a>) -> Shape<'a> {
        self.parts += 1;
        match schema {
            _ if self.parts > MAX_PARTS => Shape::default(),
            Schema::One(node) => self.node(*node),
            Schema::All(parts) => all(Vec::from_iter(parts.iter().map(|it| self.schema(it)))),
            Schema::Either(parts) => either(Vec::from_iter(parts.iter().map(|it| self.schema(it)))),
            Schema::Form(parameters) => form(parameters),
            Schema::Without(whole, names) => self.schema(whole).without(names),
        }
    }

    fn node(&mut self, node: Node<'a>) -> Shape<'a> {
        self.parts += 1;
        // A variant often includes the schema that lists it.
        let is_circular = self.inside.iter().any(|it| it.is(node));
        if !node.spend(1)
            || is_circular
            || self.parts > MAX_PARTS
            || self.inside.len() > MAX_NESTING
        {
            return Shape::default();
        }
        self.inside.push(node);
        let mut parts = vec![own_shape(node)];
        parts.extend(node.referent().map(|it| self.node(it)));
        // Later members are the more particular.
        parts.extend(node.get("allOf").items().rev().map(|it| self.node(it)));
        for keyword in ["oneOf", "anyOf"] {
            let variants = Vec::from_iter(node.get(keyword).items().map(|it| self.node(it)));
            parts.extend((!variants.is_empty()).then(|| either(variants)));
        }
        self.inside.pop();
        node.spend(parts.iter().map(Shape::size).sum());
        all(parts)
    }
}

/// Without what it refers to or is composed of.
fn own_shape(node: Node<'_>) -> Shape<'_> {
    let types = node.get("type");
    let kinds = Vec::from_iter(
        types
            .items()
            .chain([types])
            .filter_map(|it| kind_named(it.json.as_str()?)),
    );
    let choices = node.get("enum").items().chain([node.get("const")]);
    let element = ["items", "additionalProperties"]
        .into_iter()
        .map(|it| node.get(it))
        .find(|it| it.json.is_object());
    let mut shape = Shape {
        kind: kinds.iter().copied().reduce(Kind::or).unwrap_or_default(),
        is_nullable: kinds.contains(&Kind::Null)
            || ["nullable", "x-nullable"].iter().any(|it| node.flag(it)),
        properties: node
            .get("properties")
            .entries()
            .map(|(name, it)| (name, Schema::One(it)))
            .collect(),
        required: node
            .get("required")
            .items()
            .filter_map(|it| it.json.as_str())
            .collect(),
        element: element.map(Schema::One),
        choices: choices.filter(|it| it.exists()).map(|it| it.json).collect(),
        keywords: KEYWORDS
            .into_iter()
            .filter_map(|it| Some((it, node.json.get(it)?)))
            .collect(),
        ..Shape::default()
    };
    if shape.kind == Kind::Unstated {
        shape.kind = implied_kind(node, &shape);
    }
    shape
}

fn kind_named(name: &str) -> Option<Kind> {
    Some(match name {
        "null" => Kind::Null,
        "boolean" => Kind::Bool,
        "integer" => Kind::Integer,
        "number" => Kind::Float,
        "string" => Kind::String,
        "array" => Kind::List,
        "object" => Kind::Object,
        _ => return None,
    })
}

fn implied_kind(node: Node<'_>, shape: &Shape<'_>) -> Kind {
    let kind_of = |choice: &&Json| match choice {
        Json::Bool(_) => Kind::Bool,
        Json::Number(number) if number.is_f64() => Kind::Float,
        Json::Number(_) => Kind::Integer,
        Json::String(_) => Kind::String,
        _ => Kind::Mixed,
    };
    if node.get("items").exists() {
        Kind::List
    } else if !shape.properties.is_empty() || shape.element.is_some() {
        Kind::Object
    } else if node.json.get("type") == Some(&Json::Null) {
        // What YAML makes of `type: null`.
        Kind::Null
    } else {
        shape
            .choices
            .iter()
            .map(kind_of)
            .reduce(Kind::or)
            .unwrap_or_default()
    }
}

fn form<'a>(parameters: &[Node<'a>]) -> Shape<'a> {
    let required = parameters.iter().filter(|it| it.flag("required"));
    Shape {
        kind: Kind::Object,
        properties: parameters
            .iter()
            .map(|it| (it.text("name"), Schema::One(*it)))
            .collect(),
        required: required.map(|it| it.text("name")).collect(),
        ..Shape::default()
    }
}

/// Where the parts disagree, the first wins.
fn all(parts: Vec<Shape<'_>>) -> Shape<'_> {
    let stated = || {
        parts
            .iter()
            .map(|it| it.kind)
            .filter(|it| *it != Kind::Unstated)
    };
    let kind = stated().find(|it| *it != Kind::Mixed).or(stated().next());
    let choices = parts.iter().map(|it| &it.choices).find(|it| !it.is_empty());
    let variants = parts
        .iter()
        .map(|it| &it.variants)
        .find(|it| !it.is_empty());
    Shape {
        kind: kind.unwrap_or_default(),
        is_nullable: parts.iter().any(|it| it.is_nullable),
        properties: properties_of(&parts, Schema::All),
        required: parts.iter().flat_map(|it| &it.required).copied().collect(),
        partial: parts.iter().flat_map(|it| &it.partial).copied().collect(),
        variants: variants.cloned().unwrap_or_default(),
        element: Schema::joined(
            parts.iter().filter_map(|it| it.element.clone()),
            Schema::All,
        ),
        choices: choices.cloned().unwrap_or_default(),
        keywords: parts
            .iter()
            .rev()
            .flat_map(|it| it.keywords.clone())
            .collect(),
    }
}

/// A choice of objects becomes one object with all their properties, and the API judges the rest.
fn either(mut variants: Vec<Shape<'_>>) -> Shape<'_> {
    let is_nullable = variants
        .iter()
        .any(|it| it.is_nullable || it.kind == Kind::Null);
    variants.retain(|it| it.kind != Kind::Null);
    // Forms have no null, so an empty string stands for it.
    let is_blank = |it: &Shape<'_>| matches!(it.choices[..], [only] if only == "");
    let has_blank = variants.iter().any(is_blank) && !variants.iter().all(is_blank);
    variants.retain(|it| !(has_blank && is_blank(it)));

    let is_nullable = is_nullable || has_blank;
    let kind = variants
        .iter()
        .map(|it| it.kind)
        .reduce(Kind::or)
        .unwrap_or(Kind::Null);
    let mut shape = Shape {
        kind,
        is_nullable,
        keywords: shared_keywords(&variants),
        ..Shape::default()
    };
    if kind == Kind::Mixed || variants.is_empty() {
        shape.variants = variants.into();
        return shape;
    }
    let required_by_all = |name: &&str| variants.iter().all(|it| it.required.contains(name));
    shape.required = variants[0]
        .required
        .iter()
        .copied()
        .filter(required_by_all)
        .collect();
    shape.properties = properties_of(&variants, Schema::Either);
    let is_partial = |name: &&str| {
        let lacks = |it: &Shape<'_>| !it.properties.contains_key(name) || it.partial.contains(name);
        variants.iter().any(lacks)
    };
    shape.partial = shape
        .properties
        .keys()
        .copied()
        .filter(is_partial)
        .collect();
    shape.element = Schema::joined(
        variants.iter().filter_map(|it| it.element.clone()),
        Schema::Either,
    );
    if variants.iter().all(|it| !it.choices.is_empty()) {
        shape.choices = variants
            .iter()
            .flat_map(|it| &it.choices)
            .copied()
            .collect();
    }
    shape
}

fn shared_keywords<'a>(variants: &[Shape<'a>]) -> BTreeMap<&'static str, &'a Json> {
    let mut keywords =
        BTreeMap::from_iter(variants.iter().rev().flat_map(|it| it.keywords.clone()));
    keywords.retain(|name, value| {
        KEYWORDS_OF_ANY.contains(name)
            || variants
                .iter()
                .all(|it| it.keywords.get(name) == Some(value))
    });
    keywords
}

fn properties_of<'a>(
    parts: &[Shape<'a>],
    join: fn(Rc<[Schema<'a>]>) -> Schema<'a>,
) -> BTreeMap<&'a str, Schema<'a>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (name, schema) in parts.iter().flat_map(|it| &it.properties) {
        by_name.entry(*name).or_default().push(schema.clone());
    }
    let joined = |(name, schemas)| Some((name, Schema::joined(schemas, join)?));
    by_name.into_iter().filter_map(joined).collect()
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
