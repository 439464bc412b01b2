//! Schemas as messages, in protocol 6's layout.

use super::pb;
use crate::api::function::Declared;
use crate::engine::describe::{ProviderSchema, Schemas, VersionedSchema};
use crate::schema::{Attribute, Flags, Kind, Nesting, ObjectSchema, Role, Shape, Text};
use crate::{Function, Protocol};
use bytes::Bytes;
use std::collections::BTreeMap;
use std::sync::Arc;

const MARKDOWN: i32 = pb::StringKind::Markdown as i32;

pub(super) const CAPABILITIES: pb::ServerCapabilities = pb::ServerCapabilities {
    plan_destroy: true,
    get_provider_schema_optional: true,
    move_resource_state: true,
    generate_resource_config: true,
};

pub(crate) fn provider(
    all: &ProviderSchema,
    protocol: Protocol,
) -> pb::get_provider_schema::Response {
    let one = |described: &VersionedSchema| schema(described, protocol);
    let many = |kind: &Schemas| -> BTreeMap<_, _> {
        kind.iter()
            .map(|(name, it)| (name.clone(), one(it)))
            .collect()
    };
    let actions = all.actions.iter().map(|(name, it)| {
        (
            name.clone(),
            pb::ActionSchema {
                schema: Some(one(it)),
            },
        )
    });
    pb::get_provider_schema::Response {
        provider: all.provider.as_ref().map(one),
        provider_meta: all.provider_meta.as_ref().map(one),
        resource_schemas: many(&all.resources),
        data_source_schemas: many(&all.data_sources),
        ephemeral_resource_schemas: many(&all.ephemerals),
        list_resource_schemas: many(&all.lists),
        action_schemas: actions.collect(),
        functions: functions(&all.functions),
        server_capabilities: Some(CAPABILITIES),
        diagnostics: Vec::new(),
    }
}

fn schema(described: &VersionedSchema, protocol: Protocol) -> pb::Schema {
    let object = described.schema.declared();
    let layout = Layout {
        protocol,
        role: described.schema.role,
        is_computed: false,
    };
    pb::Schema {
        version: described.version,
        block: Some(layout.block(object, &object.description, &object.deprecation)),
    }
}

#[derive(Clone, Copy)]
struct Layout {
    protocol: Protocol,
    role: Role,
    /// Whether this is in a computed block, in which Terraform wants everything computed, and so nothing
    /// required. Validation still demands what is.
    is_computed: bool,
}

impl Layout {
    fn block(
        &self,
        object: &ObjectSchema,
        description: &str,
        deprecation: &Option<Text>,
    ) -> pb::schema::Block {
        let attributes = object.attributes.iter().filter(|it| !it.block);
        let blocks = object.attributes.iter().filter(|it| it.block);
        pb::schema::Block {
            version: 0,
            attributes: attributes
                .map(|it| self.attribute(it, Flags::default()))
                .collect(),
            block_types: blocks.filter_map(|it| self.nested_block(it)).collect(),
            description: description.to_owned(),
            description_kind: MARKDOWN,
            deprecated: deprecation.is_some(),
            deprecation_message: advice(deprecation),
            computed: self.is_computed,
        }
    }

    fn nested_block(&self, block: &Attribute) -> Option<pb::schema::NestedBlock> {
        use pb::schema::nested_block::NestingMode as Mode;
        let (nesting, object) = block.nested()?;
        let inside = Self {
            is_computed: self.is_computed || block.shape.computed,
            ..*self
        };
        let (min, max) = match block.block_limits(nesting) {
            _ if inside.is_computed && nesting == Nesting::Single => (0, 0),
            (_, max) if inside.is_computed => (0, max),
            limits => limits,
        };
        let mode = match nesting {
            Nesting::Single => Mode::Single,
            Nesting::Group => Mode::Group,
            Nesting::List => Mode::List,
            Nesting::Set => Mode::Set,
            Nesting::Map => Mode::Map,
        };
        Some(pb::schema::NestedBlock {
            type_name: block.name.to_string(),
            block: Some(inside.block(object, block.described(), &block.deprecation)),
            nesting: mode.into(),
            min_items: min as i64,
            max_items: max as i64,
        })
    }

