//! Protocol 5 has only plain object types, which cannot let a plan differ from the configuration.

use crate::schema::{Attribute, ObjectSchema, Role, Schema};

/// Every nested attribute that protocol 5 cannot express.
pub(crate) fn protocol_5_flaws(schema: &Schema) -> Vec<String> {
    let mut flaws = Vec::new();
    let needs_own_flags: fn(&Attribute) -> bool = match schema.role {
        Role::Action => |attribute| attribute.shape.write_only,
        role if role.has_result() => |attribute| attribute.is_filled_in() || attribute.has_alias(),
        _ => return flaws,
    };
    collect_flaws(schema.object(), needs_own_flags, &mut flaws);
    flaws
}

fn collect_flaws(
    object: &ObjectSchema,
    needs_own_flags: fn(&Attribute) -> bool,
    flaws: &mut Vec<String>,
) {
    for attribute in &object.attributes {
        let Some((_, inner)) = attribute.nested() else {
            continue;
        };
        if attribute.block {
            collect_flaws(inner, needs_own_flags, flaws);
        } else if !attribute.is_read_only() && attribute.shape.any_attribute(&needs_own_flags) {
            flaws.push(format!(
                "{}: `{}` is a nested attribute with computed, defaulted or write-only fields, \
                 or aliases, which protocol 5 cannot express; use Terraform 1.0 or later, or make it a \
                 `#[tf(block)]`",
                object.rust_path(attribute),
                attribute.name
            ));
        }
    }
}
