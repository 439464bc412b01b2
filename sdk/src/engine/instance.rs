//! One resource instance: its state, its private state and its identity.

use super::private::Private;
use super::unrecorded::Unrecorded;
use super::{Call, Encoded};
use crate::registry::resource::ResourceType;
use crate::schema::Schema;
use crate::value::Value;
use crate::{Attributes, Gaps, Operation, Result};
use bytes::Bytes;

/// An instance as the host holds it.
#[derive(Clone, Default)]
pub(crate) struct StoredInstance {
    pub(crate) state: Encoded,
    pub(crate) private: Bytes,
    pub(crate) identity: Encoded,
}

/// A null state is no object. The identity is a view of the state, so the two cannot disagree.
#[derive(Clone, Default)]
pub(super) struct Instance {
    pub(super) state: Value,
    pub(super) private: Private,
}

impl Instance {
    pub(super) fn decode(
        stored: &StoredInstance,
        resource: &ResourceType,
        call: &Call,
    ) -> Result<Self> {
        Ok(Self {
            state: call.decode(resource.schema(), &stored.state, "state")?,
            private: Private::decode(&stored.private)?,
        })
    }

    pub(super) fn encode(self, resource: &ResourceType, call: &Call) -> Result<StoredInstance> {
        let mut stored = self.encode_whatever_its_size(resource, call)?;
        stored.state = stored.state.within_limit()?;
        Ok(stored)
    }

    pub(super) fn encode_whatever_its_size(
        mut self,
        resource: &ResourceType,
        call: &Call,
    ) -> Result<StoredInstance> {
        self.store_timeouts_for_sdkv2(resource);
        Ok(StoredInstance {
            identity: self.encode_identity(resource, call),
            state: call.encode_whatever_its_size(resource.schema(), self.state)?,
            private: self.private.encode().into(),
        })
    }

    /// SDKv2 takes the limits of a read or delete from private state, so going back to it needs them there.
    fn store_timeouts_for_sdkv2(&mut self, resource: &ResourceType) {
        let options = &resource.options;
        if let (Some(_), Some(timeouts)) = (options.sdkv2, &options.timeouts)
            && !self.state.is_null()
        {
            self.private
                .set_sdkv2_timeouts(timeouts.limits(&self.state));
        }
    }

    /// As a handler gets it: the state, joined by the private fields.
    pub(super) fn attributes(&self, schema: &Schema, gaps: &Gaps) -> Result<Attributes> {
        let mut state = Unrecorded::load(&self.private, schema, &self.state).with_stand_ins(
            schema,
            self.state.clone(),
            gaps,
        );
        schema.shape.erase_unwritten_zeros(&mut state, &Value::Null);
        self.private.join(state, schema)
    }

    /// Absent unless it has a whole identity.
    pub(super) fn encode_identity(&self, resource: &ResourceType, call: &Call) -> Encoded {
        let Some(schema) = &resource.identity else {
            return Encoded::Absent;
        };
        let identity = match &resource.options.computed_identity {
            Some(computed) => {
                let object = self.attributes(resource.schema(), &Gaps::default()).ok();
                object.and_then(&computed.of).unwrap_or_default()
            }
            None => {
                let names = schema.object().attributes.iter().map(|it| &it.name);
                Value::Map(
                    names
                        .map(|name| (name.to_string(), self.state.get(name).clone()))
                        .collect(),
                )
            }
        };
        if !identity.is_wholly_known() || identity.children().all(Value::is_null) {
            return Encoded::Absent;
        }
        call.encode(schema, identity).unwrap_or_default()
    }
}

/// Starts the clock, if the resource has timeouts.
pub(super) fn start_timeout(
    resource: &ResourceType,
    operation: Operation,
    state: &Value,
    call: &Call,
) {
    if let Some(timeouts) = &resource.options.timeouts
        && let Some(limit) = timeouts.limit(operation, state)
    {
        call.runner.start_timeout(limit);
    }
}
