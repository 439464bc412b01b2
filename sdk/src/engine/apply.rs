//! Create, update and delete. On an error from here, [`Change::salvage`] says what to store.

use super::keep_prior::KeepPrior;
use super::plan::differs;
use super::settle::{Against, Breach, Fault, settle, settle_strictly};
use super::{Engine, Instance, Private};
use crate::api::resource::NoUpdate;
use crate::api::scope::Scope;
use crate::engine::call::Call;
use crate::registry::resource::{ResourceType, Update};
use crate::schema::Likeness;
use crate::schema::{Attribute, Pairing, Schema, Shape};
use crate::value::{Path, Step, Value, json};
use crate::{Attributes, Error, Operation, Result};
use std::sync::Arc;

/// The most of one computed value that an error quotes.
const QUOTED_CHARACTERS: usize = 200;

pub(crate) struct Change {
    pub(super) prior: Value,
    pub(super) planned: Value,
    pub(super) private: Private,
}

impl Change {
    pub(crate) fn new(prior: Value, mut planned: Value, private: Private) -> Self {
        // By now the host has supplied its unknowns, so the rest are the provider's.
        planned.replace_unknowns(&Value::UNKNOWN);
        // The private state of a create belongs to the object that it replaces.
        let private = if prior.is_null() {
            Private::default()
        } else {
            private
        };
        Self {
            prior,
            planned,
            private,
        }
    }
}

impl Engine {
    pub(crate) fn apply(
        &self,
        resource: &ResourceType,
        change: Change,
        config: Value,
        meta: Value,
        call: &Arc<Call>,
    ) -> Result<Instance> {
        let Change {
            prior,
            planned,
            private,
        } = change;
        let schema = resource.schema();
        let operation = match (prior.is_null(), planned.is_null()) {
            (true, true) => return Ok(Instance::default()),
            (true, false) => Operation::Create,
            (false, true) => Operation::Delete,
            (false, false) if differs(resource, &planned, &prior) => Operation::Update,
            (false, false) => {
                return Ok(Instance {
                    state: planned,
                    private,
                });
            }
        };
        let scope = call.scope(&resource.object_type, Some(self.client()?));
        let scope = Arc::new(Scope {
            config,
            prior,
            desired: planned,
            meta,
            ..scope
        });
        let (prior, planned, private_fields) =
            (&scope.prior, &scope.desired, private.fields(schema)?);
        let attributes = |value: Value| {
            Attributes::from_value_of_object(value).map(|it| it.with(&private_fields))
        };
        let failed = |error: Error| error.or_summary(|| format!("Cannot {operation} the resource"));

        if operation == Operation::Delete {
            resource.start_timeout(operation, prior, call);
            resource
                .handlers
                .delete
                .call(&mut attributes(prior.clone())?, &scope, &call.runner)
                .map_err(failed)?;
            return Ok(Instance::default());
        }
        resource.start_timeout(operation, planned, call);
        let mut object = planned.clone();
        if schema.has_secrets {
            supply_write_only(&schema.shape, &mut object, &scope.config);
        }
        let mut object = attributes(object)?;
        if operation == Operation::Create {
            if let Err(error) = resource
                .handlers
                .create
                .call(&mut object, &scope, &call.runner)
            {
                return Err(with_clues(failed(error), schema, planned, object, call));
            }
            return Ok(settle_strictly(
                schema,
                (Against::Plan, planned),
                (object, "create"),
                private,
                call,
            ));
        }
        let mut update = Update {
            object,
            prior: attributes(prior.clone())?,
        };
        let updated = resource
            .handlers
            .update
            .call(&mut update, &scope, &call.runner);
        let object = update.object;
        if let Err(error) = updated {
            call.learn_secrets(schema, &object.into_parts().0);
            let restated = error
                .cause::<NoUpdate>()
                .and_then(|_| restated(resource, planned, prior));
            return restated
                .map(|state| Instance { state, private })
                .ok_or_else(|| failed(error));
        }
        let (instance, breaches) = settle(schema, (Against::Plan, planned), object, private, call);
        breaches
            .iter()
            .filter(|breach| !predates_field(breach, prior))
            .for_each(|breach| call.diagnostics.fail(breach.explain("update")));
        Ok(instance)
    }
}

/// A resource with no `update` still gets one that changes nothing real: `[]` for null, or a `replace`
/// argument that an import did not record. This is the state after such an update.
fn restated(resource: &ResourceType, planned: &Value, prior: &Value) -> Option<Value> {
    let is_harmless = |it: &Attribute| {
        it.replace
            || resource.is_timeouts(it)
            || Likeness::Lenient.holds(&it.shape, planned.get(&it.name), prior.get(&it.name))
    };
    let (shape, mut state) = (&resource.schema().shape, planned.clone());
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
    fn lacks(value: &Value, steps: &[Step]) -> bool {
        match steps {
            [Step::Attribute(name)] => !value.is_null() && value.get(name).is_null(),
            [Step::Attribute(name), rest @ ..] => lacks(value.get(name), rest),
            [_, rest @ ..] => value.children().any(|element| lacks(element, rest)),
            [] => false,
        }
    }
    breach.fault == Fault::LeftUnset
        && breach.attribute.keeps_value()
        && lacks(prior, &breach.path.0)
}

/// With no checkpoint nothing is stored, since the object may be someone else's. The user gets what
/// is known of it instead.
fn with_clues(
    error: Error,
    schema: &Schema,
    planned: &Value,
    object: Attributes,
    call: &Call,
) -> Error {
    let actual = object.into_parts().0;
    call.learn_secrets(schema, &actual);
    let mut clues = Vec::new();
    if call.checkpoints.latest().is_none() {
        gather_clues(&schema.shape, planned, &actual, &Path::root(), &mut clues);
    }
    if clues.is_empty() {
        return error;
    }
    let advice = "Nothing was stored in state, but the object may exist. If so, import or delete it. Known so far:";
    error.detail(format!("{advice}\n{}", clues.join("\n")))
}

/// One line for each value that the plan left unknown, that is set now, and that is no secret.
fn gather_clues(
    shape: &Shape,
    planned: &Value,
    actual: &Value,
    path: &Path,
    clues: &mut Vec<String>,
) {
    if shape.is_secret() || actual.is_null() || planned.is_wholly_known() {
        return;
    }
    if planned.is_unknown() && !shape.any(&Shape::is_secret) {
        if let Ok(text) = json::plain(actual) {
            let text: String = text.chars().take(QUOTED_CHARACTERS).collect();
            clues.push(format!("  {path} = {text}"));
        }
        return;
    }
    for pair in Pairing::Position.pairs(shape, actual, planned) {
        let step = match pair.place.attribute() {
            Some(_) => pair.place.step(),
            None => Step::Member,
        };
        let planned = if planned.is_unknown() {
            planned
        } else {
            pair.other_or_null()
        };
        gather_clues(pair.shape, planned, pair.value, &path.with(step), clues);
    }
}
