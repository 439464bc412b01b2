use super::{Attribute, ObjectSchema, Shape, alias, dynamic_blocks};
use crate::value::{Path, Step, Type, Value, ValueError, json, msgpack};
use std::fmt;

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
    ty: Type,
    has_dynamic_blocks: bool,
    pub(crate) has_secrets: bool,
    pub(crate) has_unordered: bool,
    pub(crate) has_unreadable: bool,
}

impl Schema {
    pub(crate) fn new(object: ObjectSchema, role: Role) -> Self {
        let shape = Shape::object(object);
        let with_aliases = shape.any_attribute(&Attribute::has_alias).then(|| {
            let mut declared = shape.clone();
            alias::declare(&mut declared);
            declared
        });
        Self {
            role,
            ty: dynamic_blocks::wire_type(with_aliases.as_ref().unwrap_or(&shape)),
            with_aliases,
            has_dynamic_blocks: shape.any_attribute(&dynamic_blocks::is_dynamic_block),
            has_unreadable: shape.has_unreadable(),
            has_unordered: shape.any(&|it| it.unordered),
            has_secrets: shape.any(&Shape::is_secret),
            shape,
        }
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
        &self.ty
    }

    pub(crate) fn decode_json(&self, bytes: &[u8]) -> Result<Value, ValueError> {
        json::decode(bytes, &self.ty).map(|value| self.received(value))
    }

    /// Converts a value of the wire type to one of the shape.
    pub(crate) fn received(&self, value: Value) -> Value {
        self.merge_aliases(self.received_with_aliases(value))
    }

    pub(crate) fn received_with_aliases(&self, mut value: Value) -> Value {
        if self.has_dynamic_blocks {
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
        if !self.has_dynamic_blocks {
            return msgpack::encode(value, &self.ty);
        }
        let mut value = value.clone();
        dynamic_blocks::to_wire(self.declared_shape(), &mut value);
        msgpack::encode(&value, &self.ty)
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
