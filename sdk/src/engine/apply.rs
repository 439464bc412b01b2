//! Create, update and delete. After an error, `salvage` says what to store.

use super::breach::{Breach, Fault};
use super::clues::{say_if_object_may_exist, with_clues};
use super::desired::needs_update;
use super::instance::{Instance, start_timeout};
use super::keep_prior::KeepPrior;
use super::private::Private;
use super::salvage::salvage;
use super::settle::{Expected, settle};
use super::unreadable::keep_unreadable;
use super::unrecorded::Unrecorded;
use super::{Call, Encoded, Engine, Request, StoredInstance, identity};
use crate::api::resource::NoUpdate;
use crate::api::scope::{Memory, Scope};
use crate::registry::resource::{ResourceType, Update};
use crate::schema::{Attribute, Likeness, Pairing, Shape};
use crate::value::{Step, Value};
use crate::{Attributes, Error, Operation, Result};
use std::sync::Arc;

pub(crate) struct ApplyResourceChange {
    pub(crate) type_name: String,
    pub(crate) prior_state: Encoded,
    pub(crate) planned: StoredInstance,
    pub(crate) config: Encoded,
    pub(crate) provider_meta: Encoded,
}

/// The reply is the only record of what was done, so it is sent whatever its size.
impl Request for ApplyResourceChange {
    type Reply = StoredInstance;

    fn purpose(&self) -> &'static str {
        "apply the change"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<StoredInstance> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        let (mut prior, mut planned) = self.decode(resource, call)?;
        let (schema, Memory { notes, gaps }) = (resource.schema(), &*call.memory);
        prior.private.load_notes(notes);
        let config = call.decode_config(resource.schema(), &self.config)?;
        // What an import could not read may be taken to be as planned, and so be no work for `update`.
        let unrecorded = Unrecorded::load(&prior.private, schema, &prior.state);
        prior.state = unrecorded
            .prior_for(schema, prior.state, &planned, &config, gaps)
            .state;
        unrecorded
            .less_recorded(schema, &mut planned)
            .store(&mut prior.private);
        let ignored = unrecorded.fill_ignored(schema, &mut planned, gaps);
        let meta = engine.decode_meta(&self.provider_meta, call)?;
        let reply = |mut applied: Instance| {
            ignored.erase(schema, &mut applied.state);
            if !applied.state.is_null() {
                applied.private.store_notes(notes);
            }
            let keeps_identity =
                resource.options.computed_identity.is_some() && !applied.state.is_null();
            let mut stored = applied.encode_whatever_its_size(resource, call)?;
            if keeps_identity {
                stored.identity = stored.identity.or(&self.planned.identity);
            }
            Ok(stored)
        };
        let Some(operation) = operation_for(resource, &prior.state, &planned) else {
            return reply(Instance {
                state: planned,
                ..prior
            });
        };
        let scope = Arc::new(Scope {
            config,
            prior: prior.state,
            desired: planned,
            meta,
            ..call.scope(&resource.object_type, Some(engine.session.client()?))
        });
        let change = Change {
            resource,
            scope,
            private: prior.private,
            call,
        };
        let applied = match operation {
            Operation::Create => change.create(),
            Operation::Delete => change.delete(),
            _ => change.update(),
        };
        reply(applied?)
    }

    fn after_failure(&self, engine: &Engine, call: &Arc<Call>) -> StoredInstance {
        self.salvaged(engine, call)
            .unwrap_or_else(|_| StoredInstance {
                state: self.prior_state.clone(),
                ..self.planned.clone()
            })
    }
}

impl ApplyResourceChange {
    /// The prior instance, and the planned state.
    fn decode(&self, resource: &ResourceType, call: &Call) -> Result<(Instance, Value)> {
        let state = call.decode(resource.schema(), &self.prior_state, "state")?;
        let mut planned = call.decode(resource.schema(), &self.planned.state, "plan")?;
        // By now the host has supplied its unknowns, so the rest are the provider's.
        planned.replace_unknowns(&Value::UNKNOWN);
        let mut private = Private::decode(&self.planned.private)?;
        if state.is_null() {
            // The private state of a create belongs to the object that it replaces.
            private = Private::default();
        }
        Ok((Instance { state, private }, planned))
    }

    fn salvaged(&self, engine: &Engine, call: &Call) -> Result<StoredInstance> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        let (prior, planned) = self.decode(resource, call)?;
        if prior.state.is_null() {
            say_if_object_may_exist(call);
        }
        let mut salvaged = salvage(resource.schema(), prior, &planned, call);
        let unrecorded = Unrecorded::load(&salvaged.private, resource.schema(), &salvaged.state);
        unrecorded
            .less_recorded(resource.schema(), &mut salvaged.state)
            .store(&mut salvaged.private);
        salvaged.private.store_notes(&call.memory.notes);
        salvaged.encode_whatever_its_size(resource, call)
    }
}

/// `None` if no handler has anything to do.
fn operation_for(resource: &ResourceType, prior: &Value, planned: &Value) -> Option<Operation> {
    match (prior.is_null(), planned.is_null()) {
        (true, true) => None,
        (true, false) => Some(Operation::Create),
        (false, true) => Some(Operation::Delete),
        (false, false) => needs_update(resource, planned, prior).then_some(Operation::Update),
    }
}

/// A change that a handler must carry out. The plan is the scope's `desired`.
struct Change<'a> {
    resource: &'a ResourceType,
    scope: Arc<Scope>,
    private: Private,
    call: &'a Call,
}

