use super::{Attribute, ObjectSchema, Shape, alias, dynamic_blocks};
use crate::value::{Path, Step, Type, Value, ValueError, json, msgpack};
use std::fmt;
use std::sync::OnceLock;

/// What a schema describes, which decides the options that it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Provider,
    ProviderMeta,
    Resource,
    DataSource,
    Ephemeral,
    Action,
    List,
    Function,
}

impl Role {
    /// Whether the provider answers with a value of the schema.
    pub(crate) fn has_result(self) -> bool {
        matches!(self, Self::Resource | Self::DataSource | Self::Ephemeral)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Provider => "provider",
            Self::ProviderMeta => "provider_meta block",
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::Action => "action",
            Self::List => "list resource",
            Self::Function => "function",
        })
    }
}

/// A finished top-level schema, which reads and writes its values.
pub(crate) struct Schema {
    pub(crate) shape: Shape,
    /// The shape with an attribute for each alias, if there are any.
    with_aliases: Option<Shape>,
    pub(crate) role: Role,
    for_values: OnceLock<ForValues>,
}

/// What is needed only once there are values, which most types of a large provider never get.
struct ForValues {
    wire_type: Type,
    has_dynamic_blocks: bool,
    has_secrets: bool,
    has_unordered: bool,
    has_unreadable: bool,
}

impl Schema {
    pub(crate) fn new(object: ObjectSchema, role: Role) -> Self {
        let shape = Shape::object(object);
        let with_aliases = shape.any_attribute(&Attribute::has_alias).then(|| {
            let mut declared = shape.clone();
            alias::declare(&mut declared, role);
            declared
        });
        Self {
            role,
            with_aliases,
            shape,
            for_values: OnceLock::new(),
        }
    }

    fn for_values(&self) -> &ForValues {
        let shape = &self.shape;
        self.for_values.get_or_init(|| ForValues {
            wire_type: dynamic_blocks::wire_type(self.declared_shape()),
            has_dynamic_blocks: shape.any_attribute(&dynamic_blocks::is_dynamic_block),
            has_secrets: shape.any(&Shape::is_secret),
            has_unordered: shape.any(&|it| it.unordered),
            has_unreadable: shape.has_unreadable(),
        })
    }

    pub(crate) fn has_secrets(&self) -> bool {
        self.for_values().has_secrets
    }

    pub(crate) fn has_unordered(&self) -> bool {
        self.for_values().has_unordered
    }

    pub(crate) fn has_unreadable(&self) -> bool {
        self.for_values().has_unreadable
    }

    pub(crate) fn object(&self) -> &ObjectSchema {
        self.shape
            .as_object()
            .expect("a schema is made from an object")
    }

    pub(crate) fn has_aliases(&self) -> bool {
        self.with_aliases.is_some()
    }

    fn declared_shape(&self) -> &Shape {
        self.with_aliases.as_ref().unwrap_or(&self.shape)
    }

    /// The object as Terraform knows it, in which aliases are attributes.
    pub(crate) fn declared(&self) -> &ObjectSchema {
        self.declared_shape()
            .as_object()
            .expect("a schema is made from an object")
    }

    /// The type in which the host sends and takes its values.
    pub(crate) fn wire_type(&self) -> &Type {
        &self.for_values().wire_type
    }

    pub(crate) fn decode_json(&self, bytes: &[u8]) -> Result<Value, ValueError> {
        json::decode(bytes, self.wire_type()).map(|value| self.received(value))
    }

    /// Converts a value of the wire type to one of the shape.
    pub(crate) fn received(&self, value: Value) -> Value {
        self.merge_aliases(self.received_with_aliases(value))
    }

    pub(crate) fn received_with_aliases(&self, mut value: Value) -> Value {
        if self.for_values().has_dynamic_blocks {
            dynamic_blocks::from_wire(self.declared_shape(), &mut value);
        }
        value
    }

    pub(crate) fn merge_aliases(&self, mut value: Value) -> Value {
        if self.has_aliases() {
            alias::merge(&self.shape, &mut value);
        }
        value
    }

    pub(crate) fn mirror_aliases(&self, mut value: Value) -> Value {
        if self.has_aliases() {
            alias::mirror(&self.shape, &mut value);
        }
        value
    }

    /// Takes a value that has its aliases.
    pub(crate) fn encode(&self, value: &Value) -> Result<Vec<u8>, ValueError> {
        if !self.for_values().has_dynamic_blocks {
            return msgpack::encode(value, self.wire_type());
        }
        let mut value = value.clone();
        dynamic_blocks::to_wire(self.declared_shape(), &mut value);
        msgpack::encode(&value, self.wire_type())
    }

    /// The attribute at `path`, if Terraform checks its plan as one value: it is no block, and no
    /// part of a plain value.
    pub(crate) fn planned_attribute(&self, path: &Path) -> Option<&Attribute> {
        let (Step::Attribute(last), outer) = path.0.split_last()? else {
            return None;
        };
        let mut object = self.object();
        for step in outer {
            if let Step::Attribute(name) = step {
                object = object.get(name)?.nested()?.1;
            }
        }
        object.get(last).filter(|attribute| !attribute.block)
    }

    /// The shape at `path`, and the last attribute on the way there.
    pub(crate) fn locate(&self, path: &Path) -> Option<(&Attribute, &Shape)> {
        let (attribute, shape) =
            path.0
                .iter()
                .try_fold((None, &self.shape), |(last, shape), step| match step {
                    Step::Attribute(name) => shape
                        .as_object()?
                        .get(name)
                        .map(|found| (Some(found), &found.shape)),
                    _ => shape.element().map(|element| (last, element)),
                })?;
        Some((attribute?, shape))
    }
}
