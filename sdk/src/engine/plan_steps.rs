//! From the desired object to the planned one: what is kept from the prior state, before and after
//! the hooks have their say.

use super::desired::{erase_write_only, needs_update};
use super::keep_prior::KeepPrior;
use super::spelling::Spellings;
use super::{Call, replace};
use crate::api::plan::Draft;
use crate::api::scope::Scope;
use crate::registry::handler::Handler;
use crate::registry::resource::ResourceType;
use crate::schema::Schema;
use crate::value::{Path, Value};
use crate::{Error, Result};
use std::sync::Arc;

/// The steps of a plan, in order.
pub(super) fn plan(
    resource: &ResourceType,
    hooks: &[&Handler<Draft>],
    spellings: Spellings,
    draft: &mut Draft,
    scope: &Arc<Scope>,
    call: &Call,
) -> Result<()> {
    let schema = resource.schema();
    let mut wanted = scope.desired.clone();
    spellings.keep(&schema.shape, &mut wanted, &scope.prior);

    let unchanged = plan_no_change(resource, &wanted, &scope.prior);
    let was_unchanged = unchanged.is_some();
    if was_unchanged {
        draft.replace.clear();
    }
    draft.planned =
        unchanged.unwrap_or_else(|| keeping(KeepPrior::Stable, schema, &wanted, &scope.prior));
    let own_reasons = draft.replace.clone();
    for hook in hooks {
        hook.call(draft, scope, &call.runner)?;
    }
    withdraw_excused(schema, &own_reasons, draft, scope);
    if resource.options.is_never_updated && draft.replace.is_empty() {
        undo_decisions(draft, &scope.prior, call);
    }
    if !was_unchanged && !draft.kept.is_empty() {
        replan_with_kept(resource, wanted.clone(), draft, scope);
    }
    if was_unchanged && is_change(resource, draft, scope) {
        replan_as_update(schema, &wanted, draft, scope);
    }
    spellings.withhold_unsettled(&schema.shape, &mut draft.planned, &scope.prior);
    erase_write_only(schema, &mut draft.planned);
    schema.shape.store_zeros(&mut draft.planned, &scope.prior);
    make_replacement_visible(schema, draft, scope)
}

/// The plan, if the object exists and is as the configuration wants it.
fn plan_no_change(resource: &ResourceType, wanted: &Value, prior: &Value) -> Option<Value> {
    if prior.is_null() || wanted.is_null() {
        return None;
    }
    let planned = keeping(KeepPrior::AllComputed, resource.schema(), wanted, prior);
    (!needs_update(resource, &planned, prior)).then_some(planned)
}

fn keeping(keep: KeepPrior, schema: &Schema, wanted: &Value, prior: &Value) -> Value {
    let mut planned = wanted.clone();
    keep.apply(&schema.shape, &mut planned, prior);
    planned
}

fn is_change(resource: &ResourceType, draft: &Draft, scope: &Scope) -> bool {
    !draft.replace.is_empty() || needs_update(resource, &draft.planned, &scope.prior)
}

/// A collection is named as a whole, so a hook's excuse for a field in it needs a second look.
fn withdraw_excused(schema: &Schema, own_reasons: &[Path], draft: &mut Draft, scope: &Scope) {
    if draft.excused.is_empty() {
        return;
    }
    let mut desired = scope.desired.clone();
    copy(&draft.excused, &scope.prior, &mut desired);
    let remaining = replace::reasons(&schema.shape, &desired, &scope.prior);
    let is_excused_whole = |reason: &Path| draft.excused.iter().any(|it| reason.starts_with(it));
    draft.replace.retain(|reason| {
        let was_forced = !own_reasons.contains(reason) || is_excused_whole(reason);
        was_forced || remaining.contains(reason)
    });
}

/// A hook for every type, such as one for default tags, may change what this type cannot update. That
/// would fail at apply, and is too little reason to destroy the object.
fn undo_decisions(draft: &mut Draft, prior: &Value, call: &Call) {
    if prior.is_null() || draft.planned.is_null() {
        return;
    }
    for path in std::mem::take(&mut draft.decided) {
        let (decided, stored) = (path.find(&draft.planned), path.find(prior));
        if decided.is_wholly_known() && decided != stored {
            let warning = Error::new("A value stays as it is").detail(format!(
                "This resource cannot be updated, so `{path}` changes only when it is replaced."
            ));
            call.diagnostics.warn(warning);
        }
        path.put(&mut draft.planned, stored.clone());
    }
}

/// The hook may have undone the only change, and then the computed values stay too.
fn replan_with_kept(resource: &ResourceType, mut wanted: Value, draft: &mut Draft, scope: &Scope) {
    copy(&draft.kept, &scope.prior, &mut wanted);
    let Some(mut planned) = plan_no_change(resource, &wanted, &scope.prior) else {
        return;
    };
    copy(&draft.decided, &draft.planned, &mut planned);
    if draft.replace.is_empty() && !needs_update(resource, &planned, &scope.prior) {
        draft.planned = planned;
    }
}

fn copy(paths: &[Path], from: &Value, to: &mut Value) {
    for path in paths {
        path.put(to, path.find(from).clone());
    }
}

/// The hook turned no change into an update, which may also change the other computed values.
fn replan_as_update(schema: &Schema, wanted: &Value, draft: &mut Draft, scope: &Scope) {
    let mut planned = keeping(KeepPrior::Stable, schema, wanted, &scope.prior);
    copy(&draft.decided, &draft.planned, &mut planned);
    draft.planned = planned;
}

/// Terraform ignores a reason for replacement unless the value there changes. If none does, a
/// computed value stands in, as "known after apply".
fn make_replacement_visible(schema: &Schema, draft: &mut Draft, scope: &Scope) -> Result<()> {
    let asked = std::mem::take(&mut draft.replace);
    let changes = |path: &&Path| path.find(&draft.planned) != path.find(&scope.prior);
    draft.replace = asked.iter().filter(changes).cloned().collect();
    if draft.replace.is_empty() && !asked.is_empty() {
        let stand_in = find_stand_in(schema, &asked, scope)?;
        stand_in.put(&mut draft.planned, Value::UNKNOWN);
        draft.replace.push(stand_in);
    }
    draft.replace.sort();
    draft.replace.dedup();
    Ok(())
}

fn find_stand_in(schema: &Schema, asked: &[Path], scope: &Scope) -> Result<Path> {
    let others = schema
        .object()
        .attributes
        .iter()
        .map(|it| Path::root().attribute(&it.name));
    let mut candidates = asked.iter().cloned().chain(others);
    candidates.find(|path| path.find(&scope.desired).is_left_to_provider()).ok_or_else(|| {
        Error::bug(format!(
            "The plan hook replaces the resource because of `{}`, which does not change. Terraform \
             allows that only for a resource with a `Computed` field.",
            asked[0]
        ))
    })
}
