//! Values as the host sends and takes them. They stay encoded until the engine knows their schema,
//! and a failed call can then send them back exactly as they came.

use super::{Call, Engine};
use crate::schema::{Attribute, Role, Schema};
use crate::value::limits::MAX_MESSAGE_BYTES;
use crate::value::{Step, Type, Value, ValueError, json, msgpack};
use crate::{Error, Result};
use bytes::Bytes;

/// Terraform's `DynamicValue`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Encoded {
    #[default]
    Absent,
    Msgpack(Bytes),
    Json(Bytes),
}

impl Encoded {
    pub(crate) fn decode_as(&self, ty: &Type) -> Result<Value, ValueError> {
        match self {
            Self::Absent => Ok(Value::Null),
            Self::Msgpack(bytes) => msgpack::decode(bytes, ty),
            Self::Json(bytes) => json::decode(bytes, ty),
        }
    }

    pub(super) fn or(self, other: &Self) -> Self {
        match self {
            Self::Absent => other.clone(),
            present => present,
        }
    }

    /// Refuses a value that the host would not take.
    pub(super) fn within_limit(self) -> Result<Self> {
        if self.size() > MAX_MESSAGE_BYTES {
            return Err(too_large("reply", &self.describe_size()));
        }
        Ok(self)
    }

    /// A plan's request holds the configuration, the prior state and the proposed one. Were that
    /// more than the host can send, the object could be created and never planned again.
    fn check_fits_three_times(&self) -> Result<()> {
        if self.size() > MAX_MESSAGE_BYTES / 3 {
            let size = format!("{} A plan holds it three times.", self.describe_size());
            return Err(too_large("configuration", &size));
        }
        Ok(())
    }

    fn size(&self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Msgpack(bytes) | Self::Json(bytes) => bytes.len(),
        }
    }

    fn describe_size(&self) -> String {
        format!("It is {} MiB.", self.size().div_ceil(1 << 20))
    }
}

pub(crate) fn too_large(what: &str, size: &str) -> Error {
    Error::new(format!("The {what} is too large")).detail(size).detail(format!(
        "A message may hold {} GiB. Keep large data out of attributes: refer to it by a path or URL, or split it \
         over several resources.",
        MAX_MESSAGE_BYTES.div_ceil(1 << 30)
    ))
}

/// State or an identity as it was stored, perhaps by another release.
#[derive(Clone, Default)]
pub(crate) enum RawState {
    #[default]
    Absent,
    Json(Bytes),
    Flatmap,
}

impl RawState {
    pub(super) fn json(&self) -> Result<&[u8]> {
        let detail = match self {
            Self::Json(json) => return Ok(json),
            Self::Flatmap => {
                "It is in the flat format of Terraform 0.11. Apply once with Terraform 0.12 and the provider that wrote it."
            }
            Self::Absent => "Terraform sent none.",
        };
        Err(Error::new("Cannot read the stored state").detail(detail))
    }
}

pub(super) fn undecodable(error: ValueError, what: &str) -> Error {
    Error::from(error).summary(format!("Cannot decode the {what} that Terraform sent"))
}

impl Call {
    /// `what` names the value in an error.
    pub(crate) fn decode(&self, schema: &Schema, sent: &Encoded, what: &str) -> Result<Value> {
        let value = sent
            .decode_as(schema.wire_type())
            .map_err(|error| undecodable(error, what))?;
        let value = schema.received(value);
        self.learn_secrets(schema, &value);
        Ok(value)
    }

    pub(super) fn decode_config(&self, schema: &Schema, sent: &Encoded) -> Result<Value> {
        if schema.role == Role::Resource {
            sent.check_fits_three_times()?;
        }
        self.decode(schema, sent, "configuration")
    }

    pub(super) fn encode(&self, schema: &Schema, value: Value) -> Result<Encoded> {
        self.encode_whatever_its_size(schema, value)?.within_limit()
    }

    /// An attribute that does not fit its type is reported and sent as null, so the rest is kept.
    pub(super) fn encode_whatever_its_size(
        &self,
        schema: &Schema,
        value: Value,
    ) -> Result<Encoded> {
        self.encode_with_aliases(schema, schema.mirror_aliases(value))
    }

    /// For a value whose aliases are already as they should be sent.
    pub(super) fn encode_with_aliases(&self, schema: &Schema, mut value: Value) -> Result<Encoded> {
        loop {
            let error = match schema.encode(&value) {
                Ok(bytes) => return Ok(Encoded::Msgpack(bytes.into())),
                Err(error) => error,
            };
            let culprit = attribute_at_fault(schema, &error, &value);
            let error = Error::from(error).summary("The provider made an invalid value");
            let Some(culprit) = culprit else {
                return Err(error);
            };
            self.diagnostics.fail(error);
            value.put(&culprit.name, culprit.absent());
        }
    }
}

fn attribute_at_fault<'s>(
    schema: &'s Schema,
    error: &ValueError,
    value: &Value,
) -> Option<&'s Attribute> {
    let Some(Step::Attribute(name)) = error.path().0.first() else {
        return None;
    };
    schema
        .declared()
        .get(name)
        .filter(|attribute| !attribute.is_absent(value.get(name)))
}

impl Engine {
    pub(super) fn decode_meta(&self, sent: &Encoded, call: &Call) -> Result<Value> {
        let Some(declared) = &self.provider().meta else {
            return Ok(Value::Null);
        };
        let schema = &declared.get()?.schema;
        Ok(schema
            .shape
            .with_defaults(call.decode(schema, sent, "provider_meta")?))
    }
}
