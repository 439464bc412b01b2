//! Schemas as messages. They are made in protocol 6's layout, and rearranged for protocol 5.

use super::{pb, v5};
use crate::api::function::Declared;
use crate::registry::catalog::flawed;
use crate::registry::provider::ProviderType;
use crate::schema::{Attribute, Nesting, ObjectSchema, Role, Schema, Shape, Text, check};
use crate::{Function, Protocol, Result};
use bytes::Bytes;
use std::collections::BTreeMap;

const MARKDOWN: i32 = pb::StringKind::Markdown as i32;

pub(super) const CAPABILITIES: pb::ServerCapabilities = pb::ServerCapabilities {
    plan_destroy: true,
    get_provider_schema_optional: true,
    move_resource_state: true,
    generate_resource_config: true,
};

fn type_of(shape: &Shape) -> Bytes {
    use crate::schema::Kind;
    match shape.kind {
        Kind::String => Bytes::from_static(b"\"string\""),
        _ => shape.ty().to_json().to_string().into(),
    }
}

fn advice(deprecation: &Option<Text>) -> String {
    deprecation.as_deref().unwrap_or_default().to_owned()
}

/// The flags that a nested attribute passes on to everything inside it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    read_only: bool,
    write_only: bool,
}

struct Describer {
    protocol: Protocol,
    flaws: Vec<String>,
}

impl Describer {
    fn schema(&mut self, schema: &Schema, version: i64) -> pb::Schema {
        if self.protocol == Protocol::V5 {
            self.flaws.extend(check::protocol_5_flaws(schema));
        }
        let object = schema.object();
        pb::Schema {
            version,
            block: Some(self.block(
                object,
                schema.role,
                &object.description,
                &object.deprecation,
            )),
        }
    }

    fn all<'a>(
        &mut self,
        schemas: impl Iterator<Item = (&'a str, &'a Schema)>,
    ) -> BTreeMap<String, pb::Schema> {
        schemas
            .map(|(name, schema)| (name.to_owned(), self.schema(schema, 0)))
            .collect()
    }

    fn block(
        &self,
        object: &ObjectSchema,
        role: Role,
        description: &str,
        deprecation: &Option<Text>,
    ) -> pb::schema::Block {
        let attributes = object
            .attributes
            .iter()
            .filter(|attribute| !attribute.block);
        let blocks = object.attributes.iter().filter(|attribute| attribute.block);
        pb::schema::Block {
            version: 0,
            attributes: attributes
                .map(|attribute| self.attribute(attribute, role, Inherited::default()))
                .collect(),
            block_types: blocks
                .filter_map(|block| self.nested_block(block, role))
                .collect(),
            description: description.to_owned(),
            description_kind: MARKDOWN,
            deprecated: deprecation.is_some(),
            deprecation_message: advice(deprecation),
        }
    }

    fn nested_block(&self, block: &Attribute, role: Role) -> Option<pb::schema::NestedBlock> {
        use pb::schema::nested_block::NestingMode as Mode;
        let (nesting, object) = block.nested()?;
        let once = usize::from(block.is_required());
        let (mode, (min, max)) = match nesting {
            Nesting::Single => (Mode::Single, (once, once)),
            Nesting::Group => (Mode::Group, (0, 0)),
            Nesting::List => (Mode::List, block.item_limits()),
            Nesting::Set => (Mode::Set, block.item_limits()),
            Nesting::Map => (Mode::Map, (0, 0)),
        };
        Some(pb::schema::NestedBlock {
            type_name: block.name.to_string(),
            block: Some(self.block(object, role, block.described(), &block.deprecation)),
            nesting: mode.into(),
            min_items: min as i64,
            max_items: max as i64,
        })
    }

    fn attribute(
        &self,
        attribute: &Attribute,
        role: Role,
        from_parent: Inherited,
    ) -> pb::schema::Attribute {
        use pb::schema::object::NestingMode as Mode;
        let shape = &attribute.shape;
        let read_only = from_parent.read_only || attribute.is_read_only();
        let write_only = from_parent.write_only || shape.write_only;
        let required = !read_only && attribute.is_required();
        let nested = attribute.nested().filter(|_| self.protocol == Protocol::V6);
        let nested_type = nested.map(|(nesting, object)| pb::schema::Object {
            attributes: object
                .attributes
                .iter()
                .map(|a| {
                    self.attribute(
                        a,
                        role,
                        Inherited {
                            read_only,
                            write_only,
                        },
                    )
                })
                .collect(),
            nesting: match nesting {
                Nesting::Single | Nesting::Group => Mode::Single.into(),
                Nesting::List => Mode::List.into(),
                Nesting::Set => Mode::Set.into(),
                Nesting::Map => Mode::Map.into(),
            },
            ..Default::default()
        });
        let has_default = attribute.default.is_some() && role.has_result() && !write_only;
        pb::schema::Attribute {
            name: attribute.name.to_string(),
            r#type: if nested.is_some() {
                Bytes::new()
            } else {
                type_of(shape)
            },
            description: attribute.described().to_owned(),
            description_kind: MARKDOWN,
            required,
            optional: !required && !read_only,
            computed: read_only || shape.computed || has_default,
            // A plain type has no flags inside it, so a secret anywhere hides the whole.
            sensitive: match nested {
                Some(_) => shape.sensitive || shape.innermost().sensitive,
                None => shape.any(&|inner| inner.sensitive),
            },
            deprecated: attribute.deprecation.is_some(),
            deprecation_message: advice(&attribute.deprecation),
            write_only,
            nested_type,
        }
    }
}

