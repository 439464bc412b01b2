use super::settle::{Against, settle_strictly};
use super::{Engine, Instance};
use crate::api::scope::Scope;
use crate::engine::call::Call;
use crate::registry::resource::ResourceType;
use crate::value::Value;
use crate::{Error, Operation, Result};
use std::sync::Arc;

impl ResourceType {
    /// Starts the clock, if the resource has timeouts.
    pub(super) fn start_timeout(&self, operation: Operation, state: &Value, call: &Call) {
        if let Some(timeouts) = &self.options.timeouts {
            call.runner.start_timeout(timeouts.limit(operation, state));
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
            call.diagnostics.warn(Error::new("Resource not refreshed").detail(format!(
                "The provider's argument `{argument}` is not known until apply, so the plan uses the stored state."
            )));
            return Ok(prior);
        }
        let schema = resource.schema();
        let scope = Arc::new(Scope {
            meta,
            ..call.scope(&resource.object_type, Some(self.client()?))
        });
        resource.start_timeout(Operation::Read, &prior.state, call);
        let Some(found) =
            resource
                .handlers
                .read
                .call(&mut prior.attributes(schema)?, &scope, &call.runner)?
        else {
            // An error may have been reported without the handler failing.
            return Ok(if call.diagnostics.has_error() {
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
