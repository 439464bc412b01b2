//! Resources whose state Go's SDKv2 may have written.

use crate::schema::{Attribute, Kind, ObjectSchema, Shape};
use std::sync::Arc;

/// What the plan does about a stored zero whose argument is left out.
///
/// Terraform lets a plan keep it only if the argument is declared computed. SDKv2 is spared that rule
/// by `legacy_type_system`, which would also switch off every check of our plans.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StoredZeros {
    Kept,
    /// By an update that calls no handler.
    Erased,
}

pub(super) fn adapt(resource: &mut ObjectSchema, zeros: StoredZeros) {
    for attribute in &mut resource.attributes {
        attribute.seems_optional = attribute.name == "id" && attribute.is_read_only();
        mark_attribute(attribute, zeros);
    }
}

fn mark(shape: &mut Shape, zeros: StoredZeros) {
    shape.zero_is_unset = true;
    match &mut shape.kind {
        Kind::List(element) | Kind::Set(element) | Kind::Map(element) => mark(element, zeros),
        Kind::Object(object) => {
            for attribute in &mut Arc::make_mut(object).attributes {
                mark_attribute(attribute, zeros);
            }
        }
        _ => {}
    }
}

fn mark_attribute(attribute: &mut Attribute, zeros: StoredZeros) {
    if attribute.is_read_only() || attribute.shape.write_only {
        return;
    }
    let has_zero = attribute.shape.is_primitive() || attribute.shape.element().is_some();
    // Terraform refuses a computed attribute that has write-only ones inside.
    let may_be_computed = !attribute.shape.any(&|it| it.write_only);
    attribute.keeps_zero = zeros == StoredZeros::Kept
        && attribute.is_null_if_left_out()
        && has_zero
        && may_be_computed;
    mark(&mut attribute.shape, zeros);
}
