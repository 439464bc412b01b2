//! Stored JSON, of this version or an earlier one, to current state and identity.

use super::desired::erase_write_only;
use super::rename::{convert_old_form, under_all_names};
use super::respell::restore_spellings;
use super::settle::settle_converted;
use super::{Call, Encoded, Engine, RawState, Request};
use crate::field::erase_placeholders;
use crate::registry::resource::ResourceType;
use crate::registry::timeouts;
use crate::schema::Schema;
use crate::value::{Type, Value, json};
use crate::{Error, Result};
use std::sync::Arc;

/// More than this could hold up other calls.
const TRIVIAL_STATE_BYTES: usize = 4096;

pub(crate) struct UpgradeResourceState {
    pub(crate) type_name: String,
    pub(crate) version: i64,
    pub(crate) state: RawState,
}

impl Request for UpgradeResourceState {
    type Reply = Encoded;

    fn purpose(&self) -> &'static str {
        "upgrade the stored state"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Terraform asks this of every resource in every plan, and nearly always it is a small state of the
    /// current version. With the schema built, that runs none of the author's code, unless a type must
    /// be asked whether it holds `""` or another of SDKv2's zeros.
    fn is_trivial(&self, engine: &Engine) -> bool {
        let resource = engine
            .provider
            .get()
            .and_then(|provider| provider.resources.get_if_built(&self.type_name));
        let is_current = resource.is_some_and(|it| {
            it.options.state.version() == self.version && it.options.sdkv2.is_none()
        });
        is_current && matches!(&self.state, RawState::Json(json) if is_small_and_plain(json))
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Encoded> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        let state = upgrade(resource, self.version, self.state.json()?, call)?;
        call.encode(resource.schema(), state)
    }
}

fn is_small_and_plain(json: &[u8]) -> bool {
    json.len() <= TRIVIAL_STATE_BYTES && !json.windows(2).any(|pair| pair == b"\"\"")
}

pub(super) fn upgrade(
    resource: &ResourceType,
    version: i64,
    json: &[u8],
    call: &Call,
) -> Result<Value> {
    let schema = resource.schema();
    let Some(convert) = resource.options.state.upgrade_from(version)? else {
        return open_current(schema, &under_all_names(&schema.shape, json));
    };
    let converted = convert_old_form(convert, &schema.shape, json)?;
    let mut state = settle_converted(schema, converted, "the state upgrade", call).state;
    restore_timeouts(resource, &mut state, json);
    restore_spellings(&schema.shape, &mut state, json);
    Ok(state)
}

/// Fields that the writer did not have get their defaults, so that they plan no change.
fn open_current(schema: &Schema, json: &[u8]) -> Result<Value> {
    let mut stored = schema.decode_json(json).map_err(|error| {
        Error::from(error).summary("Cannot read the stored state").detail(
            "If this attribute changed type between releases, the provider needs a state upgrade. The state has not \
             been changed.",
        )
    })?;
    if stored.is_null() {
        return Err(Error::new("Cannot read the stored state").detail("It is null."));
    }
    erase_placeholders(&schema.shape, &mut stored);
    let mut state = schema.shape.with_defaults(stored);
    erase_write_only(schema, &mut state);
    Ok(state)
}

/// The author's structs know nothing of `timeouts`.
pub(super) fn restore_timeouts(resource: &ResourceType, state: &mut Value, json: &[u8]) {
    let mut attributes = resource.schema().object().attributes.iter();
    let Some(block) = attributes.find(|it| resource.is_timeouts(it)) else {
        return;
    };
    let only_timeouts = Type::Object([(timeouts::BLOCK.to_owned(), block.shape.ty())].into());
    let stored = json::decode(json, &only_timeouts).unwrap_or_default();
    let mut limits = stored.get(timeouts::BLOCK).clone();
    erase_placeholders(&block.shape, &mut limits);
    state.put(timeouts::BLOCK, limits);
}

pub(crate) struct UpgradeResourceIdentity {
    pub(crate) type_name: String,
    pub(crate) version: i64,
    pub(crate) identity: RawState,
}

impl Request for UpgradeResourceIdentity {
    type Reply = Encoded;

    fn purpose(&self) -> &'static str {
        "upgrade the stored identity"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Encoded> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        let schema = resource
            .identity
            .as_ref()
            .ok_or_else(|| Error::new("This resource type has no identity"))?;
        let json = self.identity.json()?;
        let identity = match resource.options.identity.upgrade_from(self.version)? {
            Some(convert) => {
                let converted = convert_old_form(convert, &schema.shape, json)?;
                let mut identity =
                    settle_converted(schema, converted, "the identity upgrade", call).state;
                restore_spellings(&schema.shape, &mut identity, json);
                identity
            }
            None => schema.decode_json(&under_all_names(&schema.shape, json))?,
        };
        call.encode(schema, identity)
    }
}
