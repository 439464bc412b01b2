//! Arguments that need or exclude each other. A refusal only suggests a rule, which calls then confirm.

use super::{Inquiry, outer, own_name};
use anyhow::Result;
use serde_json::Value as Json;
use std::collections::BTreeSet;
use tfsdk_model::names::is_within;
use tfsdk_model::{Object, Quantity, Rule};

impl Inquiry<'_> {
    pub(super) fn find_rules(&mut self, names: &[String]) -> Result<()> {
        let holders = BTreeSet::from_iter(names.iter().map(|it| outer(it)));
        for holder in holders {
            let is_optional = |name: &&String| {
                outer(name) == holder
                    && !self.field(name).is_required()
                    && self.contexts.contains_key(*name)
            };
            let optional = Vec::from_iter(names.iter().filter(is_optional).map(String::as_str));
            let Some(around) = self.contexts.get(holder).cloned() else {
                continue;
            };
            let groups = self.needed_groups(&around, &optional)?;
            let mut conflicts = self.conflicts(&around, &optional)?;
            for group in &groups {
                let pairs = BTreeSet::from_iter(pairs(group));
                let quantity = if !pairs.is_empty() && pairs.is_subset(&conflicts) {
                    Quantity::Exactly
                } else {
                    Quantity::AtLeast
                };
                conflicts.retain(|it| quantity == Quantity::AtLeast || !pairs.contains(it));
                let members = group.iter().map(|it| own_name(it).to_owned()).collect();
                self.found_object(holder)
                    .rules
                    .push(Rule::OneOf(quantity, members));
            }
            for (one, other) in conflicts {
                self.found_mut(one)
                    .tf
                    .conflicts_with
                    .push(own_name(other).to_owned());
            }
            for name in &optional {
                self.find_what_it_requires(name, &around, &optional)?;
            }
        }
        Ok(())
    }

    fn found_object(&mut self, holder: &str) -> &mut Object {
        match holder {
            "" => &mut self.found,
            _ => self
                .found_mut(holder)
                .ty
                .nested_mut()
                .expect("it has arguments"),
        }
    }

    /// The argument, and those beside it that its context has added.
    fn with_its_partners(&self, config: &Json, name: &str, siblings: &[&str]) -> Json {
        let (context, around) = (&self.contexts[name], &self.contexts[outer(name)]);
        let added = siblings
            .iter()
            .filter(|it| **it == name || (self.is_set(context, it) && !self.is_set(around, it)));
        added.fold(config.clone(), |config, it| {
            self.with(&config, it, self.value_in(context, it))
        })
    }

    /// Each is of arguments of which one must be set.
    fn needed_groups<'n>(
        &mut self,
        around: &Json,
        optional: &[&'n str],
    ) -> Result<Vec<Vec<&'n str>>> {
        let mut groups = Vec::new();
        for name in Vec::from_iter(optional.iter().filter(|it| self.is_set(around, it))) {
            let without = self.without(around, name);
            let complaints = self.binary.validate(&without)?;
            let named = Vec::from_iter(complaints.iter().flat_map(|it| self.named_by(it, name)));
            let mut group = Vec::new();
            for other in optional
                .iter()
                .filter(|it| named.iter().any(|name| name == **it))
            {
                if self
                    .binary
                    .accepts(&self.with_its_partners(&without, other, optional))?
                {
                    group.push(*other);
                }
            }
            let is_about_it_alone = named
                .iter()
                .all(|it| is_within(it, name) || is_within(name, it));
            if !complaints.is_empty()
                && is_about_it_alone
                && self.is_always_refused(&without, outer(name))?
            {
                groups.push(vec![*name]);
            } else if group.len() > 1 && !groups.contains(&group) {
                groups.push(group);
            }
            if !complaints.is_empty() {
                self.note_refusal(format!("remove `{name}`"), without, &complaints);
            }
        }
        Ok(groups)
    }

    /// Whether no other value of an argument of the holder helps.
    fn is_always_refused(&self, config: &Json, holder: &str) -> Result<bool> {
        let beside = self
            .values
            .iter()
            .filter(|it| outer(it.0) == holder && self.is_set(config, it.0));
        for (name, values) in beside {
            for value in values {
                if self.binary.accepts(&self.with(config, name, value))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// With all set at once, refusals name the pairs that are worth a try.
    fn conflicts<'n>(
        &mut self,
        around: &Json,
        optional: &[&'n str],
    ) -> Result<BTreeSet<(&'n str, &'n str)>> {
        let all = optional.iter().fold(around.clone(), |config, it| {
            self.with(&config, it, &self.first_value(it))
        });
        let mut suspects = BTreeSet::new();
        for complaint in self.binary.validate(&all)? {
            let named = self.named_by(&complaint, optional.first().unwrap_or(&""));
            suspects.extend(pairs(&Vec::from_iter(
                optional
                    .iter()
                    .copied()
                    .filter(|it| named.iter().any(|name| name == it)),
            )));
        }
        let mut conflicts = BTreeSet::new();
        for (one, other) in suspects {
            let both = self.with_its_partners(&self.contexts[one], other, optional);
            let refused = self.binary.validate(&both)?;
            if !refused.is_empty() && self.is_refused_whatever_the_values(&both, [one, other])? {
                conflicts.insert((one, other));
            }
            if !refused.is_empty() {
                self.note_refusal(format!("set `{one}` and `{other}`"), both, &refused);
            }
        }
        Ok(conflicts)
    }

    /// Also only while both are set: a third that came with one of them may be the cause.
    fn is_refused_whatever_the_values(&self, both: &Json, pair: [&str; 2]) -> Result<bool> {
        let names_both = |config: &Json| {
            let complaints = self.binary.validate(config)?;
            let has_both =
                |named: Vec<String>| pair.iter().all(|it| named.iter().any(|name| name == it));
            anyhow::Ok(
                complaints
                    .iter()
                    .any(|it| has_both(self.named_by(it, pair[0]))),
            )
        };
        for name in pair {
            for value in &self.values[name] {
                if !names_both(&self.with(both, name, value))? {
                    return Ok(false);
                }
            }
        }
        let complaints = self.binary.validate(both)?;
        Ok(
            self.binary.validate(&self.without(both, pair[1]))? != complaints
                && self.binary.validate(&self.without(both, pair[0]))? != complaints,
        )
    }

    fn find_what_it_requires(
        &mut self,
        name: &str,
        around: &Json,
        optional: &[&str],
    ) -> Result<()> {
        let context = self.contexts[name].clone();
        let is_partner =
            |it: &&&str| **it != name && self.is_set(&context, it) && !self.is_set(around, it);
        for partner in Vec::from_iter(optional.iter().filter(is_partner)) {
            let without = self.without(&context, partner);
            let complaints = self.binary.validate(&without)?;
            if complaints.is_empty() {
                continue;
            }
            let mut ways_out = Vec::from_iter(
                self.values[name]
                    .iter()
                    .map(|it| self.with(&without, name, it)),
            );
            let named = complaints.iter().flat_map(|it| self.named_by(it, name));
            let alternatives = named.filter(|it| it != partner && !self.is_set(&without, it));
            ways_out
                .extend(alternatives.map(|it| self.with(&without, &it, &self.first_value(&it))));
            let accepted = ways_out
                .iter()
                .map(|it| self.binary.accepts(it))
                .collect::<Result<Vec<_>>>()?;
            if !accepted.contains(&true) {
                self.found_mut(name)
                    .tf
                    .requires
                    .push(own_name(partner).to_owned());
            }
            self.note_refusal(
                format!("set `{name}` without `{partner}`"),
                without,
                &complaints,
            );
        }
        Ok(())
    }
}

fn pairs<'n>(names: &[&'n str]) -> Vec<(&'n str, &'n str)> {
    let later = |(index, one): (usize, &&'n str)| {
        Vec::from_iter(names[index + 1..].iter().map(|other| (*one, *other)))
    };
    names.iter().enumerate().flat_map(later).collect()
}
