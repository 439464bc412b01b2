use super::settle::{Against, settle_strictly};
use super::{Engine, Instance, Private};
use crate::api::import::no_import;
use crate::engine::call::Call;
use crate::registry::resource::ResourceType;
use crate::value::Value;
use crate::{Attributes, Error, Operation, Result};
use std::sync::Arc;

impl Engine {
    /// Imports by `identity`, or by `id` if that is null.
    pub(crate) fn import(
        &self,
        resource: &ResourceType,
        id: &str,
        identity: Value,
        call: &Arc<Call>,
    ) -> Result<Instance> {
        let scope = Arc::new(call.scope(&resource.object_type, Some(self.client()?)));
        resource.start_timeout(Operation::Read, &Value::Null, call);
        let found = match resource.identity.as_ref().filter(|_| !identity.is_null()) {
            None => resource
                .options
                .import
                .as_ref()
                .ok_or_else(|| no_import("an ID"))?
                .call(&mut id.to_owned(), &scope, &call.runner)?,
            Some(schema) => {
                let importer = resource
                    .options
                    .import_by_identity
                    .as_ref()
                    .ok_or_else(|| no_import("an identity"))?;
                importer.import.call(
                    &mut Attributes::from_value_of_object(schema.shape.with_defaults(identity))?,
                    &scope,
                    &call.runner,
                )?
            }
        };
        let missing = || {
            Error::new("Nothing to import")
                .detail("The provider found no object with this ID or identity.")
        };
        Ok(resource.adopt(found.ok_or_else(missing)?, "import", call))
    }
}

impl ResourceType {
    /// The state for an object that Terraform has not seen before.
    pub(super) fn adopt(&self, found: Attributes, handler: &str, call: &Call) -> Instance {
        settle_strictly(
            self.schema(),
            (Against::State, &Value::Null),
            (found, handler),
            Private::default(),
            call,
        )
    }
}
