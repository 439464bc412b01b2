//! A resource's handlers on attributes, whether it has a struct or only a model.

use crate::Client;
use crate::definition::Definition;
use crate::operations::{Call, Reads, Typed};
use std::pin::Pin;
use std::sync::Arc;
use tfsdk::value::Value;
use tfsdk::{Attributes, Configure, Context, Result};

/// A provider whose client has a [`Client`].
pub trait Api: Configure<Client: AsRef<Client>> {}

impl<P: Configure<Client: AsRef<Client>>> Api for P {}

/// The author's own `read`, on attributes.
pub type OwnRead<P> = for<'a> fn(
    Attributes,
    &'a Context<P>,
) -> Pin<Box<dyn Future<Output = Result<Option<Attributes>>> + 'a>>;

/// All that is known of one resource type.
pub(crate) struct Served<P> {
    pub(crate) source: Source,
    pub(crate) own_read: Option<OwnRead<P>>,
}

#[derive(Clone)]
pub(crate) enum Source {
    /// It is built when it is first needed.
    Compiled(fn() -> &'static Definition),
    Loaded(Arc<Definition>),
}

impl<P> Clone for Served<P> {
    fn clone(&self) -> Self {
        Self {
            source: self.source.clone(),
            own_read: self.own_read,
        }
    }
}

impl<P: Api> Served<P> {
    pub(crate) fn definition(&self) -> &Definition {
        match &self.source {
            Source::Compiled(definition) => definition(),
            Source::Loaded(definition) => definition,
        }
    }

    pub(crate) fn hold<'a>(&'a self, attributes: Attributes, cx: &'a Context<P>) -> Held<'a, P> {
        Held {
            served: self,
            attributes,
            cx,
        }
    }

    pub(crate) async fn create(&self, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        let held = self.hold(object.clone(), cx);
        let mut value = held.value();
        let created = held.call().create_whole(&mut value).await;
        *object = held.closed(value);
        created
    }

    pub(crate) async fn read(
        &self,
        object: Attributes,
        cx: &Context<P>,
    ) -> Result<Option<Attributes>> {
        let held = self.hold(object, cx);
        let found = held.call().read_whole(&held.value()).await?;
        Ok(found.map(|value| held.closed(value)))
    }

    pub(crate) async fn update(
        &self,
        object: &mut Attributes,
        prior: Attributes,
        cx: &Context<P>,
    ) -> Result<()> {
        let held = self.hold(object.clone(), cx);
        let mut value = held.value();
        held.call()
            .update_whole(&mut value, &self.hold(prior, cx).value())
            .await?;
        *object = held.closed(value);
        Ok(())
    }

    pub(crate) async fn delete(&self, object: Attributes, cx: &Context<P>) -> Result<()> {
        let held = self.hold(object, cx);
        held.call().delete_whole(&held.value()).await
    }

    pub(crate) async fn import(&self, id: &str, cx: &Context<P>) -> Result<Option<Attributes>> {
        let held = self.hold(Attributes::new(), cx);
        held.import(&held.call().keys_in(id)?).await
    }

    pub(crate) async fn import_by_identity(
        &self,
        identity: &Attributes,
        cx: &Context<P>,
    ) -> Result<Option<Attributes>> {
        let keys = self.definition().keys().into_iter();
        let keys = Value::Map(
            keys.map(|key| (key.to_owned(), identity.value(key).clone()))
                .collect(),
        );
        self.hold(Attributes::new(), cx).import(&keys).await
    }
}

impl<P> Served<P> {
    /// For a type that has no `read` of the author's.
    pub(crate) fn from(source: Source) -> Self {
        Self {
            source,
            own_read: None,
        }
    }
}

/// An object's attributes, among which its private fields wait while the operations work on the rest.
pub(crate) struct Held<'a, P> {
    served: &'a Served<P>,
    attributes: Attributes,
    cx: &'a Context<P>,
}

impl<P: Api> Held<'_, P> {
    pub(crate) fn call(&self) -> Call<'_, P> {
        Call {
            definition: self.served.definition(),
            client: self.cx.client().as_ref(),
            cx: self.cx,
            typed: self,
        }
    }

    /// Unknown in each gap.
    pub(crate) fn value(&self) -> Value {
        let definition = self.served.definition();
        let names = definition.whole.attributes().iter().map(|it| it.name());
        let mut value = Value::Map(
            names
                .map(|name| (name.to_owned(), self.attributes.value(name).clone()))
                .collect(),
        );
        self.cx.gaps().open(&definition.whole_shape, &mut value);
        value
    }

    /// With a stand-in for each gap.
    pub(crate) fn closed(&self, mut value: Value) -> Attributes {
        self.cx
            .gaps()
            .close(&self.served.definition().whole_shape, &mut value);
        overlaid(&self.attributes, value)
    }

    async fn import(&self, keys: &Value) -> Result<Option<Attributes>> {
        Ok(self
            .call()
            .import_whole(keys)
            .await?
            .map(|value| self.closed(value)))
    }
}

impl<P: Api> Typed for Held<'_, P> {
    fn checkpoint(&self, object: &Value, applied: &[&str]) {
        self.cx
            .checkpoint_attributes(overlaid(&self.attributes, object.clone()), applied);
    }

    fn has_own_read(&self) -> bool {
        self.served.own_read.is_some()
    }

    fn read(&self, known: Value) -> Reads<'_> {
        Box::pin(async move {
            let read = self
                .served
                .own_read
                .ok_or("the resource has no `read` of its own")?;
            let mut whole = self.value();
            if let (Value::Map(entries), Value::Map(known)) = (&mut whole, known) {
                entries.extend(known);
            }
            let found = read(self.closed(whole), self.cx).await?;
            Ok(found.map(|found| self.served.hold(found, self.cx).value()))
        })
    }
}

pub(crate) fn overlaid(attributes: &Attributes, value: Value) -> Attributes {
    let mut attributes = attributes.clone();
    if let Value::Map(entries) = value {
        for (name, value) in entries {
            attributes.set_value(&name, value);
        }
    }
    attributes
}
