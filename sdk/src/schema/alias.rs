//! To Terraform, an alias is an attribute of its own, which always has the same value as the one that
//! it stands for. The rest of the SDK sees only that one.

use super::{Attribute, Kind, Role, Shape, Text, Validator};
use crate::value::Value;
use std::sync::Arc;

impl Attribute {
    /// The names that a configuration may write, its own first.
    pub(crate) fn written_names(&self) -> impl Iterator<Item = &Text> {
        std::iter::once(&self.name).chain(&self.aliases)
    }

    /// The host hides a sensitive value only under the name that the user wrote, and does not tell the
    /// provider that it is one. So only the schema can hide it under the other.
    fn may_leak(&self) -> bool {
        let is_choice = |it: &Shape| {
            it.validators
                .iter()
                .any(|it| matches!(it, Validator::OneOf(_)))
        };
        let may_be_secret =
            |it: &Shape| matches!(it.kind, Kind::String | Kind::Dynamic) && !is_choice(it);
        let is_shown = !self.is_read_only() && !self.shape.write_only;
        self.has_alias() && is_shown && !self.is_never_secret && self.shape.any(&may_be_secret)
    }

    /// Its own alias is the name that it stands for, so that both are declared with the same flags.
    fn under_alias(&self, alias: &Text) -> Self {
        let advice = format!("Use `{}` instead.", self.name);
        let mut twin = self.clone();
        twin.name = alias.clone();
        twin.aliases = vec![self.name.clone()];
        twin.description = format!("Another name for `{}`.", self.name).into();
        twin.deprecation = Some(advice.into());
        twin
    }
}

/// Gives each alias its attribute.
pub(super) fn declare(shape: &mut Shape, role: Role) {
    if !shape.any_attribute(&Attribute::has_alias) {
        return;
    }
    match &mut shape.kind {
        Kind::List(element) | Kind::Set(element) | Kind::Map(element) => declare(element, role),
        Kind::Tuple(elements) => elements.iter_mut().for_each(|it| declare(it, role)),
        Kind::Object(object) => {
            let attributes = &mut Arc::make_mut(object).attributes;
            let mut twins = Vec::new();
            for attribute in attributes.iter_mut() {
                declare(&mut attribute.shape, role);
                attribute.shape.sensitive |=
                    matches!(role, Role::Resource | Role::DataSource) && attribute.may_leak();
                twins.extend(attribute.aliases.iter().map(|it| attribute.under_alias(it)));
            }
            attributes.extend(twins);
        }
        Kind::Bool | Kind::Number | Kind::String | Kind::Dynamic => {}
    }
}

/// Leaves each attribute under its own name alone. An unknown beside a known value must turn out to
/// be null, so the known one counts.
pub(super) fn merge(shape: &Shape, value: &mut Value) {
    shape.visit_objects(value, &mut |object, value| {
        let Value::Map(entries) = value else { return };
        for attribute in object.attributes.iter().filter(|it| it.has_alias()) {
            let written = attribute
                .written_names()
                .filter_map(|it| entries.remove(it));
            let merged = written.min_by_key(|it| (it.is_null(), it.is_unknown()));
            entries.insert(&attribute.name, merged.unwrap_or_default());
        }
    });
}

/// Copies each value to its aliases.
pub(super) fn mirror(shape: &Shape, value: &mut Value) {
    shape.visit_children(value, |child| mirror(child.shape, child.value));
    for attribute in shape.attributes() {
        for alias in &attribute.aliases {
            value.put(alias, value.get(&attribute.name).clone());
        }
    }
}
