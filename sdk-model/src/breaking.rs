//! What has changed between two releases of a provider that would break its users.
//!
//! A rule fires only on what both models say, so one that was read from Terraform's schema, which shows
//! no validators, is compared only with its like.

use crate::{Field, Function, Identity, Object, Provider, RENAME_STEP, Resource, Type};
use std::mem::discriminant;

/// A line for each, such as `resource acme_record.ttl: now required`.
pub fn changes(old: &Provider, new: &Provider) -> Vec<String> {
    let mut found = Comparison::default();
    found.members(&old.config, &new.config, "provider");
    for old in &old.resources {
        let place = format!("{} {}", old.kind, old.name);
        if let Some(new) = found.still_there(new.get(old.kind, &old.name), &place) {
            found.resource(old, new, &place);
        }
    }
    for old in &old.functions {
        let place = format!("function {}", old.name);
        if let Some(new) =
            found.still_there(new.functions.iter().find(|it| it.name == old.name), &place)
        {
            found.function(old, new, &place);
        }
    }
    found.changes
}

#[derive(Default)]
struct Comparison {
    changes: Vec<String>,
    /// Whether stored state no longer fits the type being compared.
    is_reshaped: bool,
    /// Whether that type has a field under a new name.
    is_renamed: bool,
}

impl Comparison {
    fn note(&mut self, place: &str, what: &str) {
        self.changes.push(format!("{place}: {what}"));
    }

    fn note_each<const N: usize>(&mut self, place: &str, rules: [(bool, &str); N]) {
        rules
            .into_iter()
            .filter(|(is_broken, _)| *is_broken)
            .for_each(|(_, what)| self.note(place, what));
    }

    fn still_there<T>(&mut self, new: Option<T>, place: &str) -> Option<T> {
        self.note_each(place, [(new.is_none(), "removed")]);
        new
    }

    fn resource(&mut self, old: &Resource, new: &Resource, place: &str) {
        (self.is_reshaped, self.is_renamed) = (false, false);
        self.members(&old.object, &new.object, place);
        if old.kind == crate::Kind::Resource {
            self.version(old.options.version, new.options.version, place);
        }
        let place = format!("identity of {}", old.name);
        if let Some(old) = &old.identity
            && let Some(new) = self.still_there(new.identity.as_ref(), &place)
        {
            self.identity(old, new, &place);
        }
    }

    fn identity(&mut self, old: &Identity, new: &Identity, place: &str) {
        let type_of = |it: &Identity| Type::Object(it.object.clone()).to_string();
        self.is_reshaped = type_of(old) != type_of(new);
        self.members(&old.object, &new.object, place);
        self.is_renamed = false;
        self.version(old.version, new.version, place);
    }

    fn version(&mut self, old: u64, new: u64, place: &str) {
        let advice = format!("add {RENAME_STEP} to `version` for each `renamed_from` that is gone");
        let has_lost_rename = new / RENAME_STEP < old / RENAME_STEP;
        self.note_each(
            place,
            [
                (has_lost_rename, &format!("its version went down; {advice}")),
                (new < old && !has_lost_rename, "its version went down"),
                (
                    self.is_reshaped && new == old,
                    "its shape changed without a new version and an upgrade",
                ),
                (
                    self.is_renamed && new == old,
                    &format!("a field is renamed, but the version is the same; {advice}"),
                ),
            ],
        );
    }

    fn members(&mut self, old: &Object, new: &Object, parent: &str) {
        for old in &old.fields {
            let place = format!("{parent}.{}", old.name);
            let by_alias = || new.fields.iter().find(|it| it.tf.alias.contains(&old.name));
            if let Some(new) = self.still_there(new.field(&old.name).or_else(by_alias), &place) {
                self.how_it_is_written(old, new, &place);
                self.how_it_is_read(old, new, &place);
                self.what_it_allows(old, new, &place);
                self.contents(old, new, &place);
            }
        }
        let existed = |name: &String| old.field(name).is_some();
        for field in new
            .fields
            .iter()
            .filter(|it| !existed(&it.name) && !it.tf.alias.iter().any(existed))
        {
            self.is_reshaped |= field.is_required();
            self.is_renamed |= field.tf.renamed_from.iter().any(existed);
            self.note_each(
                &format!("{parent}.{}", field.name),
                [
                    (field.is_required(), "new, and required"),
                    (
                        field.tf.replace && field.tf.default.is_some(),
                        "new, and replaces each object that does not have its default",
                    ),
                ],
            );
        }
    }

