//! Go's SDKv2 stores `""` for a string that is not set.

use crate::schema::{Shape, Validator};
use crate::value::Value;

/// Makes null each `""`, or zero of an `sdkv2` resource, that its type cannot hold, where that type may be absent.
pub(crate) fn erase_placeholders(shape: &Shape, stored: &mut Value) {
    if (shape.nullable || shape.computed) && is_placeholder(shape, stored) {
        *stored = Value::Null;
    }
    shape.visit_children(stored, |child| {
        let has_default = child
            .place
            .attribute()
            .is_some_and(|it| it.default.is_some());
        if has_default && is_placeholder(child.shape, child.value) {
            *child.value = Value::Null;
        }
        erase_placeholders(child.shape, child.value);
    });
}

fn is_placeholder(shape: &Shape, stored: &Value) -> bool {
    if stored.as_str() != Some("") && !shape.is_unset_zero(stored) {
        return false;
    }
    match shape.check {
        Some(check) => check(stored).is_err(),
        // An enum has only its choices to say what it holds.
        None => shape.validators.iter().any(
            |validator| matches!(validator, Validator::OneOf(choices) if !choices.contains(stored)),
        ),
    }
}
