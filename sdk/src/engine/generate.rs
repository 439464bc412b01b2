//! State to the shortest configuration that validates, for `-generate-config-out`.

use super::alias::leave_aliases_out;
use super::settle::settle_found;
use super::unrecorded::Unrecorded;
use super::{Call, Encoded, Engine, Request};
use crate::diagnostic::Diagnostic;
use crate::schema::validate::Validation;
use crate::schema::{Attribute, Likeness, ObjectSchema, Rule};
use crate::value::Value;
use crate::{Attributes, Result};
use std::sync::Arc;

pub(crate) struct GenerateResourceConfig {
    pub(crate) type_name: String,
    pub(crate) state: Encoded,
}

impl Request for GenerateResourceConfig {
    type Reply = Encoded;

    fn purpose(&self) -> &'static str {
        "generate a configuration"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Encoded> {
        let resource = engine.provider().resources.get(&self.type_name)?;
        let schema = resource.schema();
        let mut config = call.decode(schema, &self.state, "state")?;
        if let Some(complete) = resource.options.complete_config {
            let unrecorded = Unrecorded::lacking_in(schema, &mut config);
            config = unrecorded.with_stand_ins(schema, config, &call.memory.gaps);
            let completed = complete(Attributes::from_value_of_object(config)?)?;
            config = settle_found(schema, completed, "complete_config", call).state;
        }
        schema.shape.visit_objects(&mut config, &mut shorten);
        leave_aliases_out(schema, &mut config);
        call.encode_with_aliases(schema, config)?.within_limit()
    }
}

fn shorten(object: &ObjectSchema, value: &mut Value) {
    for attribute in &object.attributes {
        if is_better_left_out(object, attribute, value.get(&attribute.name)) {
            value.put(&attribute.name, attribute.absent());
        }
    }
    for rule in &object.rules {
        for attribute in in_conflict_with(rule, object, value) {
            value.put(&attribute.name, attribute.absent());
        }
    }
}

fn is_better_left_out(object: &ObjectSchema, attribute: &Attribute, value: &Value) -> bool {
    if attribute.is_read_only() || attribute.shape.write_only {
        return true;
    }
    if attribute.unreadable && *value == attribute.blank() {
        return true;
    }
    if attribute.is_required() {
        return false;
    }
    is_invalid(attribute, value)
        || (is_needless(attribute, value) && !is_demanded(object, attribute))
}

/// The parts of a nested value are judged one by one instead.
fn is_invalid(attribute: &Attribute, value: &Value) -> bool {
    attribute.nested().is_none()
        && Validation::run(&attribute.shape, value)
            .iter()
            .any(Diagnostic::is_error)
}

/// Whether leaving it out plans the same value.
fn is_needless(attribute: &Attribute, value: &Value) -> bool {
    let is_default = attribute
        .default
        .as_ref()
        .is_some_and(|default| Likeness::Lenient.holds(&attribute.shape, default, value));
    let is_stored_zero = attribute.keeps_zero && attribute.shape.is_unset_zero(value);
    is_default || is_stored_zero || (attribute.deprecation.is_some() && attribute.shape.computed)
}

fn is_demanded(object: &ObjectSchema, attribute: &Attribute) -> bool {
    object.rules.iter().any(|rule| match rule {
        Rule::Requires(_, others) => others.iter().any(|name| *name == attribute.name),
        _ => rule.demands_one() && rule.names().any(|name| *name == attribute.name),
    })
}

/// What must go for `rule` to hold. An API may report both of two arguments that exclude each other.
fn in_conflict_with<'o>(
    rule: &Rule,
    object: &'o ObjectSchema,
    value: &Value,
) -> Vec<&'o Attribute> {
    let members = rule.names().filter_map(|name| object.get(name));
    let mut set: Vec<_> = members
        .filter(|member| !member.is_absent(value.get(&member.name)))
        .collect();
    match rule {
        Rule::Requires(name, _) if set.iter().all(|member| member.name == *name) => set,
        _ if rule.is_exclusive() => {
            // What the provider would fill in again is the safest to drop.
            set.sort_by_key(|member| (member.is_filled_in(), member.deprecation.is_some()));
            set.into_iter().skip(1).collect()
        }
        _ => Vec::new(),
    }
}
