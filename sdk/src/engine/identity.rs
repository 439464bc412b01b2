//! An identity is meant to last as long as its object.

use super::Call;
use crate::Error;
use crate::registry::resource::ResourceType;
use crate::schema::{Attribute, Likeness, list_names};
use crate::value::Value;

/// Only warns, since the update has been made and its result must be stored.
pub(super) fn warn_if_changed(resource: &ResourceType, prior: &Value, state: &Value, call: &Call) {
    let Some(identity) = &resource.identity else {
        return;
    };
    if resource.options.has_mutable_identity {
        return;
    }
    let members = identity.object().attributes.iter();
    let changed: Vec<_> = members
        .filter(|it| has_changed(it, prior.get(&it.name), state.get(&it.name)))
        .map(|it| &it.name)
        .collect();
    if changed.is_empty() {
        return;
    }
    let warning = Error::new("The resource's identity changed").detail(format!(
        "The update changed {}, so the old identity no longer finds this object. If that is \
         meant, the provider should declare it with `identity(mutable)`.",
        list_names(changed, "and")
    ));
    call.diagnostics.warn(warning);
}

/// Filling in what an import or an older release did not record is no change.
fn has_changed(attribute: &Attribute, before: &Value, after: &Value) -> bool {
    let was_unrecorded = before.is_null() && (attribute.is_required() || attribute.shape.computed);
    !was_unrecorded && !Likeness::Lenient.holds(&attribute.shape, after, before)
}
