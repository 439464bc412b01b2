//! Planning. It starts from the configuration, not from the host's proposal, which pairs list
//! elements by index and set elements without regard to defaults.

use super::{Engine, Instance, replace};
use crate::api::call::Call;
use crate::api::context::Scope;
use crate::api::plan::Draft;
use crate::api::resource::ResourceType;
use crate::schema::compare::Likeness;
use crate::schema::pairing::Pairing;
use crate::schema::{Attribute, Kind, Schema, Shape};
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
            Carry::Everything.apply(&schema.shape, &mut draft.planned, &prior.state);
            is_changed = differs(resource, &draft.planned, &prior.state);
            if is_changed {
                draft.planned = desired.clone();
                Carry::Stable.apply(&schema.shape, &mut draft.planned, &prior.state);
                draft.replace = replace::reasons(&schema.shape, &desired, &prior.state);
            }
        }

        let scope = Scope::new(call, self.client_if_known()?, Some(&resource.object_type));
        let scope = Arc::new(Scope {
            config,
            prior: prior.state,
            desired,
            meta,
            ..scope
        });
        let mut draft = resource.handlers.plan(draft, &scope)?;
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
    Carry::Stable.apply(&schema.shape, &mut planned, &scope.prior);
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

/// What to take from the prior state. Spellings are taken either way, since a change with unknowns may
/// turn out to be none, and must then plan the same values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carry {
    /// Every computed value, to see whether anything is left that differs.
    Everything,
    /// Only those that survive an update.
    Stable,
}

impl Carry {
    pub(super) fn apply(self, shape: &Shape, planned: &mut Value, prior: &Value) {
        if prior.is_null() {
            return;
        }
        match (&shape.kind, planned) {
            (Kind::Object(object), Value::Map(entries)) => {
                for attribute in object
                    .attributes
                    .iter()
                    .filter(|attribute| !attribute.shape.write_only)
                {
                    if let Some(planned) = entries.get_mut(&*attribute.name) {
                        self.attribute(attribute, planned, prior.get(&attribute.name));
                    }
                }
            }
            (Kind::Map(element), Value::Map(entries)) => {
                entries
                    .iter_mut()
                    .for_each(|(key, planned)| self.apply(element, planned, prior.get(key)));
            }
            (Kind::List(element) | Kind::Set(element), Value::List(items) | Value::Set(items)) => {
                let partners = pair(shape, element, items, prior.items());
                for (planned, partner) in items.iter_mut().zip(partners) {
                    partner
                        .into_iter()
                        .for_each(|index| self.apply(element, planned, &prior.items()[index]));
                }
            }
            _ => {}
        }
    }

    fn attribute(self, attribute: &Attribute, planned: &mut Value, prior: &Value) {
        let shape = &attribute.shape;
        if planned.is_left_to_provider() {
            // A null that the type cannot hold is from a release without this field, so it may be filled.
            if self == Self::Everything
                || (attribute.keeps_value() && (shape.nullable || !prior.is_null()))
            {
                *planned = prior.clone();
            }
        } else if attribute.nested().is_some()
            && (attribute.block || shape.any_attribute(&Attribute::is_filled_in))
        {
            self.apply(shape, planned, prior);
        } else if !planned.is_null()
            && planned != prior
            && Likeness::Strict.holds(shape, planned, prior)
        {
            // Terraform takes the configured or the prior value of an attribute, but no mixture.
            *planned = prior.clone();
        }
    }
}

/// Makes only pairs that will still stand once the unknowns are known.
fn pair(
    collection: &Shape,
    element: &Shape,
    planned: &[Value],
    prior: &[Value],
) -> Vec<Option<usize>> {
    let pairing = Pairing::new(element, planned, prior);
    let has_unknown = || {
        planned
            .iter()
            .any(|item| item.any(&|value| value.is_unknown() && !value.is_left_to_provider()))
    };
    let pairing = match collection.kind {
        _ if element.attributes().iter().any(|attribute| attribute.key) => pairing.by_key(),
        Kind::List(_) if has_unknown() => pairing.in_place(Likeness::Lenient),
        Kind::List(_) => pairing
            .in_place(Likeness::Lenient)
            .by_likeness(Likeness::Lenient),
        _ if has_unknown() && element.any_attribute(&|attribute| attribute.optional) => pairing,
        _ => pairing.by_likeness(Likeness::Lenient),
    };
    pairing.into_partners()
}
