//! The order in which one object of each type is made: parents first, and again once more can be made.

use super::facts::Claim;
use super::scene::referent;
use super::study::{Finding, Study};
use super::{Findings, Lab, announce};
use crate::openapi::path;
use crate::openapi::resource::Resource;
use anyhow::Result;
use std::collections::BTreeMap;
use tfsdk_model::rest::Sent;
use tfsdk_model::{Field, Type};

impl Lab<'_> {
    pub(super) fn make_each(&self, resources: &[Resource], findings: &mut Findings) -> Result<()> {
        let mut in_order = Vec::from_iter(resources);
        in_order.sort_by_key(|it| {
            let required = it.object.fields.iter().filter(|it| it.is_required());
            (
                path::parameters(it.rest.create_route().path).len(),
                required.count(),
            )
        });
        let mut options_then = BTreeMap::new();
        loop {
            let made = self.recipes.borrow().len();
            for resource in in_order
                .iter()
                .filter(|it| self.recipe(&it.type_name).is_none())
            {
                let options = (self.options(resource), self.furnishings_for(resource));
                if options_then.insert(&resource.name, options.clone()) != Some(options) {
                    announce(&format!("Making one {}", resource.type_name));
                    self.make(resource, findings)?;
                }
            }
            if self.recipes.borrow().len() == made && !self.furnish_parents(&in_order, findings)? {
                return Ok(());
            }
        }
    }

    /// Whether it could be made.
    fn make(&self, resource: &Resource, findings: &mut Findings) -> Result<bool> {
        let finding = self.study(&resource.name, Finding::default(), Study::begin)?;
        self.keep(&resource.name, finding, findings)?;
        Ok(self.recipe(&resource.type_name).is_some())
    }

    /// The objects that its arguments may name, each as it is now made.
    fn options(&self, resource: &Resource) -> Vec<(String, Option<serde_json::Value>)> {
        let arguments = resource.object.fields.iter().filter(|it| it.is_argument());
        let with_recipe = |reference: String| {
            let config = referent(&reference)
                .and_then(|it| self.recipe(it.0))
                .map(|it| it.config.clone());
            (reference, config)
        };
        let is_pair = |it: &Field| {
            it.is_required() && super::polymorphic::follows_type(&resource.object, &it.name)
        };
        let types = arguments
            .clone()
            .any(is_pair)
            .then(|| self.content_types(resource));
        let types = types.into_iter().flatten().map(|it| it.to_string());
        arguments
            .flat_map(|it| self.references(resource, it))
            .chain(types)
            .map(with_recipe)
            .collect()
    }

    /// How many of those that are known concern an object which it requires.
    fn furnishings_for(&self, resource: &Resource) -> usize {
        let required = resource.object.fields.iter().filter(|it| it.is_required());
        let named = Vec::from_iter(required.flat_map(|it| self.references(resource, it)));
        let recipes = Vec::from_iter(named.iter().filter_map(|it| self.recipe(referent(it)?.0)));
        let known = self.furnishings.borrow();
        let types = known.iter().map(|it| &it.type_name);
        types
            .filter(|name| recipes.iter().any(|it| self.needs(it, name)))
            .count()
    }

    /// A child may need a parent that was created with more in it. Returns whether that has helped one.
    fn furnish_parents(&self, resources: &[&Resource], findings: &mut Findings) -> Result<bool> {
        for child in resources
            .iter()
            .filter(|it| self.recipe(&it.type_name).is_none())
        {
            let in_path = child
                .object
                .fields
                .iter()
                .filter(|it| child.rest.use_of(&it.name).is_parent());
            let named = Vec::from_iter(
                in_path.filter_map(|it| self.references(child, it).into_iter().next()),
            );
            let is_named = |type_name: &str| {
                named
                    .iter()
                    .filter_map(|it| referent(it))
                    .any(|it| it.0 == type_name)
            };
            for parent in resources.iter().filter(|it| is_named(&it.type_name)) {
                for switch in parent
                    .object
                    .fields
                    .iter()
                    .filter(|it| is_switch_of_create(it))
                {
                    if self.try_switch(parent, &switch.name, child, findings)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    fn try_switch(
        &self,
        parent: &Resource,
        switch: &str,
        child: &Resource,
        findings: &mut Findings,
    ) -> Result<bool> {
        let Some(plain) = findings
            .get(&parent.name)
            .filter(|it| it.base.is_object() && it.base[switch].is_null())
            .cloned()
        else {
            return Ok(false);
        };
        let mut furnished = plain.clone();
        furnished.base[switch] = true.into();
        furnished.facts.add(
            &Claim::of(switch, "example", true),
            &format!("without it, no {} can be made", child.name),
        );
        self.keep(&parent.name, furnished, findings)?;
        let earlier = findings.get(&child.name).cloned().unwrap_or_default();
        if self.make(child, findings)? {
            return Ok(true);
        }
        self.keep(&child.name, earlier, findings)?;
        self.keep(&parent.name, plain, findings).map(|()| false)
    }
}

fn is_switch_of_create(field: &Field) -> bool {
    field.is_argument() && field.ty == Type::Bool && field.rest.sent == Sent::CreateOnly
}
