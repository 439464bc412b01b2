//! Choices of objects whose variants can be told apart, by a tag or by their properties.

use super::document::Node;
use super::shape::{Kind, Shape};
use std::collections::BTreeSet;
use std::rc::Rc;

const MOST_VARIANTS: usize = 40;

/// What becomes of such a choice.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Unions {
    #[default]
    Enums,
    /// One object with the properties of all.
    Merged,
}

#[derive(Clone)]
pub(super) struct Union<'a> {
    pub(super) tag: Option<&'a str>,
    pub(super) variants: Rc<[Variant<'a>]>,
    /// The properties that stand beside the choice.
    pub(super) common: BTreeSet<&'a str>,
}

pub(super) struct Variant<'a> {
    /// The tag's value, if there is a tag.
    pub(super) label: &'a str,
    shape: Shape<'a>,
}

/// A schema of a choice, as it is written and as it works out.
pub(super) type Member<'a> = (Node<'a>, Shape<'a>);

/// The property that its `discriminator` names.
pub(super) fn declared_tag(node: Node<'_>) -> Option<&str> {
    let discriminator = node.get("discriminator");
    discriminator
        .json
        .as_str()
        .or(discriminator.json["propertyName"].as_str())
}

/// Of a schema that has a `discriminator`, and lists no variants: those that include it.
pub(super) fn subtypes(base: Node<'_>) -> Vec<Node<'_>> {
    let lists_variants = base.get("oneOf").exists() || base.get("anyOf").exists();
    if declared_tag(base).is_none() || lists_variants {
        return Vec::new();
    }
    let mapped = base.get("discriminator").get("mapping").entries();
    let mut found =
        Vec::from_iter(mapped.filter_map(|(_, it)| base.at_reference(it.json.as_str()?)));
    if found.is_empty() {
        let includes_it =
            |it: &Node<'_>| it.spend(1) && it.get("allOf").items().any(|it| it.resolved().is(base));
        found.extend(definitions(base).map(|(_, it)| it).filter(includes_it));
    }
    found.dedup_by(|a, b| a.is(*b));
    found
}

fn definitions(node: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let tables = ["#/components/schemas", "#/definitions"].into_iter();
    tables
        .filter_map(move |it| node.at_reference(it))
        .flat_map(Node::entries)
}

impl<'a> Union<'a> {
    pub(super) fn tagged(node: Node<'a>, members: &[Member<'a>]) -> Option<Self> {
        let tag = declared_tag(node).or_else(|| constant_in_all(members))?;
        let mut variants = Vec::new();
        for member in members {
            let labels = Some(tag_values(node, tag, member)).filter(|it| !it.is_empty())?;
            variants.extend(labels.into_iter().map(|label| Variant {
                label,
                shape: member.1.clone(),
            }));
        }
        Self::of(Some(tag), variants)
    }

    /// Each variant needs a property that no other has, by which a reply shows it.
    pub(super) fn untagged(members: &[Member<'a>]) -> Option<Self> {
        let variants = members.iter().map(|(node, shape)| {
            let is_own = |name: &&&str| {
                members
                    .iter()
                    .filter(|it| it.1.properties.contains_key(**name))
                    .count()
                    == 1
            };
            let own = shape
                .required
                .iter()
                .chain(shape.properties.keys())
                .find(is_own)?;
            let label = shape
                .text("title")
                .filter(|it| it.len() <= 40)
                .or(name_of(*node))
                .unwrap_or(own);
            Some(Variant {
                label,
                shape: shape.clone(),
            })
        });
        Self::of(None, variants.collect::<Option<_>>()?)
    }

    fn of(tag: Option<&'a str>, variants: Vec<Variant<'a>>) -> Option<Self> {
        let labels = BTreeSet::from_iter(
            variants
                .iter()
                .map(|it| it.label)
                .filter(|it| !matches!(*it, "" | "*")),
        );
        let are_objects = variants.iter().all(|it| it.shape.kind == Kind::Object);
        let is_sound = are_objects
            && labels.len() == variants.len()
            && (2..=MOST_VARIANTS).contains(&labels.len());
        is_sound.then(|| Self {
            tag,
            variants: variants.into(),
            common: BTreeSet::new(),
        })
    }

    /// Whether an object of that variant can have the property.
    pub(super) fn allows(&self, variant: &Variant<'_>, name: &str) -> bool {
        let has = |it: &Variant<'_>| it.shape.properties.contains_key(name);
        Some(name) != self.tag
            && (has(variant) || self.common.contains(name) || !self.variants.iter().any(has))
    }

    /// `whole` as that variant has it. It may be another operation's, which has no variants or other ones.
    pub(super) fn narrowed(&self, variant: &Variant<'a>, whole: &Shape<'a>) -> Shape<'a> {
        let mut shape = whole.clone();
        let union = shape.union.take();
        let own = union
            .iter()
            .flat_map(|it| it.variants.iter())
            .find(|it| it.label == variant.label);
        shape
            .properties
            .retain(|name, _| self.allows(variant, name));
        shape.partial.clear();
        if let Some(own) = own {
            let is_its_alone =
                |name: &str| union.as_ref().is_some_and(|it| !it.common.contains(name));
            for (name, schema) in shape
                .properties
                .iter_mut()
                .filter(|(name, _)| is_its_alone(name))
            {
                *schema = own.shape.properties.get(name).unwrap_or(schema).clone();
            }
            shape.required.extend(&own.shape.required);
        }
        shape
    }
}

fn constant_in_all<'a>(members: &[Member<'a>]) -> Option<&'a str> {
    let is_tag = |name: &&str| {
        let values = members
            .iter()
            .filter_map(|(_, it)| it.property(name)?.only_choice()?.as_str());
        BTreeSet::from_iter(values).len() == members.len()
    };
    members.first()?.1.properties.keys().copied().find(is_tag)
}

fn tag_values<'a>(node: Node<'a>, tag: &str, (member, shape): &Member<'a>) -> Vec<&'a str> {
    let names_it = |reference: &str| {
        let by_name = name_of(*member).is_some_and(|it| it == reference);
        by_name
            || reference == member.text("$ref")
            || node
                .at_reference(reference)
                .is_some_and(|it| it.is(*member))
    };
    let mapping = node.get("discriminator").get("mapping").entries();
    let mapped = Vec::from_iter(
        mapping
            .filter(|(_, it)| it.json.as_str().is_some_and(names_it))
            .map(|(value, _)| value),
    );
    if !mapped.is_empty() {
        return mapped;
    }
    let constant = shape
        .property(tag)
        .and_then(|it| it.only_choice()?.as_str());
    let extended = member
        .resolved()
        .entries()
        .find(|(key, _)| key.ends_with("discriminator-value"));
    let defined = || {
        definitions(node)
            .find(|(_, it)| it.is(member.resolved()))
            .map(|(name, _)| name)
    };
    Vec::from_iter(
        constant
            .or_else(|| extended?.1.json.as_str())
            .or_else(defined),
    )
}

/// Of the schema that it refers to.
fn name_of(member: Node<'_>) -> Option<&str> {
    let (_, name) = member.text("$ref").rsplit_once('/')?;
    name.rsplit_once('.')
        .filter(|(_, it)| matches!(*it, "json" | "yaml" | "yml"))
        .map_or(Some(name), |it| Some(it.0))
}
