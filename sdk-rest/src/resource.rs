//! The derived handlers of a struct: thin conversions around the operations.

use crate::Client;
use crate::definition::Definition;
use crate::operations::{Call, Reads, Typed};
use tfsdk::value::Value;
use tfsdk::{Attributes, Configure, Context, Lifecycle, Resource, Result};

/// A struct with `#[rest(…)]`. Your own function for an operation can call the derived one here.
pub trait Rest: Resource + Lifecycle<Provider: Configure<Client: AsRef<Client>>> {
    #[doc(hidden)]
    fn definition() -> &'static Definition;

    /// The derived `create`.
    async fn rest_create(&mut self, cx: &Context<Self::Provider>) -> Result<()> {
        let held = Held::of(self, cx);
        let mut value = held.value();
        let created = held.call().create(&mut value).await;
        *self = held.to_struct(value)?;
        created
    }

    /// The derived `read`.
    async fn rest_read(self, cx: &Context<Self::Provider>) -> Result<Option<Self>> {
        let held = Held::of(&self, cx);
        let found = held.call().read(&held.value()).await?;
        found.map(|value| held.to_struct(value)).transpose()
    }

    /// The derived `update`.
    async fn rest_update(&mut self, prior: &Self, cx: &Context<Self::Provider>) -> Result<()> {
        let held = Held::of(self, cx);
        let mut value = held.value();
        held.call()
            .update(&mut value, &Held::of(prior, cx).value())
            .await?;
        *self = held.to_struct(value)?;
        Ok(())
    }

    /// The derived `delete`.
    async fn rest_delete(&self, cx: &Context<Self::Provider>) -> Result<()> {
        let held = Held::of(self, cx);
        held.call().delete(&held.value()).await
    }

    /// The derived `import`.
    async fn rest_import(id: &str, cx: &Context<Self::Provider>) -> Result<Option<Self>> {
        let held = Held::<Self>::blank(cx);
        held.import(&held.call().keys_in(id)?).await
    }
}

/// A struct's attributes, among which its private fields wait while the operations work on the rest.
pub(crate) struct Held<'a, R: Rest> {
    attributes: Attributes,
    cx: &'a Context<R::Provider>,
}

impl<'a, R: Rest> Held<'a, R> {
    pub(crate) fn blank(cx: &'a Context<R::Provider>) -> Self {
        Self {
            attributes: Attributes::new(),
            cx,
        }
    }

    pub(crate) fn of(object: &R, cx: &'a Context<R::Provider>) -> Self {
        let mut held = Self::blank(cx);
        object.to_attributes(&mut held.attributes);
        held
    }

    pub(crate) fn call(&self) -> Call<'_, R::Provider> {
        Call {
            definition: R::definition(),
            client: self.cx.client().as_ref(),
            cx: self.cx,
            typed: self,
        }
    }

    /// Unknown in each gap.
    pub(crate) fn value(&self) -> Value {
        let mut value = R::definition().value_of(&self.attributes);
        self.cx.gaps().open(&R::definition().shape, &mut value);
        value
    }

    pub(crate) fn to_struct(&self, mut value: Value) -> Result<R> {
        self.cx.gaps().close(&R::definition().shape, &mut value);
        Ok(R::from_attributes(&mut overlaid(&self.attributes, value))?)
    }

    pub(crate) async fn import(&self, keys: &Value) -> Result<Option<R>> {
        let found = self.call().import(keys).await?;
        found.map(|value| self.to_struct(value)).transpose()
    }
}

impl<R: Rest> Typed for Held<'_, R> {
    fn checkpoint(&self, object: &Value, applied: &[&str]) {
        self.cx
            .checkpoint_attributes(overlaid(&self.attributes, object.clone()), applied);
    }

    fn read(&self, known: Value) -> Reads<'_> {
        Box::pin(async move {
            let found = self.to_struct(known)?.read(self.cx).await?;
            Ok(found.map(|found| Held::of(&found, self.cx).value()))
        })
    }
}

impl Definition {
    pub(crate) fn value_of(&self, attributes: &Attributes) -> Value {
        let names = self.schema.attributes().iter().map(|it| it.name());
        Value::Map(
            names
                .map(|name| (name.to_owned(), attributes.value(name).clone()))
                .collect(),
        )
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
