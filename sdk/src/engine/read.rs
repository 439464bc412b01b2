use super::settle::{Against, settle_strictly};
use super::{Engine, Instance};
use crate::api::call::Call;
use crate::api::context::Scope;
use crate::api::resource::ResourceType;
use crate::value::Value;
use crate::{Error, Operation, Result};
use std::sync::Arc;

impl ResourceType {
    /// Starts the clock, if the resource has timeouts.
    pub(super) fn start_timeout(&self, operation: Operation, state: &Value, call: &Call) {
        if let Some(timeouts) = &self.options.timeouts {
            call.limit_to(timeouts.limit(operation, state));
        }
    }
}

impl Engine {
    pub(crate) fn read(
        &self,
        resource: &ResourceType,
        prior: Instance,
        meta: Value,
        call: &Arc<Call>,
    ) -> Result<Instance> {
        if prior.state.is_null() {
            return Ok(prior);
        }
        if let Some(argument) = self.waiting_for() {
            call.warn(Error::new("Resource not refreshed").detail(format!(
                "The provider's argument `{argument}` is not known until apply, so the plan uses the stored state."
            )));
            return Ok(prior);
        }
        let schema = resource.schema();
        let scope = Arc::new(Scope {
            meta,
            ..Scope::new(call, Some(self.client()?), Some(&resource.object_type))
        });
        resource.start_timeout(Operation::Read, &prior.state, call);
        let Some(found) = resource.handlers.read(prior.attributes(schema)?, &scope)? else {
            // An error may have been reported without the handler failing.
            return Ok(if call.has_failed() {
                prior
            } else {
                Instance::default()
            });
        };
        Ok(settle_strictly(
            schema,
            (Against::State, &prior.state),
            (found, "read"),
            prior.private,
            call,
        ))
    }
}
