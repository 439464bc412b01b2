//! A new `renamed_from` works only if the version goes up, which one that is dropped can cancel.

use crate::registry::provider::ProviderType;
use crate::registry::upgrades::RENAME_STEP;
use crate::schema::Shape;
use crate::tooling::breaking::{inside, member_named};
use serde_json::Value as Json;

/// The resources whose state would lose a renamed attribute, if `saved` described its writer.
pub(super) fn changes(saved: &Json, provider: &ProviderType) -> Vec<String> {
    let mut changes = Vec::new();
    for (name, resource) in provider.resources.iter() {
        let old = &saved["resource_schemas"][name];
        let has_same_version = old["version"] == resource.options.state.version();
        if has_same_version && has_new_rename(&resource.schema().shape, &old["block"]) {
            changes.push(format!(
                "resource {name}: a field is renamed, but the version is the same; \
                 add {RENAME_STEP} to `version` for each `renamed_from` that is gone"
            ));
        }
    }
    changes
}

fn has_new_rename(shape: &Shape, old_block: &Json) -> bool {
    let existed = |name: &str| !member_named(old_block, name).is_null();
    shape.innermost().attributes().iter().any(|attribute| {
        if existed(&attribute.name) {
            let old = member_named(old_block, &attribute.name);
            return has_new_rename(&attribute.shape, inside(old));
        }
        let mut former_names = attribute.former_names.iter();
        former_names.any(|name| existed(name) && !attribute.aliases.contains(name))
    })
}
