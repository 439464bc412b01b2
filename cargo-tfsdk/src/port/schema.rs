//! A provider's schema, as `terraform providers schema -json` has it, and its blocks as the model.

use crate::model::{Field, Object, Presence, Secrecy, Setting, Type};
use crate::names;
use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;

const LONGEST_TUPLE: usize = 6;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Provider {
    pub(super) provider: Versioned,
    pub(super) provider_meta: Versioned,
    pub(super) resource_schemas: BTreeMap<String, Versioned>,
    pub(super) data_source_schemas: BTreeMap<String, Versioned>,
    pub(super) ephemeral_resource_schemas: BTreeMap<String, Versioned>,
    pub(super) action_schemas: BTreeMap<String, Versioned>,
    pub(super) list_resource_schemas: BTreeMap<String, Versioned>,
    pub(super) functions: BTreeMap<String, Function>,
    pub(super) resource_identity_schemas: BTreeMap<String, Identity>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Versioned {
    pub(super) version: u32,
    pub(super) block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block {
    attributes: BTreeMap<String, Attribute>,
    block_types: BTreeMap<String, NestedBlock>,
    description: String,
    deprecated: bool,
    deprecation_message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute {
    #[serde(rename = "type")]
    ty: Json,
    nested_type: Option<NestedType>,
    description: String,
    deprecated: bool,
    deprecation_message: String,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
}

#[derive(Deserialize)]
struct NestedType {
    #[serde(default)]
    attributes: BTreeMap<String, Attribute>,
    nesting_mode: Nesting,
}

#[derive(Deserialize)]
struct NestedBlock {
    nesting_mode: Nesting,
    #[serde(default)]
    block: Block,
    #[serde(default)]
    min_items: u64,
    #[serde(default)]
    max_items: u64,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Nesting {
    Single,
    Group,
    List,
    Set,
    Map,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Identity {
    pub(super) version: u32,
    attributes: BTreeMap<String, IdentityAttribute>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct IdentityAttribute {
    #[serde(rename = "type")]
    ty: Json,
    description: String,
    required_for_import: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Function {
    pub(super) summary: String,
    pub(super) description: String,
    pub(super) deprecation_message: String,
    pub(super) return_type: Json,
    pub(super) parameters: Vec<Parameter>,
    pub(super) variadic_parameter: Option<Parameter>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) is_nullable: bool,
    #[serde(rename = "type")]
    pub(super) ty: Json,
}

impl Block {
    /// What users must write comes first, and what they cannot write last.
    pub(super) fn object(&self) -> Result<Object> {
        let attributes = self
            .attributes
            .iter()
            .map(|(name, it)| it.field(name, None));
        let blocks = self.block_types.iter().map(|(name, it)| it.field(name));
        let mut fields = attributes.chain(blocks).collect::<Result<Vec<_>>>()?;
        fields.sort_by_key(|it| (it.is_computed() && !it.has("optional"), !it.is_required()));
        Ok(Object {
            doc: self.description.clone(),
            is_deprecated: self.deprecated,
            fields,
        })
    }

    /// SDKv2 gives every resource such an `id`, and has no nested attributes.
    pub(super) fn may_be_of_sdkv2(&self) -> bool {
        let has_id = self
            .attributes
            .get("id")
            .is_some_and(|it| it.optional && it.computed);
        has_id && self.attributes.values().all(|it| it.nested_type.is_none())
    }
}

fn named(name: &str, ty: Type, presence: Presence) -> Result<Field> {
    if !names::is_valid(name) {
        bail!(
            "it has an attribute `{name}`, and tfsdk allows only `a-z`, `0-9` and `_`, with no digit first"
        );
    }
    Ok(Field::new(name, ty, presence))
}

impl Attribute {
    /// All that is inside a read-only or write-only `parent` is so too, and need not say it again.
    fn field(&self, name: &str, parent: Option<&Self>) -> Result<Field> {
        let ty = match &self.nested_type {
            Some(nested) => {
                let fields = nested
                    .attributes
                    .iter()
                    .map(|(name, it)| it.field(name, Some(self)));
                nested.nesting_mode.of(Object {
                    fields: fields.collect::<Result<_>>()?,
                    ..Object::default()
                })
            }
            None => type_of(&self.ty)?,
        };
        let presence = match self {
            Self { required: true, .. } => Presence::Always,
            Self { computed: true, .. } if !parent.is_some_and(Self::is_read_only) => {
                Presence::Computed
            }
            _ => Presence::Optional,
        };
        let mut field = named(name, ty, presence)?;
        field.doc = self.description.clone();
        field.secrecy = match (
            self.sensitive,
            self.write_only && !parent.is_some_and(|it| it.write_only),
        ) {
            (false, false) => Secrecy::Shown,
            (true, false) => Secrecy::Sensitive,
            (false, true) => Secrecy::WriteOnly,
            (true, true) => Secrecy::SensitiveWriteOnly,
        };
        if self.optional && field.is_computed() {
            field.options.mark("optional");
        }
        if self.nested_type.is_none() && field.ty.nested().is_some() {
            field.options.mark("plain");
        }
        field.options.extend(
            self.deprecated
                .then(|| Setting::literal("deprecated", &*self.deprecation_message)),
        );
        Ok(field)
    }

    fn is_read_only(&self) -> bool {
        self.computed && !self.optional
    }
}

impl Nesting {
    fn of(self, object: Object) -> Type {
        let object = Type::Object(object);
        match self {
            Self::Single | Self::Group => object,
            Self::List => Type::List(Box::new(object)),
            Self::Set => Type::Set(Box::new(object)),
            Self::Map => Type::Map(Box::new(object)),
        }
    }
}

impl NestedBlock {
    fn field(&self, name: &str) -> Result<Field> {
        // The field has those, so that blocks which differ only in them share a struct.
        let object = Object {
            doc: String::new(),
            is_deprecated: false,
            ..self.block.object()?
        };
        let presence = if self.min_items > 0 {
            Presence::Always
        } else {
            Presence::Optional
        };
        let positive = |limit: u64| (limit > 0).then(|| limit.into());
        let (ty, presence, option) = match self.nesting_mode {
            Nesting::Single => (
                Type::Object(object),
                Presence::Optional,
                (self.min_items > 0).then(|| Setting::flag("required")),
            ),
            Nesting::List if self.max_items == 1 => (
                Type::Object(object),
                presence,
                Some(Setting::flag("in_list")),
            ),
            Nesting::Set if self.max_items == 1 => (
                Type::Object(object),
                presence,
                Some(Setting::flag("in_set")),
            ),
            mode => (
                mode.of(object),
                Presence::Always,
                Setting::bounds("length", positive(self.min_items), positive(self.max_items)),
            ),
        };
        let mut field = named(name, ty, presence)?;
        field.doc = self.block.description.clone();
        field.options.mark("block");
        field.options.extend(option);
        field.options.extend(
            self.block
                .deprecated
                .then(|| Setting::literal("deprecated", &*self.block.deprecation_message)),
        );
        Ok(field)
    }
}

impl Identity {
    pub(super) fn object(&self) -> Result<Object> {
        let field = |(name, it): (&String, &IdentityAttribute)| {
            let presence = if it.required_for_import {
                Presence::Always
            } else {
                Presence::Optional
            };
            Ok(Field {
                doc: it.description.clone(),
                ..named(name, type_of(&it.ty)?, presence)?
            })
        };
        Ok(Object {
            fields: self.attributes.iter().map(field).collect::<Result<_>>()?,
            ..Object::default()
        })
    }
}

/// From a type such as `["list", "string"]`. It does not say which attributes of an object may be null.
pub(super) fn type_of(json: &Json) -> Result<Type> {
    let inner = &json[1];
    Ok(match (json.as_str().or(json[0].as_str()), inner) {
        (Some("bool"), _) => Type::Bool,
        (Some("number"), _) => Type::Number,
        (Some("string"), _) => Type::String,
        (Some("dynamic"), _) => Type::Dynamic,
        (Some("list"), _) => Type::List(Box::new(type_of(inner)?)),
        (Some("set"), _) => Type::Set(Box::new(type_of(inner)?)),
        (Some("map"), _) => Type::Map(Box::new(type_of(inner)?)),
        (Some("tuple"), Json::Array(elements)) if (1..=LONGEST_TUPLE).contains(&elements.len()) => {
            Type::Tuple(elements.iter().map(type_of).collect::<Result<_>>()?)
        }
        (Some("object"), Json::Object(attributes)) => {
            let fields = attributes
                .iter()
                .map(|(name, ty)| named(name, type_of(ty)?, Presence::Optional));
            Type::Object(Object {
                fields: fields.collect::<Result<_>>()?,
                ..Object::default()
            })
        }
        _ => bail!("no Rust type stands for {json}"),
    })
}
