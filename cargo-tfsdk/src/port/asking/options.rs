//! From the binary's plans to the options of each field.

use super::edits::{Edit, Kind};
use super::plans::{Plan, is_same, is_unknown, is_zero};
use super::{Inquiry, outer};
use serde_json::Value as Json;
use tfsdk::tooling::Change;
use tfsdk_model::names::is_within;
use tfsdk_model::{Field, Presence, Type, samples};

impl Inquiry<'_> {
    pub(super) fn note_plans(&mut self) {
        let all = Vec::from_iter(self.schema.all_fields().into_iter().map(|it| it.0));
        let asked = self.arguments();
        for name in all.iter().filter(|it| !is_within(it, "timeouts")) {
            if let Some(default) = self.default_of(name).filter(|_| asked.contains(name)) {
                give_default(self.found_mut(name), default);
            }
            self.found_mut(name).tf.replace = self.replaces(name);
            self.note_stability(name);
        }
        for name in all.iter().filter(|it| !is_within(it, "timeouts")) {
            if self.is_of_sdkv2
                && self.field(name).tf.block
                && self.is_computed_block(name)
                && self.found_mut(name).tf.block
            {
                make_computed(self.found_mut(name));
            }
        }
    }

    /// The top-level arguments whose removal SDKv2 ignores, though they are not computed.
    pub(super) fn kept_if_left_out(&self) -> Vec<String> {
        let is_kept = |field: &&Field| {
            let is_ignored = |(edit, plan): (&Edit, &Plan)| {
                plan.change == Change::None && !is_zero(&edit.prior[&field.name])
            };
            let can_be_kept = !field.is_computed() && !field.tf.block && field.tf.default.is_none();
            self.is_of_sdkv2
                && can_be_kept
                && self
                    .plan_of(Kind::Remove, &field.name)
                    .is_some_and(is_ignored)
        };
        self.found
            .fields
            .iter()
            .filter(is_kept)
            .map(|it| it.name.clone())
            .collect()
    }

    fn plans(&self) -> impl Iterator<Item = (&Edit, &Plan)> {
        self.edits
            .iter()
            .filter_map(|it| Some((it, it.plan.as_ref().ok()?)))
    }

    fn plan_of(&self, kind: Kind, name: &str) -> Option<(&Edit, &Plan)> {
        self.plans()
            .find(|(it, _)| it.kind == kind && it.argument == name)
    }

    fn is_left_out(&self, config: &Json, name: &str) -> bool {
        !self.is_set(config, name) && (outer(name).is_empty() || self.is_set(config, outer(name)))
    }

    /// What every create plans for it if it is left out, and its removal too.
    fn default_of(&self, name: &str) -> Option<Json> {
        let field = self.field(name);
        let unset = self
            .plans()
            .filter(|(edit, _)| self.is_left_out(&edit.config, name));
        let told = unset.filter(|(edit, _)| {
            edit.prior.is_null() || (edit.kind == Kind::Remove && edit.argument == name)
        });
        let planned = Vec::from_iter(told.map(|(_, plan)| self.value_in(&plan.values, name)));
        let first = *planned.first()?;
        let is_in_set = self.schema.all_fields().iter().any(|(it, holder)| {
            it != name && is_within(name, it) && matches!(holder.ty, Type::Set(_))
        });
        let may_be_unset =
            self.is_of_sdkv2 && is_zero(first) && (is_in_set || field.ty.element().is_some());
        let can_have_one =
            field.ty.nested().is_none() && field.ty != Type::Dynamic && !field.write_only;
        let is_constant =
            !first.is_null() && !is_unknown(first) && planned.iter().all(|it| is_same(it, first));
        (can_have_one && is_constant && !may_be_unset).then(|| first.clone())
    }

    /// An object does only if all that is inside it does, since a needless replacement destroys something.
    fn replaces(&self, name: &str) -> bool {
        let does = |kind, name: &str| {
            self.plan_of(kind, name)
                .map(|it| it.1.change == Change::Replace)
        };
        let field = self.field(name);
        if field.ty.nested().is_none() {
            return does(Kind::Change, name).or(does(Kind::Set, name)) == Some(true);
        }
        let mut inside = self
            .arguments()
            .into_iter()
            .filter(|it| outer(it) == name && self.contexts.contains_key(it))
            .peekable();
        let is_asked = inside.peek().is_some() || does(Kind::Set, name).is_some();
        is_asked
            && does(Kind::Set, name) != Some(false)
            && inside.all(|it| self.replaces(&it))
            && !field.has_secret()
    }

    /// As most updates plan it. The others are reported.
    fn note_stability(&mut self, name: &str) {
        let is_in_update = |(edit, plan): &(&Edit, &Plan)| {
            plan.change == Change::Update
                && self.is_left_out(&edit.config, name)
                && self.is_set(&edit.prior, name)
        };
        let is_kept = |(edit, plan): &(&Edit, &Plan)| {
            is_same(
                self.value_in(&edit.prior, name),
                self.value_in(&plan.values, name),
            )
        };
        let (kept, changed): (Vec<_>, Vec<_>) =
            self.plans().filter(is_in_update).partition(is_kept);
        let is_stable = match (kept.len(), changed.len()) {
            (0, 0) => self.is_of_sdkv2.then_some(true),
            (kept, changed) => Some(kept > changed),
        };
        let is_inside_computed = !outer(name).is_empty() && !self.field(outer(name)).is_argument();
        let field = self.found_mut(name);
        if field.is_computed() && !is_inside_computed {
            // Only an `id` is stable unless that is denied.
            field.tf.stable = is_stable.filter(|it| *it != (name == "id"));
        }
    }

    /// SDKv2 keeps such a block if the user writes none.
    fn is_computed_block(&self, name: &str) -> bool {
        let mut creates = self
            .plans()
            .filter(|(edit, _)| edit.prior.is_null() && self.is_left_out(&edit.config, name));
        creates.any(|(_, plan)| is_unknown(self.value_in(&plan.values, name)))
    }
}

/// A validator is not asked about a default in Go, and must take it here.
fn give_default(field: &mut Field, default: Json) {
    let scalar = super::values::scalar_in(&default);
    if is_zero(&default) && matches!(field.ty, Type::Time | Type::Json) {
        return;
    }
    if field.ty.element().is_some() && is_zero(&default) {
        field.tf.length.min = None;
    } else if !samples::allows(field, scalar) && !field.tf.one_of.is_empty() {
        field.tf.one_of.push(scalar.clone());
    } else if !samples::allows(field, scalar) {
        (field.tf.range, field.tf.length, field.tf.pattern) = Default::default();
    }
    if let Type::Map(element) = &mut field.ty
        && !is_zero(&default)
    {
        **element = element.non_null().clone();
    }
    let default = match field.ty {
        Type::Float => default.as_f64().into(),
        _ => default,
    };
    field.set_default(default);
}

/// Before Terraform 1.16 only an attribute can be computed, and users can write this one as blocks.
fn make_computed(block: &mut Field) {
    let is_described = |field: &mut Field| std::mem::take(&mut field.tf.block);
    block.tf.plain = is_described(block);
    block.set_presence(Presence::OptionalComputed);
    let Some(object) = block.ty.nested_mut() else {
        return;
    };
    object.visit_mut(&mut |field| {
        field.tf.plain |= is_described(field);
        if !field.is_required() {
            field.set_presence(Presence::Optional);
        }
    });
}
