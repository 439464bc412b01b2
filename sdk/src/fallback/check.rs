//! Where the two halves disagree about what they share.

use super::schemas::Schemas;
use super::{location, pb};
use crate::engine::describe::{ProviderSchema, identities};
use crate::registry::provider::ProviderType;
use crate::rpc::schema;
use crate::{Error, Protocol, Result};
use pb::schema::{Attribute, Block, NestedBlock, nested_block, object};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

/// The fallback's part of the self-check.
pub(crate) fn check(provider: &ProviderType, declared_path: &str) -> Result<()> {
    let fallback = Schemas::of(&location::locate(declared_path)?)?;
    let Differences { flaws, warnings } = Differences::between(provider, &fallback)?;
    for warning in warnings {
        // Not `eprintln!`, which a test that passes would hide.
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
    if flaws.is_empty() {
        return Ok(());
    }
    Err(Error::new("The provider differs from its fallback").detail(flaws.join("\n")))
}

#[derive(Default)]
pub(crate) struct Differences {
    /// What one half cannot read, or what would break users once the fallback is removed.
    pub(crate) flaws: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Differences {
    pub(crate) fn between(provider: &ProviderType, fallback: &Schemas) -> Result<Self> {
        let own = schema::provider(&ProviderSchema::of(provider, Protocol::V6)?, Protocol::V6);
        let theirs = &fallback.provider;
        let mut found = Self::default();
        found.compare("provider", &root(&own.provider), &root(&theirs.provider));
        found.compare(
            "provider_meta",
            &root(&own.provider_meta),
            &root(&theirs.provider_meta),
        );
        found.compare_identities(provider, fallback);
        Ok(found)
    }

    /// Terraform decodes stored identities, and those of a forwarded list, by the ported resource's schema.
    fn compare_identities(&mut self, provider: &ProviderType, fallback: &Schemas) {
        let own_identities = schema::identities(&identities(provider));
        for (name, theirs) in &fallback.identities {
            if provider.resources.get(name).is_err() {
                continue;
            }
            let own = own_identities.get(name);
            let is_upgraded = own.is_some_and(|it| it.version > theirs.version);
            let is_list_forwarded = fallback.provider.list_resource_schemas.contains_key(name)
                && provider.lists.get(name).is_err();
            let own = own.map_or("missing".into(), identity_in_words);
            let theirs = identity_in_words(theirs);
            if own != theirs && (!is_upgraded || is_list_forwarded) {
                self.flaws.push(format!(
                    "the identity of `{name}` is {own} in Rust, and {theirs} in the fallback"
                ));
            }
        }
    }

    fn compare(&mut self, parent: &str, own: &Arguments<'_>, theirs: &Arguments<'_>) {
        let names: BTreeSet<_> = own.keys().chain(theirs.keys()).collect();
        for name in names {
            let path = format!("{parent}.{name}");
            match (own.get(name), theirs.get(name)) {
                (Some(own), Some(theirs)) => self.compare_argument(&path, own, theirs),
                (Some(_), None) => self
                    .flaws
                    .push(format!("`{path}` is only in Rust, so users cannot set it")),
                (None, _) => self.flaws.push(format!("`{path}` is only in the fallback")),
            }
        }
    }

    fn compare_argument(&mut self, path: &str, own: &Argument<'_>, theirs: &Argument<'_>) {
        let contrast = |own: &str, theirs: &str| {
            let text = format!("`{path}` is {own} in Rust, and {theirs} in the fallback");
            (own != theirs).then_some(text)
        };
        self.flaws.extend(contrast(own.syntax, theirs.syntax));
        // Terraform goes by the fallback's schema, so Rust may demand less.
        if own.presence == "required" {
            self.warnings
                .extend(contrast(own.presence, theirs.presence));
        }
        self.warnings.extend(contrast(own.secrecy, theirs.secrecy));
        match (&own.shape, &theirs.shape) {
            (Shape::Nested(own_nesting, own), Shape::Nested(nesting, theirs))
                if own_nesting == nesting =>
            {
                self.compare(path, own, theirs);
            }
            (own, theirs) => {
                let (own, theirs) = (own.ty().to_string(), theirs.ty().to_string());
                self.flaws.extend(contrast(&own, &theirs));
            }
        }
    }
}

fn identity_in_words(identity: &pb::ResourceIdentitySchema) -> String {
    let attributes = identity.identity_attributes.iter();
    let types = attributes.map(|it| (&it.name, String::from_utf8_lossy(&it.r#type)));
    let in_order = BTreeMap::from_iter(types).into_iter();
    let members = Vec::from_iter(in_order.map(|(name, ty)| format!("{name}: {ty}")));
    format!("version {} of ({})", identity.version, members.join(", "))
}

type Arguments<'a> = BTreeMap<&'a str, Argument<'a>>;

/// An attribute or a block, in the words of a report.
struct Argument<'a> {
    syntax: &'static str,
    /// SDKv2 lets the environment decide this, so a difference is only a warning.
    presence: &'static str,
    secrecy: &'static str,
    shape: Shape<'a>,
}

enum Shape<'a> {
    Plain(Json),
    Nested(Nesting, Arguments<'a>),
}

#[derive(PartialEq)]
enum Nesting {
    Single,
    List,
    Set,
    Map,
}

impl Shape<'_> {
    fn ty(&self) -> Json {
        let (nesting, arguments) = match self {
            Self::Plain(ty) => return ty.clone(),
            Self::Nested(nesting, arguments) => (nesting, arguments),
        };
        let types = arguments.iter().map(|(name, it)| (*name, it.shape.ty()));
        let object = json!(["object", types.collect::<Json>()]);
        match nesting {
            Nesting::Single => object,
            Nesting::List => json!(["list", object]),
            Nesting::Set => json!(["set", object]),
            Nesting::Map => json!(["map", object]),
        }
    }
}

fn root(schema: &Option<pb::Schema>) -> Arguments<'_> {
    let block = schema.as_ref().and_then(|it| it.block.as_ref());
    block.map(arguments).unwrap_or_default()
}

fn arguments(block: &Block) -> Arguments<'_> {
    let attributes = block.attributes.iter().map(attribute);
    attributes
        .chain(block.block_types.iter().map(nested_block))
        .collect()
}

fn attribute(it: &Attribute) -> (&str, Argument<'_>) {
    let shape = match &it.nested_type {
        None => Shape::Plain(serde_json::from_slice(&it.r#type).unwrap_or_default()),
        Some(nested) => {
            let nesting = match nested.nesting() {
                object::NestingMode::List => Nesting::List,
                object::NestingMode::Set => Nesting::Set,
                object::NestingMode::Map => Nesting::Map,
                _ => Nesting::Single,
            };
            Shape::Nested(nesting, nested.attributes.iter().map(attribute).collect())
        }
    };
    let argument = Argument {
        syntax: "an attribute",
        presence: if it.required { "required" } else { "optional" },
        secrecy: if it.sensitive {
            "sensitive"
        } else {
            "not sensitive"
        },
        shape,
    };
    (&it.name, argument)
}

fn nested_block(it: &NestedBlock) -> (&str, Argument<'_>) {
    let nesting = match it.nesting() {
        nested_block::NestingMode::List => Nesting::List,
        nested_block::NestingMode::Set => Nesting::Set,
        nested_block::NestingMode::Map => Nesting::Map,
        _ => Nesting::Single,
    };
    let inner = it.block.as_ref().map(arguments).unwrap_or_default();
    let argument = Argument {
        syntax: "a block",
        presence: if it.min_items > 0 {
            "required"
        } else {
            "optional"
        },
        secrecy: "not sensitive",
        shape: Shape::Nested(nesting, inner),
    };
    (&it.type_name, argument)
}
