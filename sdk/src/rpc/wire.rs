//! Values, paths and diagnostics to and from their messages.

use super::exchange::Exchange;
use super::pb;
use crate::diagnostic::{Diagnostic, Severity};
use crate::registry::resource::ResourceType;
use crate::schema::Schema;
use crate::value::{Path, Step, Value, ValueError};
use crate::{Error, Result};
use pb::attribute_path::step::Selector;

pub(super) fn undecodable(error: ValueError, what: &str) -> Error {
    Error::from(error).summary(format!("Cannot decode the {what} that Terraform sent"))
}

pub(super) fn packed(msgpack: Vec<u8>) -> Option<pb::DynamicValue> {
    Some(pb::DynamicValue {
        msgpack: msgpack.into(),
        ..Default::default()
    })
}

impl Exchange {
    pub(super) fn decode(
        &self,
        schema: &Schema,
        value: Option<pb::DynamicValue>,
        what: &str,
    ) -> Result<Value> {
        let value = value.unwrap_or_default();
        let is_json = value.msgpack.is_empty() && !value.json.is_empty();
        let decoded = if is_json {
            schema.decode_json(&value.json)
        } else {
            schema.decode_msgpack(&value.msgpack)
        };
        let decoded = decoded.map_err(|error| undecodable(error, what))?;
        self.call.learn_secrets(schema, &decoded);
        Ok(decoded)
    }

    pub(super) fn decode_meta(&self, meta: Option<pb::DynamicValue>) -> Result<Value> {
        let Some(declared) = &self.engine().provider.meta else {
            return Ok(Value::Null);
        };
        let schema = &declared.get()?.schema;
        Ok(schema
            .shape
            .with_defaults(self.decode(schema, meta, "provider_meta")?))
    }

    /// An attribute that does not fit its type is reported and sent as null, so the rest is kept.
    pub(super) fn encode(
        &self,
        schema: &Schema,
        mut value: Value,
    ) -> Result<Option<pb::DynamicValue>> {
        loop {
            let error = match schema.encode(&value) {
                Ok(msgpack) => return Ok(packed(msgpack)),
                Err(error) => error,
            };
            let culprit = match error.path().0.first() {
                Some(Step::Attribute(name)) => schema
                    .object()
                    .get(name)
                    .filter(|a| !a.is_absent(value.get(name))),
                _ => None,
            };
            let error = Error::from(error).summary("The provider made an invalid value");
            let Some(culprit) = culprit else {
                return Err(error);
            };
            self.call.diagnostics.fail(error);
            value.put(&culprit.name, culprit.absent());
        }
    }

    pub(super) fn encode_identity(
        &self,
        resource: &ResourceType,
        state: &Value,
    ) -> Option<pb::ResourceIdentityData> {
        let identity_data = self
            .encode(resource.identity.as_ref()?, resource.identity_of(state)?)
            .ok()?;
        Some(pb::ResourceIdentityData { identity_data })
    }
}

pub(super) fn stored_json(raw: &Option<pb::RawState>) -> Result<&[u8]> {
    let detail = match raw {
        Some(raw) if !raw.json.is_empty() => return Ok(&raw.json),
        Some(raw) if !raw.flatmap.is_empty() => {
            "It is in the flat format of Terraform 0.11. Apply once with Terraform 0.12 and the provider that wrote it."
        }
        _ => "Terraform sent none.",
    };
    Err(Error::new("Cannot read the stored state").detail(detail))
}

pub(super) fn path(path: Path) -> pb::AttributePath {
    let selectors = path.0.into_iter().map_while(|step| match step {
        Step::Attribute(name) => Some(Selector::AttributeName(name)),
        Step::Key(key) => Some(Selector::ElementKeyString(key)),
        Step::Index(index) => Some(Selector::ElementKeyInt(index as i64)),
        Step::Member => None,
    });
    pb::AttributePath {
        steps: selectors
            .map(|selector| pb::attribute_path::Step {
                selector: Some(selector),
            })
            .collect(),
    }
}

pub(super) fn diagnostics(all: Vec<Diagnostic>) -> Vec<pb::Diagnostic> {
    let convert = |found: Diagnostic| pb::Diagnostic {
        severity: match found.severity {
            Severity::Error => pb::diagnostic::Severity::Error.into(),
            Severity::Warning => pb::diagnostic::Severity::Warning.into(),
        },
        summary: found.summary,
        detail: found.detail,
        attribute: (!found.path.is_root()).then(|| path(found.path)),
    };
    all.into_iter().map(convert).collect()
}