impl Change<'_> {
    fn create(self) -> Result<Instance> {
        let Self {
            resource,
            ref scope,
            call,
            ..
        } = self;
        let schema = resource.schema();
        call.runner.spare_until_stored();
        start_timeout(resource, Operation::Create, &scope.desired, call);
        let mut object = self.planned_object()?;
        if let Err(error) = resource
            .handlers
            .create
            .call(&mut object, scope, &call.runner)
        {
            return Err(self.failed_create(error, &object));
        }
        keep_unreadable(schema, &mut object, &scope.desired);
        let settled = settle(
            schema,
            Expected::Plan(&scope.desired),
            object,
            self.private,
            call,
        );
        Ok(settled.reporting_breaches("create", call))
    }

    fn failed_create(&self, error: Error, object: &Attributes) -> Error {
        let schema = self.resource.schema();
        let actual = object.to_partial_value();
        self.call.learn_secrets(schema, &actual);
        let error = failed(Operation::Create, error);
        match self.call.checkpoints.latest() {
            Some(_) => error,
            None => with_clues(error, &schema.shape, &self.scope.desired, &actual),
        }
    }

    fn update(self) -> Result<Instance> {
        let Self {
            resource,
            ref scope,
            call,
            ..
        } = self;
        let schema = resource.schema();
        start_timeout(resource, Operation::Update, &scope.desired, call);
        let mut update = Update {
            object: self.planned_object()?,
            prior: self.prior_object()?,
        };
        if let Err(error) = resource
            .handlers
            .update
            .call(&mut update, scope, &call.runner)
        {
            call.learn_secrets(schema, &update.object.to_partial_value());
            return self.failed_update(error);
        }
        keep_unreadable(schema, &mut update.object, &scope.desired);
        let mut settled = settle(
            schema,
            Expected::Plan(&scope.desired),
            update.object,
            self.private,
            call,
        );
        settled
            .breaches
            .retain(|breach| !predates_field(breach, &scope.prior));
        identity::warn_if_changed(resource, &scope.prior, &settled.instance.state, call);
        Ok(settled.reporting_breaches("update", call))
    }

    fn failed_update(self, error: Error) -> Result<Instance> {
        if error.cause::<NoUpdate>().is_some()
            && let Some(state) =
                state_after_empty_update(self.resource, &self.scope.desired, &self.scope.prior)
        {
            return Ok(Instance {
                state,
                private: self.private,
            });
        }
        Err(failed(Operation::Update, error))
    }

    fn delete(self) -> Result<Instance> {
        let Self {
            resource,
            ref scope,
            call,
            ..
        } = self;
        start_timeout(resource, Operation::Delete, &scope.prior, call);
        let deleted = resource
            .handlers
            .delete
            .call(&mut self.prior_object()?, scope, &call.runner);
        deleted.map_err(|error| failed(Operation::Delete, error))?;
        Ok(Instance::default())
    }

    fn planned_object(&self) -> Result<Attributes> {
        let schema = self.resource.schema();
        let mut planned = self.scope.desired.clone();
        if schema.has_secrets() {
            supply_write_only(&schema.shape, &mut planned, &self.scope.config);
        }
        schema
            .shape
            .erase_unwritten_zeros(&mut planned, &self.written());
        self.private.join(planned, schema)
    }

    fn prior_object(&self) -> Result<Attributes> {
        let schema = self.resource.schema();
        let mut prior = self.scope.prior.clone();
        schema
            .shape
            .erase_unwritten_zeros(&mut prior, &self.written());
        self.private.join(prior, schema)
    }

    /// The configuration with its defaults, where there are zeros to hold against it.
    fn written(&self) -> Value {
        match self.resource.options.sdkv2 {
            Some(_) => self
                .resource
                .schema()
                .shape
                .with_defaults(self.scope.config.clone()),
            None => Value::Null,
        }
    }
}

fn failed(operation: Operation, error: Error) -> Error {
    error.or_summary(|| format!("Cannot {operation} the resource"))
}

/// A resource with no `update` still gets one that changes nothing real: `[]` for null, or a `replace`
/// argument that an import did not record. `None` if this one does change something.
fn state_after_empty_update(
    resource: &ResourceType,
    planned: &Value,
    prior: &Value,
) -> Option<Value> {
    let is_harmless = |it: &Attribute| {
        it.replace
            || resource.is_timeouts(it)
            || Likeness::Lenient.holds(&it.shape, planned.get(&it.name), prior.get(&it.name))
    };
    let shape = &resource.schema().shape;
    let mut state = planned.clone();
    KeepPrior::AllComputed.apply(shape, &mut state, prior);
    (shape.attributes().iter().all(is_harmless) && state.is_wholly_known()).then_some(state)
}

/// Write-only values are only in the configuration. They cannot be inside a set.
fn supply_write_only(shape: &Shape, planned: &mut Value, config: &Value) {
    if shape.write_only {
        *planned = shape.with_defaults(config.clone());
        return;
    }
    Pairing::Position.visit_pairs(shape, planned, config, |pair| {
        let config = pair.other_or_null();
        supply_write_only(pair.shape, pair.value, config);
    });
}

/// `update` need not fill a stable field that the prior state is too old to have.
fn predates_field(breach: &Breach<'_>, prior: &Value) -> bool {
    breach.fault == Fault::LeftUnset
        && breach.attribute.keeps_value()
        && lacks(prior, &breach.path.0)
}

/// Whether the attribute at the end of `steps` is null, in any element on the way.
fn lacks(value: &Value, steps: &[Step]) -> bool {
    match steps {
        [Step::Attribute(name)] => !value.is_null() && value.get(name).is_null(),
        [Step::Attribute(name), rest @ ..] => lacks(value.get(name), rest),
        [_, rest @ ..] => value.children().any(|element| lacks(element, rest)),
        [] => false,
    }
}
