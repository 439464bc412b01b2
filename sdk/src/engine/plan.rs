//! Planning. It starts from the configuration, not from the host's proposal, which pairs list
//! elements by index and set elements without regard to defaults.

use super::alias::Written;
use super::desired::desired;
use super::instance::Instance;
use super::plan_steps::plan;
use super::private::Private;
use super::spelling::Spellings;
use super::unrecorded::Unrecorded;
use super::{Call, ClientCapabilities, Encoded, Engine, Request, StoredInstance, replace};
use crate::api::plan::Draft;
use crate::api::scope::Scope;
use crate::registry::handler::Handler;
use crate::schema::{Schema, list_names};
use crate::value::{Path, Value};
use crate::{Deferral, Error, Protocol, Result};
use bytes::Bytes;
use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) struct PlanResourceChange {
    pub(crate) type_name: String,
    pub(crate) prior: StoredInstance,
    /// Of the first plan, if this is the one just before the apply and the host has kept that.
    pub(crate) first_private: Bytes,
    pub(crate) config: Encoded,
    pub(crate) provider_meta: Encoded,
    pub(crate) host: ClientCapabilities,
}

#[derive(Default)]
pub(crate) struct PlannedChange {
    pub(crate) planned: StoredInstance,
    pub(crate) requires_replace: Vec<Path>,
    pub(crate) deferred: Option<Deferral>,
}

impl Request for PlanResourceChange {
    type Reply = PlannedChange;

    fn purpose(&self) -> &'static str {
        "plan the resource"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn may_be_deferred(&self) -> bool {
        self.host.deferral_allowed
    }

    fn defer(&self, reason: Deferral, engine: &Engine, call: &Arc<Call>) -> Result<PlannedChange> {
        Ok(PlannedChange {
            deferred: Some(reason),
            ..self.plan_with(&[], engine, call)?
        })
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<PlannedChange> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        let mut hooks = Vec::from_iter(&engine.provider().hooks.plan);
        hooks.push(&resource.handlers.plan);
        self.plan_with(&hooks, engine, call)
    }
}

impl PlanResourceChange {
    fn plan_with(
        &self,
        hooks: &[&Handler<Draft>],
        engine: &Engine,
        call: &Call,
    ) -> Result<PlannedChange> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        let schema = resource.schema();
        let Instance {
            state: prior,
            mut private,
        } = Instance::decode(&self.prior, resource, call)?;
        let mut config = call.decode_config(schema, &self.config)?;
        let written = Written::decode(schema, &self.config)?;
        written.honour_ignored_changes(&mut config, &prior);
        if !self.host.computed_blocks_allowed || engine.protocol == Protocol::V5 {
            refuse_unwritten_computed_blocks(schema, &mut config)?;
        }
        let stored = schema.has_unordered().then(|| prior.clone());
        let mut desired = desired(schema, config.clone());
        let unrecorded = Unrecorded::load(&private, schema, &prior);
        let reasons = replacement_reasons(schema, &desired, &prior, &unrecorded);
        let assumed = unrecorded.prior_for(schema, prior, &desired, &config, &call.memory.gaps);
        if reasons.is_empty() {
            warn_of_trust(assumed.taken_on_trust, call);
        }
        let ignored = unrecorded.fill_ignored(schema, &mut desired, &call.memory.gaps);
        let scope = Arc::new(Scope {
            desired,
            config,
            prior: assumed.state,
            meta: engine.decode_meta(&self.provider_meta, call)?,
            ..call.scope(&resource.object_type, engine.session.client_if_known()?)
        });

        let mut draft = Draft {
            private: private.fields(schema)?,
            first_private: (!self.first_private.is_empty())
                .then(|| Private::decode(&self.first_private)?.fields(schema))
                .transpose()?,
            replace: reasons,
            ..Draft::default()
        };
        let spellings = Spellings {
            protocol: engine.protocol,
        };
        plan(resource, hooks, spellings, &mut draft, &scope, call)?;
        ignored.erase(schema, &mut draft.planned);
        if let Some(stored) = stored {
            engine
                .first_plan
                .keep_stored_order(&schema.shape, &mut draft, stored, &scope.config);
        }
        // Echoed on create too: the delete half of a replacement gets the create's private state.
        private.absorb(&draft.private.into_value()?)?;

        let mut planned = Instance {
            state: draft.planned,
            private,
        }
        .encode(resource, call)?;
        planned.state = written.keep_unknowns(planned.state, call)?;
        if !scope.prior.is_null() {
            planned.identity = planned.identity.or(&self.prior.identity);
        }
        Ok(PlannedChange {
            planned,
            requires_replace: draft.replace,
            deferred: engine.session.deferral(self.host),
        })
    }
}

/// An older host would refuse the blocks that the provider adds.
fn refuse_unwritten_computed_blocks(schema: &Schema, config: &mut Value) -> Result<()> {
    let mut unwritten = None;
    schema.shape.visit_objects(config, &mut |object, value| {
        let mut computed = object
            .attributes
            .iter()
            .filter(|it| it.block && it.shape.computed);
        unwritten = unwritten.take().or(computed
            .find(|it| it.is_absent(value.get(&it.name)))
            .map(|it| it.name.clone()));
    });
    unwritten.map_or(Ok(()), |name| {
        Err(Error::new("Missing block").detail(format!(
            "Write a `{name}` block. Only with Terraform 1.16 or later can the provider choose it."
        )))
    })
}

fn warn_of_trust(names: BTreeSet<String>, call: &Call) {
    if names.is_empty() {
        return;
    }
    call.diagnostics.warn(Error::new("Stored without being checked").detail(format!(
        "The import could not read {}. This plan stores the configured value or the default, and does not give \
it to the object. If the object has another, write a value that can be updated, or apply with `-replace`.",
        list_names(names, "or")
    )));
}

fn replacement_reasons(
    schema: &Schema,
    desired: &Value,
    prior: &Value,
    unrecorded: &Unrecorded,
) -> Vec<Path> {
    if prior.is_null() || desired.is_null() {
        return Vec::new();
    }
    if unrecorded.is_empty() {
        return replace::reasons(&schema.shape, desired, prior);
    }
    let assumed = unrecorded.as_if_created_with(schema, prior.clone(), desired);
    replace::reasons(&schema.shape, desired, &assumed)
}
