//! Working out one level of a schema, through its references and parts.

use super::{Kind, Schema, Shape};
use crate::openapi::document::Node;
use crate::openapi::union::{self, Member, Union};
use serde_json::Value as Json;
use std::collections::BTreeMap;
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

pub(super) fn shape_of<'a>(schema: &Schema<'a>) -> Shape<'a> {
    let mut walk = Walk::default();
    let shape = walk.schema(schema);
    if walk.parts > MAX_PARTS {
        Shape::default()
    } else {
        shape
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
            parts.extend(self.choice(node, node.get(keyword).items().collect()));
        }
        // A subtype includes its base, but is none of the other subtypes.
        if !self
            .inside
            .iter()
            .rev()
            .skip(1)
            .any(|it| extends_another(*it))
        {
            let subtypes = union::subtypes(node);
            let is_in_subtype = subtypes
                .iter()
                .any(|sub| !sub.is(node) && self.inside.iter().any(|it| it.is(*sub)));
            let mut choice = self.choice(node, if is_in_subtype { Vec::new() } else { subtypes });
            // An object may be of the base itself.
            choice.iter_mut().for_each(|it| it.required.clear());
            parts.extend(choice);
        }
        self.inside.pop();
        node.spend(parts.iter().map(Shape::size).sum());
        all(parts)
    }

    fn choice(&mut self, node: Node<'a>, variants: Vec<Node<'a>>) -> Option<Shape<'a>> {
        variants.first()?;
        let mut members: Vec<Member<'a>> =
            variants.into_iter().map(|it| (it, self.node(it))).collect();
        for (_, shape) in members
            .iter_mut()
            .filter(|it| it.1.kind == Kind::Unstated && union::declared_tag(node).is_some())
        {
            shape.kind = Kind::Object;
        }
        let mut shape = either(members.iter().map(|it| it.1.clone()).collect());
        members.retain(|it| it.1.kind != Kind::Null);
        shape.union = match &members[..] {
            [only] => only.1.union.clone(),
            _ if shape.kind != Kind::Object => None,
            // The variants of an `anyOf` may be combined.
            _ => Union::tagged(node, &members)
                .or_else(|| Union::untagged(&members).filter(|_| node.get("oneOf").exists())),
        };
        Some(shape)
    }
}

fn extends_another(node: Node<'_>) -> bool {
    let has_own = |it: Node<'_>| it.get("properties").exists();
    let parts = node.get("allOf");
    parts.exists() && (has_own(node) || parts.items().any(has_own))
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
        union: union_among(&parts),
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

fn union_among<'a>(parts: &[Shape<'a>]) -> Option<Union<'a>> {
    let index = parts.iter().position(|it| it.union.is_some())?;
    let others = parts[..index].iter().chain(&parts[index + 1..]);
    let mut union = parts[index].union.clone()?;
    union
        .common
        .extend(others.flat_map(|it| it.properties.keys()));
    Some(union)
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
