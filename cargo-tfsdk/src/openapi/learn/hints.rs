//! What is known that may tell an argument's value.

use super::json;
use super::study::Study;
use super::values::{self, Hints};
use anyhow::Result;
use serde_json::Value as Json;

impl Study<'_> {
    pub(super) fn candidates(&self, name: &str, refusals: &[String]) -> Vec<Json> {
        let (field, rest) = (self.field(name), &self.resource.rest);
        let references = self.lab.references(&self.resource, &field);
        if rest.use_of(name).is_parent() {
            // Any other name could be of an object that is not ours.
            let user = self
                .lab
                .current_user(&field)
                .filter(|_| !rest.outlives_delete());
            return references.into_iter().map(Json::from).chain(user).collect();
        }
        let mut hints = Hints {
            refusals: refusals.to_vec(),
            references,
            ..Hints::default()
        };
        let inner = field
            .ty
            .nested()
            .into_iter()
            .flat_map(|it| &it.fields)
            .filter(|it| it.is_argument());
        for it in inner {
            let about = Vec::from_iter(
                refusals
                    .iter()
                    .filter(|said| self.is_named_in(said, it))
                    .cloned(),
            );
            let values = self.candidates(&format!("{name}.{}", it.name), &[]);
            hints.inner.insert(it.name.clone(), values);
            hints.inner_refusals.insert(it.name.clone(), about.len());
        }
        // That takes a look at each type, which only a refusal is worth.
        if !refusals.is_empty() {
            hints.in_prose = self.lab.references_in_prose(&self.resource, &field);
        }
        self.describe_referent(&mut hints);
        hints.is_foreign_key = self.lab.is_foreign_key(&self.resource, &field);
        if !rest.use_of(name).is_key() && super::harmless::may_borrow(&field) {
            let place = rest.place_in_replies(&field.name, &field.rest);
            let existing = self.existing.iter().filter(|_| !name.contains('.'));
            hints.seen = existing.filter_map(|it| json::at(it, &place)).collect();
            hints.listed = self.lab.lore.listed(&field.name, &self.lab.sandbox);
            if refusals
                .iter()
                .any(|it| super::polymorphic::is_asked_for(it))
            {
                hints.listed = self.lab.content_types(&self.resource);
            }
            hints.alternatives = self.lab.lore.alternatives(&field);
            hints.described = self.lab.lore.described(&field.name, &self.usual[name]);
        }
        values::candidates(&format!("{}.{name}", self.resource.name), &field, &hints)
    }

    /// An object such as `tags` may have to repeat the attributes of one that exists.
    pub(super) fn describe_referent(&self, hints: &mut Hints) {
        let first = hints
            .references
            .first()
            .and_then(|it| super::scene::referent(it));
        let Some(other) = first.and_then(|it| self.lab.recipe(it.0)) else {
            return;
        };
        let model = &other.served.model;
        if hints
            .inner
            .keys()
            .all(|it| model.object.field(it).is_some())
        {
            hints.repeats_referent = true;
            hints.inner.iter_mut().for_each(|(name, values)| {
                values.insert(0, super::scene::reference(&model.name, name).into())
            });
        }
    }

    /// Their values are known to be valid.
    pub(super) fn look_at_existing(&mut self, config: &Json) -> Result<()> {
        let sent = self
            .scene
            .resolve(&self.resource.object, config)?
            .unwrap_or_default();
        self.existing = self
            .lab
            .items(&self.resource.rest, &sent)
            .unwrap_or_default();
        self.existing
            .retain(|it| !json::texts(it).into_iter().any(values::is_marker));
        self.existing.truncate(5);
        Ok(())
    }
}
