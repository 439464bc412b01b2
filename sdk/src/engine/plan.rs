//! Planning. It starts from the configuration, not from the host's proposal, which pairs list
//! elements by index and set elements without regard to defaults.

use super::keep_prior::KeepPrior;
use super::{Engine, Instance, replace};
use crate::api::plan::Draft;
use crate::api::scope::Scope;
use crate::engine::call::Call;
use crate::registry::resource::ResourceType;
use crate::schema::{Attribute, Schema};
use crate::value::{Path, Value};
use crate::{Error, Result};
use std::sync::Arc;

impl Engine {
    /// Returns the planned instance, and the paths that force its replacement.
    pub(crate) fn plan(
        &self,
        resource: &ResourceType,
        prior: Instance,
        config: Value,
        meta: Value,
        call: &Arc<Call>,
    ) -> Result<(Instance, Vec<Path>)> {
        let schema = resource.schema();
        let desired = desired(schema, config.clone());
        let is_update = !prior.state.is_null() && !config.is_null();
        let mut draft = Draft {
            private: prior.private.fields(schema)?,
            ..Draft::default()
        };
        let mut is_changed = true;
        draft.planned = desired.clone();
        if is_update {
            KeepPrior::AllComputed.apply(&schema.shape, &mut draft.planned, &prior.state);
            is_changed = differs(resource, &draft.planned, &prior.state);
            if is_changed {
                draft.planned = desired.clone();
                KeepPrior::Stable.apply(&schema.shape, &mut draft.planned, &prior.state);
                draft.replace = replace::reasons(&schema.shape, &desired, &prior.state);
            }
        }

        let scope = call.scope(&resource.object_type, self.client_if_known()?);
        let scope = Arc::new(Scope {
            config,
            prior: prior.state,
            desired,
            meta,
            ..scope
        });
        resource
            .handlers
            .plan
            .call(&mut draft, &scope, &call.runner)?;
        if !is_changed
            && (differs(resource, &draft.planned, &scope.prior) || !draft.replace.is_empty())
        {
            reopen(schema, &mut draft, &scope);
        }
        erase_write_only(schema, &mut draft.planned);
        make_replacement_visible(schema, &mut draft, &scope)?;

        // Echoed on create too: the delete half of a replacement gets the create's private state.
        let mut private = prior.private;
        let (notes, errors) = draft.private.into_parts();
        errors.into_iter().next().map_or(Ok(()), Err)?;
        private.absorb(&notes)?;
        Ok((
            Instance {
                state: draft.planned,
                private,
            },
            draft.replace,
        ))
    }
}

/// The configuration with its defaults, and an open unknown wherever the provider decides.
pub(super) fn desired(schema: &Schema, config: Value) -> Value {
    let mut desired = schema.shape.with_defaults(config);
    schema
        .shape
        .visit_objects(&mut desired, &mut |object, value| {
            for attribute in object
                .attributes
                .iter()
                .filter(|attribute| attribute.shape.computed)
            {
                if value.get(&attribute.name).is_null() {
                    value.put(&attribute.name, Value::UNKNOWN);
                }
            }
        });
    desired
}

pub(super) fn erase_write_only(schema: &Schema, value: &mut Value) {
    if schema.has_secrets {
        schema.shape.visit_objects(value, &mut |object, value| {
            object
                .attributes
                .iter()
                .filter(|a| a.shape.write_only)
                .for_each(|a| value.put(&a.name, Value::Null));
        });
    }
}

/// Whether there is anything for `update` to do: timeouts and write-only values are not.
pub(super) fn differs(resource: &ResourceType, planned: &Value, prior: &Value) -> bool {
    if planned == prior {
        return false;
    }
    let schema = resource.schema();
    let mut erased = None;
    if schema.shape.any(&|shape| shape.write_only) {
        erase_write_only(schema, erased.insert(planned.clone()));
    }
    let planned = erased.as_ref().unwrap_or(planned);
    let counts = |a: &&Attribute| !resource.is_timeouts(a);
    schema
        .object()
        .attributes
        .iter()
        .filter(counts)
        .any(|a| planned.get(&a.name) != prior.get(&a.name))
}

/// The hook turned no change into an update, which may also change the other computed values.
fn reopen(schema: &Schema, draft: &mut Draft, scope: &Scope) {
    let mut planned = scope.desired.clone();
    KeepPrior::Stable.apply(&schema.shape, &mut planned, &scope.prior);
    for path in &draft.decided {
        if let Some(slot) = path.find_mut(&mut planned) {
            *slot = path.find(&draft.planned).clone();
        }
    }
    draft.planned = planned;
}

/// Terraform ignores a reason for replacement unless the value there changes.
fn make_replacement_visible(schema: &Schema, draft: &mut Draft, scope: &Scope) -> Result<()> {
    let asked = std::mem::take(&mut draft.replace);
    draft.replace = asked
        .iter()
        .filter(|path| path.find(&draft.planned) != path.find(&scope.prior))
        .cloned()
        .collect();
    if let Some(reason) = asked.first().filter(|_| draft.replace.is_empty()) {
        let others = schema
            .object()
            .attributes
            .iter()
            .map(|attribute| Path::root().attribute(&attribute.name));
        let mut candidates = asked.iter().cloned().chain(others);
        let stand_in = candidates.find(|path| path.find(&scope.desired).is_left_to_provider()).ok_or_else(|| {
            Error::new("Bug in the provider").detail(format!(
                "The plan hook replaces the resource because of `{reason}`, which does not change. Terraform \
                 allows that only for a resource with a `Computed` field."
            ))
        })?;
        stand_in
            .find_mut(&mut draft.planned)
            .into_iter()
            .for_each(|slot| *slot = Value::UNKNOWN);
        draft.replace.push(stand_in);
    }
    draft.replace.sort();
    draft.replace.dedup();
    Ok(())
}