    fn how_it_is_written(&mut self, old: &Field, new: &Field, place: &str) {
        self.note_each(
            place,
            [
                (
                    old.tf.block != new.tf.block,
                    "changed between attribute and block",
                ),
                (!old.is_required() && new.is_required(), "now required"),
                (old.is_argument() && !new.is_argument(), "now read-only"),
                (
                    old.is_argument() && new.is_argument() && !old.tf.replace && new.tf.replace,
                    "a change now replaces the object",
                ),
                (
                    new.tf.replace && old.tf.unordered && !new.tf.unordered,
                    "another order now replaces the object",
                ),
            ],
        );
    }

    fn how_it_is_read(&mut self, old: &Field, new: &Field, place: &str) {
        let is_filled_in = |it: &Field| it.is_computed() || it.tf.default.is_some();
        let has_new_default =
            new.tf.default.is_some() && new.tf.default != old.tf.default && !old.is_required();
        self.note_each(
            place,
            [
                (
                    is_filled_in(old) && !is_filled_in(new) && !new.is_required(),
                    "no longer has a default or computed value",
                ),
                (has_new_default, "has another default"),
                (
                    !old.sensitive && new.sensitive,
                    "now sensitive, which breaks outputs that use it",
                ),
                (
                    !old.write_only && new.write_only,
                    "now write-only, so it reads as null",
                ),
            ],
        );
    }

    fn what_it_allows(&mut self, old: &Field, new: &Field, place: &str) {
        let (is_argument, was_required, old, new) =
            (old.is_argument(), old.is_required(), &old.tf, &new.tf);
        let (needs_more, takes_fewer) = (
            new.length.least() > old.length.least(),
            new.length.most() < old.length.most(),
        );
        let is_narrower =
            new.range.least() > old.range.least() || new.range.most() < old.range.most();
        let has_new_pattern = new.pattern.is_some() && new.pattern != old.pattern;
        let has_lost_choice =
            old.one_of.is_empty() || old.one_of.iter().any(|it| !new.one_of.contains(it));
        self.note_each(
            place,
            [
                (new.block && was_required && needs_more, "needs more blocks"),
                (new.block && old.block && takes_fewer, "allows fewer blocks"),
                (
                    is_argument
                        && !new.block
                        && (needs_more || takes_fewer || is_narrower || has_new_pattern),
                    "allows fewer values",
                ),
                (
                    is_argument && !new.one_of.is_empty() && has_lost_choice,
                    "allows fewer choices",
                ),
            ],
        );
    }

    fn contents(&mut self, old: &Field, new: &Field, place: &str) {
        match old.described_object().zip(new.described_object()) {
            Some((old_object, new_object)) if discriminant(&old.ty) == discriminant(&new.ty) => {
                self.members(old_object, new_object, place)
            }
            _ => self.is_reshaped |= self.retyped(&old.ty, &new.ty, place),
        }
    }

    fn retyped(&mut self, old: &Type, new: &Type, place: &str) -> bool {
        let (old, new) = (old.to_string(), new.to_string());
        self.note_each(
            place,
            [(old != new, &format!("retyped from {old} to {new}"))],
        );
        old != new
    }

    fn function(&mut self, old: &Function, new: &Function, place: &str) {
        self.note_each(
            place,
            [(
                old.parameters.len() != new.parameters.len(),
                "takes another number of arguments",
            )],
        );
        self.retyped(&old.returns, &new.returns, &format!("{place}, result"));
        let fixed = old.parameters.iter().zip(new.parameters.iter().map(Some));
        for (old, new) in fixed.chain(old.variadic.iter().map(|it| (it, new.variadic.as_ref()))) {
            let place = format!("{place}, parameter {}", old.name);
            if let Some(new) = self.still_there(new, &place) {
                self.retyped(&old.ty, &new.ty, &place);
                self.note_each(
                    &place,
                    [(old.nullable && !new.nullable, "no longer takes null")],
                );
            }
        }
    }
}
