//! State to the shortest configuration that validates, for `-generate-config-out`.

use crate::diagnostic::Severity;
use crate::engine::call::Call;
use crate::registry::resource::ResourceType;
use crate::schema::Likeness;
use crate::schema::validate::Validation;
use crate::schema::{Attribute, ObjectSchema, Rule};
use crate::value::Value;
use crate::{Attributes, Result};

impl ResourceType {
    pub(crate) fn generate_config(&self, mut state: Value, call: &Call) -> Result<Value> {
        if let Some(complete) = self.options.complete_config {
            state = self
                .adopt(
                    complete(Attributes::from_value_of_object(state)?)?,
                    "complete_config",
                    call,
                )
                .state;
        }
        self.schema()
            .shape
            .visit_objects(&mut state, &mut |object, value| {
                for attribute in &object.attributes {
                    if is_better_left_out(object, attribute, value.get(&attribute.name)) {
                        value.put(&attribute.name, attribute.absent());
                    }
                }
                object
                    .rules
                    .iter()
                    .for_each(|rule| satisfy(rule, object, value));
            });
        Ok(state)
    }
}

fn is_better_left_out(object: &ObjectSchema, attribute: &Attribute, value: &Value) -> bool {
    if attribute.is_read_only() || attribute.shape.write_only {
        return true;
    }
    let is_demanded = |rule: &Rule| match rule {
        Rule::Requires(_, others) => others.contains(&attribute.name),
        _ => rule.demands_one() && rule.names().any(|name| *name == attribute.name),
    };
    let is_default = attribute
        .default
        .as_ref()
        .is_some_and(|it| Likeness::Lenient.holds(&attribute.shape, it, value));
    let is_invalid = || {
        let found = Validation::run(&attribute.shape, value, true);
        attribute.nested().is_none() && found.iter().any(|found| found.severity == Severity::Error)
    };
    let is_spare = is_default || (attribute.deprecation.is_some() && attribute.shape.computed);
    !attribute.is_required()
        && (is_invalid() || (is_spare && !object.rules.iter().any(is_demanded)))
}

/// An API may report both of two arguments that exclude each other.
fn satisfy(rule: &Rule, object: &ObjectSchema, value: &mut Value) {
    let members = rule.names().filter_map(|name| object.get(name));
    let mut set: Vec<_> = members
        .filter(|member| !member.is_absent(value.get(&member.name)))
        .collect();
    let dropped = match rule {
        Rule::Requires(name, _) if set.iter().all(|member| member.name == *name) => &set[..],
        _ if rule.is_exclusive() => {
            // What the provider would fill in again is the safest to drop.
            set.sort_by_key(|member| (member.is_filled_in(), member.deprecation.is_some()));
            set.get(1..).unwrap_or_default()
        }
        _ => &[],
    };
    dropped
        .iter()
        .for_each(|member| value.put(&member.name, member.absent()));
}
