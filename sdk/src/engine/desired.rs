//! From a configuration as it is written to the object that it asks for.

use super::Call;
use super::order::is_only_reordered;
use super::validate::revalidate;
use crate::api::scope::{Client, ObjectType, Scope};
use crate::registry::resource::ResourceType;
use crate::schema::{Likeness, Schema, Shape};
use crate::value::Value;

/// A block that the user left out altogether arrives as null.
pub(super) fn or_empty(schema: &Schema, config: Value) -> Value {
    if config.is_null() {
        schema.object().empty()
    } else {
        config
    }
}

/// The configuration with its defaults, and an unknown wherever the provider decides.
pub(super) fn desired(schema: &Schema, config: Value) -> Value {
    let mut desired = schema.shape.with_defaults(config);
    schema
        .shape
        .visit_objects(&mut desired, &mut |object, value| {
            for attribute in &object.attributes {
                if attribute.shape.computed && attribute.is_absent(value.get(&attribute.name)) {
                    value.put(&attribute.name, Value::UNKNOWN);
                } else if schema.has_secrets()
                    && let Some(collection) = value.get_mut(&attribute.name)
                {
                    open_unknown_elements(&attribute.shape, collection);
                }
            }
        });
    desired
}

/// The scope of a handler that has a configuration and no state. `None` if the configuration is
/// invalid, which has then been reported.
pub(super) fn stateless_scope(
    object_type: &ObjectType,
    config: Value,
    client: Option<Client>,
    call: &Call,
) -> Option<Scope> {
    let schema = &object_type.schema;
    let config = or_empty(schema, config);
    revalidate(schema, &config, call).then(|| Scope {
        desired: desired(schema, config.clone()),
        config,
        ..call.scope(object_type, client)
    })
}

pub(super) fn erase_write_only(schema: &Schema, value: &mut Value) {
    if !schema.has_secrets() {
        return;
    }
    schema.shape.visit_objects(value, &mut |object, value| {
        for attribute in object.attributes.iter().filter(|it| it.shape.write_only) {
            value.put(&attribute.name, Value::Null);
        }
    });
}

/// The host wants to see that each element's write-only attributes are null, which an element that is
/// unknown as a whole cannot show. So it becomes an object of unknowns.
fn open_unknown_elements(collection: &Shape, value: &mut Value) {
    let Some(element) = collection.element() else {
        return;
    };
    if element.as_object().is_none() || !element.any(&|shape| shape.write_only) {
        return;
    }
    for unknown in value.children_mut().filter(|item| item.is_unknown()) {
        let names = element.attributes().iter().map(|it| it.name.to_string());
        *unknown = Value::Map(names.map(|name| (name, Value::host_unknown(&[]))).collect());
    }
}

/// Whether there is anything for `update` to do: timeouts, write-only values, the order of an
/// unordered list and SDKv2's zeros are not.
pub(super) fn needs_update(resource: &ResourceType, planned: &Value, prior: &Value) -> bool {
    if planned == prior {
        return false;
    }
    let schema = resource.schema();
    let mut stored = planned.clone();
    erase_write_only(schema, &mut stored);
    schema
        .object()
        .attributes
        .iter()
        .filter(|it| !resource.is_timeouts(it))
        .filter(|it| stored.get(&it.name) != prior.get(&it.name))
        .filter(|it| !differs_only_in_zeros(&it.shape, stored.get(&it.name), prior.get(&it.name)))
        .any(|it| !is_only_reordered(&it.shape, stored.get(&it.name), prior.get(&it.name)))
}

fn differs_only_in_zeros(shape: &Shape, planned: &Value, prior: &Value) -> bool {
    shape.zero_is_unset
        && planned.is_wholly_known()
        && Likeness::Strict.holds(shape, planned, prior)
}
