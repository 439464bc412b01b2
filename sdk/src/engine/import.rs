//! Importing an object, by its ID or its identity.

use super::instance::start_timeout;
use super::settle::settle_found;
use super::unrecorded::Unrecorded;
use super::{Call, ClientCapabilities, Encoded, Engine, Request, StoredInstance};
use crate::api::import::no_import;
use crate::api::scope::Scope;
use crate::registry::resource::ResourceType;
use crate::value::Value;
use crate::{Attributes, Deferral, Error, Operation, Result};
use std::sync::Arc;

pub(crate) struct ImportResourceState {
    pub(crate) type_name: String,
    pub(crate) id: String,
    /// Used instead of the ID, if there is one.
    pub(crate) identity: Encoded,
    pub(crate) host: ClientCapabilities,
}

#[derive(Default)]
pub(crate) struct Imported {
    pub(crate) type_name: String,
    pub(crate) instance: Option<StoredInstance>,
    pub(crate) deferred: Option<Deferral>,
}

impl Request for ImportResourceState {
    type Reply = Imported;

    fn purpose(&self) -> &'static str {
        "import the resource"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn may_be_deferred(&self) -> bool {
        self.host.deferral_allowed
    }

    fn defer(&self, reason: Deferral, _: &Engine, _: &Arc<Call>) -> Result<Imported> {
        Ok(Imported {
            deferred: Some(reason),
            ..Imported::default()
        })
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Imported> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        if let Some(reason) = engine.session.deferral(self.host) {
            return self.defer(reason, engine, call);
        }
        let scope = Arc::new(call.scope(&resource.object_type, Some(engine.session.client()?)));
        let mut found = self.find(resource, &scope, call)?.ok_or_else(|| {
            Error::new("Nothing to import")
                .detail("The provider found no object with this ID or identity.")
        })?;
        if let Some(hook) = engine.provider().hooks.after_read {
            // An import may leave to `read` what the hook needs, and the hook then runs again.
            let mut adjusted = found.clone();
            if hook(&mut adjusted, &scope).is_ok() {
                found = adjusted;
            }
        }
        let mut instance = settle_found(resource.schema(), found, "import", call);
        let schema = resource.schema();
        let unrecorded = Unrecorded::take_from(schema, &mut instance.state, &call.memory.gaps);
        schema.shape.store_zeros(&mut instance.state, &Value::Null);
        unrecorded.erase(schema, &mut instance.state);
        unrecorded.store(&mut instance.private);
        instance.private.store_notes(&call.memory.notes);
        Ok(Imported {
            type_name: self.type_name.clone(),
            instance: Some(instance.encode(resource, call)?),
            deferred: None,
        })
    }
}

impl ImportResourceState {
    fn find(
        &self,
        resource: &ResourceType,
        scope: &Arc<Scope>,
        call: &Call,
    ) -> Result<Option<Attributes>> {
        let identity = self.decode_identity(resource, call)?;
        start_timeout(resource, Operation::Read, &Value::Null, call);
        let options = &resource.options;
        if identity.is_null() {
            let import = options.import.as_ref().ok_or_else(|| no_import("an ID"))?;
            return import.call(&mut self.id.clone(), scope, &call.runner);
        }
        let importer = options
            .import_by_identity
            .as_ref()
            .ok_or_else(|| no_import("an identity"))?;
        importer.import.call(
            &mut Attributes::from_value_of_object(identity)?,
            scope,
            &call.runner,
        )
    }

    fn decode_identity(&self, resource: &ResourceType, call: &Call) -> Result<Value> {
        let Some(schema) = &resource.identity else {
            return Ok(Value::Null);
        };
        Ok(schema
            .shape
            .with_defaults(call.decode(schema, &self.identity, "identity")?))
    }
}
