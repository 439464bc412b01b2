//! Whether operations at different paths are about one kind of object.

use crate::openapi::operation::{Operation, Reply};
use crate::openapi::shape::Shape;
use std::collections::BTreeSet;

/// With fewer properties in common, such as an ID and a name, any two objects are alike.
const FEWEST_SHARED: usize = 3;

pub(super) fn return_same_schema<'a>(one: &Operation<'a>, other: &Operation<'a>) -> bool {
    let schema_of = |operation: &Operation<'a>| match &operation.reply {
        Reply::Json(schema) => Some(schema.origin().resolved()).filter(|it| it.exists()),
        _ => None,
    };
    schema_of(one)
        .zip(schema_of(other))
        .is_some_and(|(a, b)| a.is(b))
}

/// Whether the larger reply has most of the properties of the smaller.
pub(super) fn return_alike<'a>(one: &Operation<'a>, other: &Operation<'a>) -> bool {
    let [a, b] = [one, other].map(|it| names_in(it.reply_shape().unwrap_or_default()));
    let shared = a.intersection(&b).count();
    return_same_schema(one, other)
        || (shared >= FEWEST_SHARED && shared * 4 >= a.len().min(b.len()) * 3)
}

fn names_in(reply: Shape<'_>) -> BTreeSet<&str> {
    let inner = reply.properties.values().map(|it| it.shape());
    let largest = inner.max_by_key(|it| it.properties.len());
    let object = largest.filter(|it| it.is_record() && !reply.properties.contains_key("id"));
    let object = object.unwrap_or(reply);
    let attributes = object.property("attributes").filter(Shape::is_record);
    attributes
        .unwrap_or(object)
        .properties
        .into_keys()
        .collect()
}
