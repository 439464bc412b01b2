//! The few rules for which it matters under which of its names an argument was written.

use super::codec::undecodable;
use super::{Call, Encoded};
use crate::diagnostic::{Diagnostic, Severity};
use crate::schema::{Attribute, Pairing, Schema, Shape, list_names};
use crate::value::{Path, Step, Value};
use crate::{Error, Result};

/// A configuration in which aliases are still attributes of their own.
pub(super) struct Written<'s> {
    schema: &'s Schema,
    /// Null if the schema has no aliases.
    config: Value,
}

impl<'s> Written<'s> {
    pub(super) fn decode(schema: &'s Schema, sent: &Encoded) -> Result<Self> {
        let config = if schema.has_aliases() {
            schema.received_with_aliases(decode_wire(schema, sent)?)
        } else {
            Value::Null
        };
        Ok(Self { schema, config })
    }

    /// A warning for each alias that is used, and an error for each argument that is set twice.
    pub(super) fn judge(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        judge(&self.schema.shape, &self.config, &Path::root(), &mut found);
        found
    }

    /// Makes `path` name what the user wrote, so that the host can show the line.
    pub(super) fn respell(&self, path: &mut Path) {
        let mut shape = &self.schema.shape;
        let mut value = &self.config;
        for step in &mut path.0 {
            let inner = match step {
                Step::Attribute(name) => {
                    let Some(attribute) = shape.as_object().and_then(|it| it.get(name)) else {
                        return;
                    };
                    if let Some(written) = names_used(attribute, value).first() {
                        *name = written.to_string();
                    }
                    Some(&attribute.shape)
                }
                _ => shape.element(),
            };
            let Some(inner) = inner else { return };
            shape = inner;
            value = Path::root().with(step.clone()).find(value);
        }
    }

    /// `ignore_changes` on one name makes the host set that to its prior value, beside the name that
    /// the user wrote. It then holds for both.
    pub(super) fn honour_ignored_changes(&self, config: &mut Value, prior: &Value) {
        if !self.config.is_null() {
            let mut written = self.config.clone();
            drop_ignored(&self.schema.shape, &mut written, prior);
            *config = self.schema.merge_aliases(written);
        }
    }

    /// The host wants a name that is unknown in the configuration to be unknown in the plan, even
    /// where another has the value.
    pub(super) fn keep_unknowns(&self, planned: Encoded, call: &Call) -> Result<Encoded> {
        if self.config.is_wholly_known() {
            return Ok(planned);
        }
        let schema = self.schema;
        let mut planned = schema.received_with_aliases(decode_wire(schema, &planned)?);
        copy_unknowns(&schema.shape, &mut planned, &self.config);
        call.encode_with_aliases(schema, planned)
    }
}

/// A generated configuration has only the new names.
pub(super) fn leave_aliases_out(schema: &Schema, config: &mut Value) {
    schema.shape.visit_objects(config, &mut |object, value| {
        for alias in object.attributes.iter().flat_map(|it| &it.aliases) {
            value.put(alias, Value::Null);
        }
    });
}

fn decode_wire(schema: &Schema, sent: &Encoded) -> Result<Value> {
    sent.decode_as(schema.wire_type())
        .map_err(|error| undecodable(error, "configuration"))
}

/// An unknown may turn out to be null, so it does not count yet.
fn names_used<'a>(attribute: &'a Attribute, object: &Value) -> Vec<&'a str> {
    let is_set = |name: &&str| !object.get(name).is_null() && !object.get(name).is_unknown();
    let names = attribute.written_names().map(|name| &**name);
    names.filter(is_set).collect()
}

fn judge(shape: &Shape, value: &Value, path: &Path, found: &mut Vec<Diagnostic>) {
    for child in shape.children(value) {
        let Some(attribute) = child.place.attribute() else {
            judge(
                child.shape,
                child.value,
                &path.with(child.place.step()),
                found,
            );
            continue;
        };
        let used = names_used(attribute, value);
        for name in &used {
            let path = path.attribute(name);
            judge(child.shape, value.get(name), &path, found);
            if *name != attribute.name {
                found.push(judge_alias(attribute, &used, path));
            }
        }
    }
}

fn judge_alias(attribute: &Attribute, used: &[&str], path: Path) -> Diagnostic {
    let name = &attribute.name;
    if used.len() > 1 {
        let names = list_names(used, "and");
        let detail = format!("{names} are names of the same argument. Set only `{name}`.");
        let conflict = Error::new("Conflicting arguments").detail(detail);
        return conflict.at(path).into_diagnostic(Severity::Error);
    }
    let detail = format!("`{path}` is deprecated. Use `{name}` instead.");
    let warning = Error::new("Deprecated argument").detail(detail);
    warning.at(path).into_diagnostic(Severity::Warning)
}

/// Where several names are set and one has the prior value, drops the others.
fn drop_ignored(shape: &Shape, written: &mut Value, prior: &Value) {
    for attribute in shape.attributes().iter().filter(|it| it.has_alias()) {
        let used = names_used(attribute, written);
        let is_as_before = |name: &&&str| written.get(name) == prior.get(&attribute.name);
        if let Some(ignored) = used.iter().find(is_as_before) {
            for name in used.iter().filter(|name| *name != ignored) {
                written.put(name, Value::Null);
            }
        }
    }
    Pairing::Position.visit_pairs(shape, written, prior, |pair| {
        let prior = pair.other_or_null();
        drop_ignored(pair.shape, pair.value, prior);
    });
}

/// The host does not hold the elements of a set against the configuration.
fn copy_unknowns(shape: &Shape, planned: &mut Value, written: &Value) {
    if matches!(planned, Value::Set(_)) || shape.write_only {
        return;
    }
    if shape.as_object().is_none() {
        return Pairing::Position.visit_pairs(shape, planned, written, |pair| {
            let written = pair.other_or_null();
            copy_unknowns(pair.shape, pair.value, written);
        });
    }
    for attribute in shape.attributes().iter().filter(|it| !it.shape.write_only) {
        for name in attribute.written_names() {
            match planned.get_mut(name) {
                Some(slot) if written.get(name).is_unknown() => *slot = written.get(name).clone(),
                Some(slot) => copy_unknowns(&attribute.shape, slot, written.get(name)),
                None => {}
            }
        }
    }
}
