//! Objects that must be made in a particular way for the subject's sake. The mapping has that under `beside`.

use super::facts::Claim;
use super::json;
use super::refusal::{Refusal, choices_in, complaint};
use super::scene::{Recipe, reference, referent};
use super::second_tries::as_shared_map;
use super::study::Study;
use super::subject::Outcome;
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::Type;

/// Arguments for the example of another resource.
#[derive(Clone, PartialEq)]
pub(super) struct Furnishing {
    pub(super) type_name: String,
    pub(super) arguments: Json,
}

impl Study<'_> {
    /// A refusal may name what another object lacks. Returns whether `config` is now taken.
    pub(super) fn furnish_for(&mut self, refusal: &Refusal, config: &Json) -> Result<bool> {
        let said = complaint(&refusal.body);
        let present = self.scene.recipes();
        let asked = present.iter().flat_map(|it| self.asked_of(it, &said));
        let mut known = self.lab.furnishings.borrow().clone();
        known.retain(|known| {
            present
                .iter()
                .any(|it| it.served.model.name == known.type_name)
        });
        for furnishing in Vec::from_iter(asked.chain(known)) {
            let evidence = format!("otherwise {}", refusal.message);
            let is_taken = |it: &mut Self| {
                let outcome = it.create(config)?;
                Ok(matches!(it.mend_reading(outcome, config)?, Outcome::Held))
            };
            if self.try_claims(&[self.beside(&furnishing)], &evidence, is_taken)? {
                self.lab.furnishings.borrow_mut().push(furnishing);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The other's arguments that a complaint names, each with the one of its choices that it quotes.
    fn asked_of(&self, other: &Recipe, complaint: &str) -> Vec<Furnishing> {
        let model = &other.served.model;
        let named = model.object.fields.iter();
        let named = named.filter(|it| it.is_argument() && self.is_named_in(complaint, it));
        let quoted = Vec::from_iter(choices_in(complaint).into_iter().map(Json::from));
        let furnishing = |field: &tfsdk_model::Field| {
            let choice = quoted.iter().find(|it| field.tf.one_of.contains(it))?;
            Some(Furnishing {
                type_name: model.name.clone(),
                arguments: json!({&field.name: choice}),
            })
        };
        named.filter_map(furnishing).collect()
    }

    /// Two objects that the subject names may have to agree, as a rack must be in the subject's `location`.
    pub(super) fn try_agreeing(
        &mut self,
        refusal: &Refusal,
        before: &Json,
        after: &Json,
    ) -> Result<bool> {
        let mentioned = self.mentioned_by(refusal);
        let referent_of = |name: &String| self.lab.recipe(referent(after[name].as_str()?)?.0);
        let agreement = |(one, other): (&String, &String)| {
            let (model, theirs) = (&referent_of(one)?.served.model, referent_of(other)?);
            let is_open =
                model.object.field(other)?.is_argument() && !self.lab.needs(&theirs, &model.name);
            is_open.then(|| Furnishing {
                type_name: model.name.clone(),
                arguments: json!({other: after[other]}),
            })
        };
        let pairs = mentioned
            .iter()
            .flat_map(|one| mentioned.iter().map(move |other| (one, other)));
        for furnishing in Vec::from_iter(pairs.filter_map(agreement)) {
            let evidence = format!("otherwise {}", refusal.message);
            if self.try_claims(&[self.beside(&furnishing)], &evidence, |it| {
                it.holds(&[before, after])
            })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A map such as `custom_fields`, each of whose keys is defined by an object for certain types.
    pub(super) fn try_defined_keys(&mut self, name: &str) -> Result<Option<Vec<Json>>> {
        let Some(definition) = self.definition_of_keys(name) else {
            return Ok(None);
        };
        let mut claims = as_shared_map(name);
        claims.push(self.beside(&definition));
        let key = reference(&definition.type_name, "name");
        let values = ["value1", "value2"].map(|it| json!({&key: json!(it).to_string()}));
        let base = self.finding.base.clone();
        let [first, second] = values.each_ref().map(|it| self.with(&base, name, it));
        let evidence = "a GET has each key that another object defines";
        let is_shown = |it: &mut Self| {
            Ok(it.holds(&[&base, &first, &second])?
                && it
                    .shown_for(name)
                    .is_some_and(|it| json::texts(&it).contains(&"value2"))
                && matches!(it.apply(&base)?, Outcome::Held))
        };
        let is_kept = self.try_claims(&claims, evidence, is_shown)?;
        Ok(is_kept.then(|| values.into()))
    }

    /// An object of the argument's name, made to apply to the subject's type.
    fn definition_of_keys(&self, name: &str) -> Option<Furnishing> {
        let field = self.field(name);
        let is_map = matches!(field.ty, Type::Json | Type::Map(_)) && !name.contains('.');
        let ending = format!("_{}", crate::openapi::naming::singular(name));
        let mut recipes = self.lab.recipes().into_iter();
        let other = recipes.find(|it| is_map && it.served.model.name.ends_with(&ending))?;
        let own = super::polymorphic::content_type(&self.resource.rest)?;
        let mut arguments = other.config.as_object()?.iter();
        let (types, _) = arguments.find(|(_, it)| self.lab.is_content_type(&it[0]))?;
        other.served.model.object.field("name")?;
        Some(Furnishing {
            type_name: other.served.model.name.clone(),
            arguments: json!({types: [own]}),
        })
    }

    fn beside(
        &self,
        Furnishing {
            type_name,
            arguments,
        }: &Furnishing,
    ) -> Claim {
        let name = type_name.strip_prefix(self.resource.type_prefix());
        let earlier = self.resource.beside.get(type_name).into_iter();
        let all = earlier.chain([arguments]).filter_map(Json::as_object);
        let all = Json::from_iter(all.flatten().map(|(name, it)| (name, it.clone())));
        Claim::of_resource("beside", json!({name.unwrap_or(type_name): all}))
    }
}
