//! Protocol 5 has only plain object types, which cannot let a plan differ from the configuration.

use crate::schema::{Attribute, ObjectSchema, Schema};

/// Every nested attribute that protocol 5 cannot express.
pub(crate) fn protocol_5_flaws(schema: &Schema) -> Vec<String> {
    let mut flaws = Vec::new();
    if schema.role.has_result() {
        collect_flaws(schema.object(), &mut flaws);
    }
    flaws
}

fn collect_flaws(object: &ObjectSchema, flaws: &mut Vec<String>) {
    for attribute in &object.attributes {
        let Some((_, inner)) = attribute.nested() else {
            continue;
        };
        if attribute.block {
            collect_flaws(inner, flaws);
        } else if is_partly_filled_in(attribute) {
            flaws.push(format!(
                "{}: `{}` is a nested attribute with computed, defaulted or write-only fields, \
                 which protocol 5 cannot express; use Terraform 1.0 or later, or make it a \
                 `#[tf(block)]`",
                object.rust_path(attribute),
                attribute.name
            ));
        }
    }
}

fn is_partly_filled_in(attribute: &Attribute) -> bool {
    !attribute.is_read_only() && attribute.shape.any_attribute(&Attribute::is_filled_in)
}
