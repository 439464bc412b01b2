//! Reads a provider's schema as `terraform providers schema -json` has it.

use crate::{
    Bounds, Field, Function, Identity, Json, Kind, Object, Presence, Provider, Resource,
    ResourceOptions, Type,
};
use serde::Deserialize;
use std::collections::BTreeMap;

/// From one entry of `provider_schemas`. That does not show names, defaults, validators or `replace`.
pub fn provider(schema: &Json) -> serde_json::Result<Provider> {
    let schemas = Schemas::deserialize(schema)?;
    let kinds = [
        (Kind::Resource, &schemas.resource_schemas),
        (Kind::DataSource, &schemas.data_source_schemas),
        (Kind::Ephemeral, &schemas.ephemeral_resource_schemas),
        (Kind::Action, &schemas.action_schemas),
        (Kind::List, &schemas.list_resource_schemas),
    ];
    let resources = kinds
        .into_iter()
        .flat_map(|(kind, all)| all.iter().map(move |it| (kind, it)));
    let resources = resources.map(|(kind, (name, schema))| Resource {
        kind,
        name: name.clone(),
        object: schema.block.object(),
        options: ResourceOptions {
            version: schema.version,
            ..ResourceOptions::default()
        },
        identity: schemas
            .resource_identity_schemas
            .get(name)
            .filter(|_| kind == Kind::Resource)
            .map(IdentitySchema::identity),
        ..Resource::default()
    });
    Ok(Provider {
        config: schemas.provider.block.object(),
        meta: schemas.provider_meta.block.object(),
        resources: resources.collect(),
        functions: schemas
            .functions
            .iter()
            .map(|(name, it)| it.function(name))
            .collect(),
        ..Provider::default()
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Schemas {
    provider: Versioned,
    provider_meta: Versioned,
    resource_schemas: BTreeMap<String, Versioned>,
    data_source_schemas: BTreeMap<String, Versioned>,
    ephemeral_resource_schemas: BTreeMap<String, Versioned>,
    action_schemas: BTreeMap<String, Versioned>,
    list_resource_schemas: BTreeMap<String, Versioned>,
    functions: BTreeMap<String, Signature>,
    resource_identity_schemas: BTreeMap<String, IdentitySchema>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Versioned {
    version: u64,
    block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    attributes: BTreeMap<String, Attribute>,
    block_types: BTreeMap<String, NestedBlock>,
    computed: bool,
    description: String,
    deprecated: bool,
    deprecation_message: String,
}

/// Also a member of an identity, or a parameter.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute {
    name: String,
    #[serde(rename = "type")]
    ty: Json,
    nested_type: Option<NestedType>,
    description: String,
    deprecated: bool,
    deprecation_message: String,
    #[serde(alias = "required_for_import")]
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    is_nullable: bool,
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
struct IdentitySchema {
    version: u64,
    attributes: BTreeMap<String, Attribute>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Signature {
    summary: String,
    description: String,
    deprecation_message: String,
    return_type: Json,
    parameters: Vec<Attribute>,
    variadic_parameter: Option<Attribute>,
}

fn fields(attributes: &BTreeMap<String, Attribute>) -> impl Iterator<Item = Field> {
    attributes.iter().map(|(name, it)| it.field(name))
}

impl Block {
    fn object(&self) -> Object {
        let blocks = self.block_types.iter().map(|(name, it)| it.field(name));
        Object {
            doc: self.description.clone(),
            deprecated: self.deprecated.then(|| self.deprecation_message.clone()),
            ..Object::of(fields(&self.attributes).chain(blocks))
        }
    }
}

impl Attribute {
    fn field(&self, name: &str) -> Field {
        let ty = match &self.nested_type {
            Some(nested) => nested
                .nesting_mode
                .of(Object::of(fields(&nested.attributes))),
            None => type_of(&self.ty),
        };
        let presence = match (self.required, self.computed, self.optional) {
            (true, ..) => Presence::Required,
            (_, true, true) => Presence::OptionalComputed,
            (_, true, false) => Presence::Computed,
            (_, false, _) => Presence::Optional,
        };
        let mut field = Field::new(name, ty, presence);
        field.doc = self.description.clone();
        (field.sensitive, field.write_only) = (self.sensitive, self.write_only);
        field.tf.plain = self.nested_type.is_none() && field.described_object().is_some();
        field.tf.deprecated = self.deprecated.then(|| self.deprecation_message.clone());
        field
    }

    fn parameter(&self) -> Field {
        Field {
            presence: Presence::Required,
            nullable: self.is_nullable,
            ..self.field(&self.name)
        }
    }
}

impl Nesting {
    fn of(self, object: Object) -> Type {
        let object = Type::Object(object);
        match self {
            Self::Single | Self::Group => object,
            Self::List => Type::List(object.into()),
            Self::Set => Type::Set(object.into()),
            Self::Map => Type::Map(object.into()),
        }
    }
}

impl NestedBlock {
    fn field(&self, name: &str) -> Field {
        // The field has those, so that blocks which differ only in them are one type.
        let Object {
            doc,
            deprecated,
            fields,
            ..
        } = self.block.object();
        let presence = if self.min_items > 0 {
            Presence::Required
        } else if self.block.computed {
            Presence::OptionalComputed
        } else {
            Presence::Optional
        };
        let mut field = Field::new(name, self.nesting_mode.of(Object::of(fields)), presence);
        (field.doc, field.tf.deprecated, field.tf.block) = (doc, deprecated, true);
        field.nullable = self.nesting_mode == Nesting::Single;
        if field.ty.element().is_some() {
            let limit = |items: u64| (items > 0).then(|| items.into());
            field.tf.length = Bounds {
                min: limit(self.min_items),
                max: limit(self.max_items),
            };
        }
        field
    }
}

impl IdentitySchema {
    fn identity(&self) -> Identity {
        Identity {
            version: self.version,
            object: Object::of(fields(&self.attributes)),
            is_importable: true,
        }
    }
}

impl Signature {
    fn function(&self, name: &str) -> Function {
        Function {
            name: name.to_owned(),
            doc: format!("{}\n\n{}", self.summary, self.description),
            deprecated: Some(self.deprecation_message.clone()).filter(|it| !it.is_empty()),
            subcategory: None,
            parameters: self.parameters.iter().map(Attribute::parameter).collect(),
            variadic: self.variadic_parameter.as_ref().map(Attribute::parameter),
            returns: type_of(&self.return_type),
        }
    }
}

/// From a type such as `["list", "string"]`. It does not say which attributes of an object may be null.
fn type_of(json: &Json) -> Type {
    let inner = &json[1];
    match (json.as_str().or(json[0].as_str()), inner) {
        (Some("bool"), _) => Type::Bool,
        (Some("number"), _) => Type::Number,
        (Some("string"), _) => Type::String,
        (Some("list"), _) => Type::List(type_of(inner).into()),
        (Some("set"), _) => Type::Set(type_of(inner).into()),
        (Some("map"), _) => Type::Map(type_of(inner).into()),
        (Some("tuple"), Json::Array(elements)) => {
            Type::Tuple(elements.iter().map(type_of).collect())
        }
        (Some("object"), Json::Object(attributes)) => Type::Object(Object::of(
            attributes
                .iter()
                .map(|(name, ty)| Field::new(name, type_of(ty), Presence::Optional)),
        )),
        _ => Type::Dynamic,
    }
}