    fn attribute(&self, attribute: &Attribute, parent: Flags) -> pb::schema::Attribute {
        let flags = attribute.flags(self.role, parent);
        let nested_type = self.nested_type(attribute, flags);
        let (r#type, sensitive) = match nested_type {
            Some(_) => (Bytes::new(), attribute.is_sensitive_itself()),
            None => (type_of(&attribute.shape), attribute.is_sensitive_anywhere()),
        };
        pb::schema::Attribute {
            name: attribute.name.to_string(),
            r#type,
            nested_type,
            description: attribute.described().to_owned(),
            description_kind: MARKDOWN,
            required: flags.required && !self.is_computed,
            optional: flags.optional || (flags.required && self.is_computed),
            computed: flags.computed || self.is_computed,
            write_only: flags.write_only,
            sensitive,
            deprecated: attribute.deprecation.is_some(),
            deprecation_message: advice(&attribute.deprecation),
        }
    }

    fn nested_type(&self, attribute: &Attribute, flags: Flags) -> Option<pb::schema::Object> {
        use pb::schema::object::NestingMode as Mode;
        let (nesting, object) = attribute
            .nested()
            .filter(|_| self.protocol == Protocol::V6)?;
        let mode = match nesting {
            Nesting::Single | Nesting::Group => Mode::Single,
            Nesting::List => Mode::List,
            Nesting::Set => Mode::Set,
            Nesting::Map => Mode::Map,
        };
        Some(pb::schema::Object {
            attributes: object
                .attributes
                .iter()
                .map(|it| self.attribute(it, flags))
                .collect(),
            nesting: mode.into(),
            ..Default::default()
        })
    }
}

fn type_of(shape: &Shape) -> Bytes {
    match shape.kind {
        // By far the most common, so worth not building.
        Kind::String => Bytes::from_static(b"\"string\""),
        _ => shape.ty().to_json_text().into(),
    }
}

fn advice(deprecation: &Option<Text>) -> String {
    deprecation.as_deref().unwrap_or_default().to_owned()
}

pub(super) fn functions(all: &[Arc<Function>]) -> BTreeMap<String, pb::Function> {
    all.iter()
        .map(|it| (it.name.to_string(), function(it)))
        .collect()
}

fn function(function: &Function) -> pb::Function {
    let parameters = function.parameters.iter();
    pb::Function {
        parameters: parameters
            .clone()
            .filter(|it| !it.is_variadic)
            .map(parameter)
            .collect(),
        variadic_parameter: parameters.clone().find(|it| it.is_variadic).map(parameter),
        r#return: Some(pb::function::Return {
            r#type: type_of(&function.returns),
        }),
        summary: function.summary(),
        description: function.description.to_string(),
        description_kind: MARKDOWN,
        deprecation_message: advice(&function.deprecation),
    }
}

fn parameter(parameter: &Declared) -> pb::function::Parameter {
    pb::function::Parameter {
        name: parameter.name.to_string(),
        r#type: type_of(&parameter.shape),
        allow_null_value: parameter.allows_null(),
        allow_unknown_values: false,
        description: parameter.description.to_string(),
        description_kind: MARKDOWN,
    }
}

pub(crate) fn identities(all: &Schemas) -> BTreeMap<String, pb::ResourceIdentitySchema> {
    all.iter()
        .map(|(name, it)| (name.clone(), identity(it)))
        .collect()
}

fn identity(described: &VersionedSchema) -> pb::ResourceIdentitySchema {
    let attributes = described
        .schema
        .object()
        .attributes
        .iter()
        .map(
            |attribute| pb::resource_identity_schema::IdentityAttribute {
                name: attribute.name.to_string(),
                r#type: type_of(&attribute.shape),
                required_for_import: attribute.is_required_for_import(),
                optional_for_import: !attribute.is_required_for_import(),
                description: attribute.description.to_string(),
            },
        );
    pb::ResourceIdentitySchema {
        version: described.version,
        identity_attributes: attributes.collect(),
    }
}
