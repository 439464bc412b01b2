//! Refreshing a resource.

use super::instance::{Instance, start_timeout};
use super::settle::{Expected, settle};
use super::unreadable::keep_unreadable;
use super::unrecorded::Unrecorded;
use super::{Call, ClientCapabilities, Encoded, Engine, Request, StoredInstance};
use crate::api::scope::{Memory, Scope};
use crate::registry::hooks::AfterRead;
use crate::registry::resource::ResourceType;
use crate::schema::Attribute;
use crate::value::Value;
use crate::{Attributes, Deferral, Error, Operation, Result};
use std::sync::Arc;

pub(crate) struct ReadResource {
    pub(crate) type_name: String,
    pub(crate) current: StoredInstance,
    pub(crate) provider_meta: Encoded,
    pub(crate) host: ClientCapabilities,
}

#[derive(Default)]
pub(crate) struct Refreshed {
    pub(crate) instance: StoredInstance,
    pub(crate) deferred: Option<Deferral>,
}

impl Request for ReadResource {
    type Reply = Refreshed;

    fn purpose(&self) -> &'static str {
        "read the resource"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn may_be_deferred(&self) -> bool {
        self.host.deferral_allowed
    }

    fn defer(&self, reason: Deferral, _: &Engine, _: &Arc<Call>) -> Result<Refreshed> {
        Ok(Refreshed {
            instance: self.current.clone(),
            deferred: Some(reason),
        })
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Refreshed> {
        engine.first_plan.note_refresh();
        let resource = engine.provider().resources.get(&self.type_name)?;
        if let Some(reason) = engine.session.deferral(self.host) {
            return self.defer(reason, engine, call);
        }
        let prior = Instance::decode(&self.current, resource, call)?;
        let meta = engine.decode_meta(&self.provider_meta, call)?;
        let mut instance = refresh(engine, resource, prior, meta, call)?.encode(resource, call)?;
        instance.identity = instance.identity.or(&self.current.identity);
        Ok(Refreshed {
            instance,
            deferred: None,
        })
    }

    /// A reply with no state would say that the object is gone.
    fn after_failure(&self, _: &Engine, _: &Arc<Call>) -> Refreshed {
        Refreshed {
            instance: self.current.clone(),
            deferred: None,
        }
    }
}

/// The hook may give the same object other arguments than it did before, as when a default tag has
/// changed. That is no reason to replace the object, so those that would replace it stay as they were read.
fn after_read(
    hook: AfterRead,
    found: &mut Attributes,
    mut stored: Attributes,
    scope: &Arc<Scope>,
) -> Result<()> {
    let as_read = found.clone();
    hook(found, scope)?;
    let attributes = scope
        .schema()
        .map_or(&[][..], |it| it.shape.attributes())
        .iter();
    let is_same = |it: &Attribute, a: &Attributes, b: &Attributes| {
        it.shape.means_same(a.value(&it.name), b.value(&it.name))
    };
    let replaces = |it: &Attribute| it.replace || it.shape.any_attribute(&|it| it.replace);
    let adjusted =
        Vec::from_iter(attributes.filter(|it| replaces(it) && !is_same(it, found, &as_read)));
    if adjusted.is_empty() {
        return Ok(());
    }
    hook(&mut stored, scope)?;
    for attribute in adjusted {
        if is_same(attribute, found, &stored) {
            found.set_value(&attribute.name, as_read.value(&attribute.name).clone());
        }
    }
    Ok(())
}

fn refresh(
    engine: &Engine,
    resource: &ResourceType,
    mut prior: Instance,
    meta: Value,
    call: &Call,
) -> Result<Instance> {
    if prior.state.is_null() {
        return Ok(prior);
    }
    if let Some(argument) = engine.session.unknown_argument() {
        call.diagnostics.warn(Error::new("Resource not refreshed").detail(format!(
            "The provider's argument `{argument}` is not known until apply, so the plan uses the stored state."
        )));
        return Ok(prior);
    }
    let schema = resource.schema();
    let scope = Arc::new(Scope {
        meta,
        ..call.scope(&resource.object_type, Some(engine.session.client()?))
    });
    start_timeout(resource, Operation::Read, &prior.state, call);
    let Memory { notes, gaps } = &*call.memory;
    let unrecorded = Unrecorded::load(&prior.private, schema, &prior.state);
    unrecorded.erase(schema, &mut prior.state);
    prior.private.load_notes(notes);
    let mut object = prior.attributes(schema, gaps)?;
    match resource
        .handlers
        .read
        .call(&mut object, &scope, &call.runner)?
    {
        Some(mut found) => {
            if let Some(hook) = engine.provider().hooks.after_read {
                after_read(hook, &mut found, prior.attributes(schema, gaps)?, &scope)?;
            }
            keep_unreadable(schema, &mut found, &prior.state);
            let settled = settle(
                schema,
                Expected::State(&prior.state),
                found,
                prior.private,
                call,
            );
            let mut read = settled.reporting_breaches("read", call);
            schema.shape.store_zeros(&mut read.state, &prior.state);
            unrecorded
                .renew(schema, &mut read.state, gaps)
                .store(&mut read.private);
            read.private.store_notes(notes);
            Ok(read)
        }
        // An error may have been reported without the handler failing.
        None if call.diagnostics.has_error() => Ok(prior),
        None => Ok(Instance::default()),
    }
}
