//! A whole resource: the object at its own path, and then each part that has another.

use super::edit::Occasion;
use super::members::Members;
use super::read::{Seen, Shown};
use super::verify::AFTER_SILENCE;
use super::{Call, Reads, Typed};
use crate::client::Absence;
use crate::convert::{MISSING, Reading, field_options, is_set, set};
use crate::definition::Definition;
use crate::document::Document;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::path;

impl<P> Call<'_, P> {
    pub(crate) async fn create_whole(&self, object: &mut Value) -> Result<()> {
        self.take_providers_parameters(object);
        let mut own = self.definition.share_of(object);
        let created = self.create(&mut own).await;
        merge(object, own);
        created?;
        self.write_parts(object, None).await
    }

    pub(crate) async fn read_whole(&self, known: &Value) -> Result<Option<Value>> {
        match self.read(&self.definition.share_of(known)).await? {
            Some(own) => self.with_parts(own, known).await.map(Some),
            None => Ok(None),
        }
    }

    pub(crate) async fn update_whole(&self, object: &mut Value, prior: &Value) -> Result<()> {
        let mut own = self.definition.share_of(object);
        self.update(&mut own, &self.definition.share_of(prior))
            .await?;
        merge(object, own);
        self.write_parts(object, Some(prior)).await
    }

    /// An object that is only forgotten loses the elements that were configured for its sets.
    pub(crate) async fn delete_whole(&self, object: &Value) -> Result<()> {
        for definition in self
            .definition
            .parts
            .iter()
            .filter(|_| self.definition.singleton)
        {
            if let Some(members) = Members::of(&Call {
                definition,
                ..*self
            }) {
                members.remove_all(&definition.share_of(object)).await?;
            }
        }
        self.delete(&self.definition.share_of(object)).await
    }

    pub(crate) async fn import_whole(&self, keys: &Value) -> Result<Option<Value>> {
        match self.import(keys).await? {
            Some(own) => self.with_parts(own, &MISSING).await.map(Some),
            None => Ok(None),
        }
    }

    /// The state keeps them, so a later change of the provider's does not point it at another object.
    pub(crate) fn take_providers_parameters(&self, object: &mut Value) {
        for name in self
            .definition
            .schema
            .attributes()
            .iter()
            .map(|it| it.name())
        {
            let given = self
                .client
                .parameter(name)
                .filter(|_| self.definition.use_of(name).is_parent());
            if let Some(value) = given
                .and_then(|it| self.key_from(name, it))
                .filter(|_| !is_set(object.get(name)))
            {
                set(object, name, value);
            }
        }
    }

    /// Adds what is read elsewhere, and what is made of other fields. `known` is the state, or unknown.
    pub(crate) async fn with_parts(&self, mut object: Value, known: &Value) -> Result<Value> {
        for definition in &self.definition.parts {
            let progress = Progress {
                call: self.typed,
                done: &object,
            };
            let part = Call {
                definition,
                typed: &progress,
                ..*self
            };
            let known = definition.share_of(known);
            let found = part.read_part(&self.with_keys_of(&object, known)).await?;
            merge(&mut object, found);
        }
        self.fill_templates(&mut object);
        Ok(object)
    }

    async fn write_parts(&self, object: &mut Value, prior: Option<&Value>) -> Result<()> {
        self.fill_templates(object);
        let mut last = self.definition;
        for definition in &self.definition.parts {
            self.typed.checkpoint(object, &names_in(last));
            let progress = Progress {
                call: self.typed,
                done: object,
            };
            let part = Call {
                definition,
                typed: &progress,
                ..*self
            };
            let mut own = definition.share_of(object);
            let prior = prior.map(|it| self.with_keys_of(object, definition.share_of(it)));
            match (Members::of(&part), &prior) {
                // What an object had before its resource is not in the plan.
                (Some(members), None)
                    if self.definition.singleton || self.definition.create.adopt =>
                {
                    members.write(&mut own, Some(&Value::Null)).await?
                }
                (Some(members), prior) => members.write(&mut own, prior.as_ref()).await?,
                (None, prior) => part.write_part(&mut own, prior.as_ref()).await?,
            }
            merge(object, own);
            last = definition;
        }
        Ok(())
    }

    /// The object may have been renamed, and an import knows nothing else.
    fn with_keys_of(&self, object: &Value, mut share: Value) -> Value {
        if let Value::Map(entries) = &mut share {
            let shared = entries
                .iter_mut()
                .filter(|(name, _)| self.definition.attribute(name).is_ok());
            shared.for_each(|(name, value)| *value = object.get(name).clone());
        }
        share
    }

    fn fill_templates(&self, object: &mut Value) {
        for attribute in self.definition.whole.attributes() {
            if let Some(template) = &field_options(attribute).template {
                let (start, parameters) = path::parse(template);
                let pieces = parameters.map(|it| {
                    self.definition
                        .parameter(it.name, object)
                        .unwrap_or_default()
                        + it.then
                });
                let text = start.to_owned() + &String::from_iter(pieces);
                set(object, attribute.name(), Value::String(text));
            }
        }
    }

    async fn read_part(&self, known: &Value) -> Result<Value> {
        match Members::of(self) {
            Some(members) => members.read(known).await,
            None => Ok(self.see_part(known).await?.value),
        }
    }

    /// A part that the API does not have, of an object that it has, has nothing set.
    async fn see_part(&self, known: &Value) -> Result<Seen> {
        match self.see(known, Absence::NeedsProof).await?.or_error()? {
            Some(seen) => Ok(seen),
            None => Ok(Seen {
                value: self.read_as(Reading::Read, &Document::EMPTY, known)?,
                shown: Shown::default(),
            }),
        }
    }

    async fn write_part(&self, object: &mut Value, prior: Option<&Value>) -> Result<()> {
        let _turn = self.take_turn(object).await?;
        if prior.is_none() {
            self.watch(object, AFTER_SILENCE, |_| true).await?;
        }
        let before = self.see_part(prior.unwrap_or(object)).await?;
        let occasion = prior.map_or(Occasion::Takeover, |_| Occasion::Update);
        self.revise(
            object,
            prior.unwrap_or(&Value::Null),
            occasion,
            Some(before),
        )
        .await
    }
}

/// Lets a part store what it has done, beside all that was done before it.
struct Progress<'a> {
    call: &'a dyn Typed,
    done: &'a Value,
}

impl Typed for Progress<'_> {
    fn checkpoint(&self, part: &Value, applied: &[&str]) {
        let mut object = self.done.clone();
        merge(&mut object, part.clone());
        self.call.checkpoint(&object, applied);
    }

    fn has_own_read(&self) -> bool {
        false
    }

    fn read(&self, _: Value) -> Reads<'_> {
        Box::pin(async { Err(Error::new("a part has no `read` of its own")) })
    }
}

fn names_in(definition: &Definition) -> Vec<&str> {
    definition
        .schema
        .attributes()
        .iter()
        .map(|it| it.name())
        .collect()
}

pub(super) fn merge(object: &mut Value, share: Value) {
    if let (Value::Map(entries), Value::Map(share)) = (object, share) {
        entries.extend(share);
    }
}
