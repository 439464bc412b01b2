//! Private state: a JSON object whose values are base64 of JSON, as in HashiCorp's Go framework, so
//! that either can take over from the other. Entries that no field claims are kept as they are.

use crate::field::PRIVATE_PREFIX;
use crate::schema::Schema;
use crate::value::{Value, ValueError};
use crate::{Attributes, Error, Notes, Operation, Result};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;
use std::time::Duration;

/// No field can have this name.
const NOTES: &str = "tfsdk.notes";
const SDKV2_TIMEOUTS: &str = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0";

#[derive(Clone, Default)]
pub(super) struct Private(BTreeMap<String, Box<RawValue>>);

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new("Invalid private state").detail(format!(
        "The provider's private data for this resource is unusable: {cause}."
    ))
}

impl Private {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        // HashiCorp's older SDK stores `null`.
        let entries = serde_json::from_slice::<Option<_>>(bytes)
            .map_err(|error| invalid(ValueError::from_serde(&error)))?;
        Ok(Self(entries.unwrap_or_default()))
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        if self.0.is_empty() {
            Vec::new()
        } else {
            serde_json::to_vec(&self.0).expect("raw JSON under string keys")
        }
    }

    /// An entry of the SDK's own.
    pub(super) fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let text: String = serde_json::from_str(self.0.get(name)?.get()).ok()?;
        serde_json::from_slice(&BASE64_STANDARD.decode(text).ok()?).ok()
    }

    /// Sets or removes an entry of the SDK's own.
    pub(super) fn set(&mut self, name: &str, value: Option<&impl Serialize>) {
        let json = value.and_then(|value| serde_json::to_vec(value).ok());
        match json.and_then(|json| to_raw_value(&BASE64_STANDARD.encode(json)).ok()) {
            Some(raw) => self.0.insert(name.to_owned(), raw),
            None => self.0.remove(name),
        };
    }

    pub(super) fn load_notes(&self, notes: &Notes) {
        notes.replace_all(self.get(NOTES).unwrap_or_default());
    }

    pub(super) fn store_notes(&mut self, notes: &Notes) {
        self.set(NOTES, Some(&notes.all()).filter(|it| !it.is_empty()));
    }

    /// As plain JSON, in nanoseconds.
    pub(super) fn set_sdkv2_timeouts(
        &mut self,
        limits: impl Iterator<Item = (Operation, Duration)>,
    ) {
        let in_nanoseconds = |limit: Duration| i64::try_from(limit.as_nanos()).unwrap_or(i64::MAX);
        let limits =
            limits.map(|(operation, limit)| (operation.to_string(), in_nanoseconds(limit)));
        let raw = to_raw_value(&BTreeMap::from_iter(limits)).expect("numbers under string keys");
        self.0.insert(SDKV2_TIMEOUTS.to_owned(), raw);
    }

    /// The entries that the schema's private fields claim.
    pub(super) fn fields(&self, schema: &Schema) -> Result<Attributes> {
        let mut fields = Attributes::new();
        for (name, raw) in schema
            .object()
            .private
            .iter()
            .filter_map(|name| self.0.get_key_value(*name))
        {
            let bytes = serde_json::from_str::<String>(raw.get())
                .ok()
                .and_then(|text| BASE64_STANDARD.decode(text).ok());
            let json = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
            let json =
                json.ok_or_else(|| invalid(format_args!("`{name}` is not base64 of JSON")))?;
            fields.set_value(&format!("{PRIVATE_PREFIX}{name}"), Value::String(json));
        }
        Ok(fields)
    }

    /// `state`, with the private fields among its attributes.
    pub(super) fn join(&self, state: Value, schema: &Schema) -> Result<Attributes> {
        Ok(Attributes::from_value_of_object(state)?.with(&self.fields(schema)?))
    }

    /// Stores the private fields in `object`.
    pub(super) fn absorb(&mut self, object: &Value) -> Result<()> {
        let Value::Map(entries) = object else {
            return Ok(());
        };
        for (name, json) in entries
            .iter()
            .filter_map(|(name, json)| name.strip_prefix(PRIVATE_PREFIX).zip(json.as_str()))
        {
            if json == "null" {
                self.0.remove(name);
                continue;
            }
            let raw = to_raw_value(&BASE64_STANDARD.encode(json))?;
            self.0.insert(name.to_owned(), raw);
        }
        Ok(())
    }
}

/// Opens private state with one field, `a`, and stores it again.
#[cfg(fuzzing)]
pub fn reencode_private(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut object = crate::schema::ObjectSchema::new("");
    object.private("a");
    let mut private = Private::decode(bytes)?;
    let fields = private.fields(&Schema::new(object, crate::schema::Role::Resource))?;
    fields.private::<serde_json::Value>("a")?;
    private
        .absorb(&fields.into_parts().0)
        .map(|()| private.encode())
}