pub(crate) fn describe(
    provider: &ProviderType,
    protocol: Protocol,
) -> Result<pb::get_provider_schema::Response> {
    provider.check()?;
    let mut describer = Describer {
        protocol,
        flaws: Vec::new(),
    };
    let resources = provider.resources.iter();
    let resources = resources.map(|(name, it)| {
        (
            name.to_owned(),
            describer.schema(it.schema(), it.options.state.version()),
        )
    });
    let described = pb::get_provider_schema::Response {
        resource_schemas: resources.collect(),
        provider: Some(describer.schema(&provider.config.get()?.schema, 0)),
        provider_meta: provider
            .meta
            .as_ref()
            .map(|it| it.get())
            .transpose()?
            .map(|it| describer.schema(&it.schema, 0)),
        data_source_schemas: describer.all(provider.data_sources.schemas()),
        ephemeral_resource_schemas: describer.all(provider.ephemerals.schemas()),
        list_resource_schemas: describer.all(provider.lists.schemas()),
        action_schemas: (describer.all(provider.actions.schemas()).into_iter())
            .map(|(name, schema)| {
                (
                    name,
                    pb::ActionSchema {
                        schema: Some(schema),
                    },
                )
            })
            .collect(),
        functions: functions(provider),
        server_capabilities: Some(CAPABILITIES),
        diagnostics: Vec::new(),
    };
    if describer.flaws.is_empty() {
        Ok(described)
    } else {
        Err(flawed(&describer.flaws))
    }
}

pub(super) fn functions(provider: &ProviderType) -> BTreeMap<String, pb::Function> {
    let parameter = |parameter: &Declared| pb::function::Parameter {
        name: parameter.name.to_string(),
        r#type: type_of(&parameter.shape),
        allow_null_value: parameter.allows_null(),
        allow_unknown_values: false,
        description: parameter.description.to_string(),
        description_kind: MARKDOWN,
    };
    let describe = |function: &Function| pb::Function {
        parameters: function
            .parameters
            .iter()
            .filter(|it| !it.is_variadic)
            .map(parameter)
            .collect(),
        variadic_parameter: function
            .parameters
            .iter()
            .find(|it| it.is_variadic)
            .map(parameter),
        r#return: Some(pb::function::Return {
            r#type: type_of(&function.returns),
        }),
        summary: function.summary(),
        description: function.description.to_string(),
        description_kind: MARKDOWN,
        deprecation_message: advice(&function.deprecation),
    };
    provider
        .functions
        .iter()
        .map(|(name, function)| (name.to_owned(), describe(function)))
        .collect()
}

pub(crate) fn identities(provider: &ProviderType) -> BTreeMap<String, pb::ResourceIdentitySchema> {
    let describe = |attribute: &Attribute| pb::resource_identity_schema::IdentityAttribute {
        name: attribute.name.to_string(),
        r#type: type_of(&attribute.shape),
        required_for_import: attribute.is_required_for_import(),
        optional_for_import: !attribute.is_required_for_import(),
        description: attribute.description.to_string(),
    };
    let described = provider.resources.iter().filter_map(|(name, resource)| {
        let identity_attributes = resource
            .identity
            .as_ref()?
            .object()
            .attributes
            .iter()
            .map(describe)
            .collect();
        Some((
            name.to_owned(),
            pb::ResourceIdentitySchema {
                version: resource.options.identity.version(),
                identity_attributes,
            },
        ))
    });
    described.collect()
}

pub(super) fn for_protocol_5(
    six: pb::get_provider_schema::Response,
) -> v5::get_provider_schema::Response {
    fn block(six: pb::schema::Block) -> v5::schema::Block {
        let attribute = |six: pb::schema::Attribute| v5::schema::Attribute {
            name: six.name,
            r#type: six.r#type,
            description: six.description,
            required: six.required,
            optional: six.optional,
            computed: six.computed,
            sensitive: six.sensitive,
            description_kind: six.description_kind,
            deprecated: six.deprecated,
            write_only: six.write_only,
            deprecation_message: six.deprecation_message,
        };
        let nested = |six: pb::schema::NestedBlock| v5::schema::NestedBlock {
            type_name: six.type_name,
            block: six.block.map(block),
            nesting: six.nesting,
            min_items: six.min_items,
            max_items: six.max_items,
        };
        v5::schema::Block {
            version: six.version,
            attributes: six.attributes.into_iter().map(attribute).collect(),
            block_types: six.block_types.into_iter().map(nested).collect(),
            description: six.description,
            description_kind: six.description_kind,
            deprecated: six.deprecated,
            deprecation_message: six.deprecation_message,
        }
    }
    let schema = |six: pb::Schema| v5::Schema {
        version: six.version,
        block: six.block.map(block),
    };
    let all = |six: BTreeMap<String, pb::Schema>| {
        six.into_iter()
            .map(|(name, it)| (name, schema(it)))
            .collect()
    };
    v5::get_provider_schema::Response {
        provider: six.provider.map(schema),
        provider_meta: six.provider_meta.map(schema),
        resource_schemas: all(six.resource_schemas),
        data_source_schemas: all(six.data_source_schemas),
        ephemeral_resource_schemas: all(six.ephemeral_resource_schemas),
        list_resource_schemas: all(six.list_resource_schemas),
        action_schemas: (six.action_schemas.into_iter())
            .map(|(name, action)| {
                (
                    name,
                    v5::ActionSchema {
                        schema: action.schema.map(schema),
                    },
                )
            })
            .collect(),
        functions: six.functions,
        server_capabilities: six.server_capabilities,
        diagnostics: six.diagnostics,
    }
}
