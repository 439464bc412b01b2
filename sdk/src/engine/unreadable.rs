//! Attributes that the API never returns.

use crate::Attributes;
use crate::schema::{Attribute, Schema};
use crate::value::Value;

/// Whatever a handler put in an unreadable attribute, what was stored or planned stays.
pub(super) fn keep_unreadable(schema: &Schema, result: &mut Attributes, given: &Value) {
    if !schema.has_unreadable() {
        return;
    }
    let is_unreadable = |it: &Attribute, _: &str, _: &Value| it.unreadable;
    result.edit_partial_value(|result| {
        schema
            .shape
            .visit_sites(result, given, &is_unreadable, &mut |site| {
                if let Some(given) = site.other.filter(|it| it.is_wholly_known()) {
                    *site.value = given.clone();
                }
            });
    });
}
