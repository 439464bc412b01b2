//! A provider, and the types that it serves.

use crate::rest::{Login, Rest, Use};
use crate::{Field, Object, RustPath};
use serde::{Deserialize, Serialize};
use std::fmt;

/// What each `renamed_from` adds to a schema's version.
pub const RENAME_STEP: u64 = 1000;

/// A version of the plugin protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protocol {
    /// Terraform 0.12 and later. It has no nested attributes.
    V5 = 5,
    /// Terraform 1.0 and later.
    V6 = 6,
}

/// A whole provider.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provider {
    /// Such as `acme`.
    pub name: String,
    /// Such as `acme/acme`.
    pub source: String,
    /// Its own block.
    pub config: Object,
    /// Its `provider_meta` block.
    pub meta: Object,
    /// The ways in which its arguments log in to a JSON API.
    pub logins: Vec<Login>,
    /// The `#[rest]` options that its resources have unless they say otherwise.
    pub rest: Rest,
    /// Of every kind.
    pub resources: Vec<Resource>,
    /// Its functions.
    pub functions: Vec<Function>,
}

impl Provider {
    /// Its types of one kind.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |it| it.kind == kind)
    }

    /// One of its types.
    pub fn get(&self, kind: Kind, name: &str) -> Option<&Resource> {
        self.all(kind).find(|it| it.name == name)
    }
}

/// What a provider can serve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "they are Terraform's own")]
pub enum Kind {
    #[default]
    Resource,
    DataSource,
    Ephemeral,
    Action,
    List,
    Function,
}

impl Kind {
    /// What its block starts with. For a function, that of a block which calls it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::DataSource => "data",
            Self::Ephemeral => "ephemeral",
            Self::Action => "action",
            Self::List => "list",
            Self::Function => "output",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::Action => "action",
            Self::List => "list resource",
            Self::Function => "function",
        })
    }
}

/// A type of any kind that has a block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resource {
    /// Never a function.
    pub kind: Kind,
    /// Such as `acme_record`.
    pub name: String,
    /// Its block.
    pub object: Object,
    /// Of `#[resource(…)]`, or its like.
    pub options: ResourceOptions,
    /// Of `#[rest(…)]`, with the provider's filled in.
    pub rest: Option<Rest>,
    /// As Terraform is told it.
    pub identity: Option<Identity>,
    /// What an ID looks like, if it can be imported by one.
    pub example_id: Option<String>,
}

impl Resource {
    /// Whether a change of one of its own fields replaces it.
    pub fn is_replaced_by(&self, field: &Field) -> bool {
        let used = self
            .rest
            .as_ref()
            .map_or(Use::Body, |it| it.use_of(&field.name));
        let is_mutable = self.options.identity.as_ref().is_some_and(|it| it.mutable)
            || field.tf.stable == Some(false);
        let is_fixed_identity = (field.tf.identity || used.is_key()) && !is_mutable;
        field.tf.replace
            || field.rest.replaces()
            || is_fixed_identity
            || used == Use::ParentOfCreate
            || self.options.never_updated
    }
}

/// The options of `#[resource(…)]`. The manual has a row for each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "they are the macros' options")]
pub struct ResourceOptions {
    pub subcategory: Option<String>,
    pub never_updated: bool,
    pub sdkv2: Option<Sdkv2>,
    pub version: u64,
    pub timeouts: Option<Timeouts>,
    pub identity: Option<IdentityOptions>,
}

/// The options in `sdkv2(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "they are the macros' options")]
pub struct Sdkv2 {
    pub same_flags: bool,
}

/// The options in `timeouts(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "they are the macros' options")]
pub struct Timeouts {
    pub only: Vec<String>,
    pub create: Option<String>,
    pub read: Option<String>,
    pub update: Option<String>,
    pub delete: Option<String>,
    pub default: Option<String>,
}

/// The options in `identity(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "they are the macros' options")]
pub struct IdentityOptions {
    pub version: u64,
    pub mutable: bool,
    pub from: Option<RustPath>,
}

/// The fields that name an object. Those that an import must have are required.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// Of its schema.
    pub version: u64,
    /// Its fields.
    pub object: Object,
    /// Whether users can import by it.
    pub is_importable: bool,
}

/// A provider function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Function {
    /// Without the provider's.
    pub name: String,
    /// In Markdown.
    pub doc: String,
    /// The advice for whoever calls it.
    pub deprecated: Option<String>,
    /// Its heading in the registry's sidebar.
    pub subcategory: Option<String>,
    /// In order.
    pub parameters: Vec<Field>,
    /// The parameter that takes the rest.
    pub variadic: Option<Field>,
    /// Of its result.
    pub returns: crate::Type,
}
