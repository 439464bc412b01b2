//! The derived handlers of a struct: thin conversions around the operations.

use crate::Client;
use crate::definition::Definition;
use crate::operations::Call;
use tfsdk::value::Value;
use tfsdk::{Attributes, Configure, Context, Lifecycle, Resource, Result};

/// A struct with `#[rest(…)]`. Your own function for an operation can call the derived one here.
pub trait Rest: Resource + Lifecycle<Provider: Configure<Client: AsRef<Client>>> {
    #[doc(hidden)]
    fn definition() -> &'static Definition;

    /// The derived `create`.
    async fn rest_create(&mut self, cx: &Context<Self::Provider>) -> Result<()> {
        let object = Held::of(self);
        let checkpoint = |value: &Value| {
            Held::of(self)
                .into_struct::<Self>(value)
                .map(|it| cx.checkpoint(&it))
        };
        let mut value = object.value::<Self>();
        let created = call::<Self>(cx).create(&mut value, &checkpoint).await;
        *self = object.into_struct(&value)?;
        created
    }

    /// The derived `read`.
    async fn rest_read(self, cx: &Context<Self::Provider>) -> Result<Option<Self>> {
        let object = Held::of(&self);
        let found = call::<Self>(cx).read(&object.value::<Self>()).await?;
        found.map(|value| object.into_struct(&value)).transpose()
    }

    /// The derived `update`.
    async fn rest_update(&mut self, prior: &Self, cx: &Context<Self::Provider>) -> Result<()> {
        let object = Held::of(self);
        let mut value = object.value::<Self>();
        call::<Self>(cx)
            .update(&mut value, &Held::of(prior).value::<Self>())
            .await?;
        *self = object.into_struct(&value)?;
        Ok(())
    }

    /// The derived `delete`.
    async fn rest_delete(&self, cx: &Context<Self::Provider>) -> Result<()> {
        call::<Self>(cx)
            .delete(&Held::of(self).value::<Self>())
            .await
    }

    /// The derived `import`.
    async fn rest_import(id: &str, cx: &Context<Self::Provider>) -> Result<Option<Self>> {
        let keys = call::<Self>(cx).keys_in(id)?;
        import(&keys, cx).await
    }
}

pub(crate) async fn import<R: Rest>(keys: &Value, cx: &Context<R::Provider>) -> Result<Option<R>> {
    let found = call::<R>(cx).import(keys).await?;
    found
        .map(|value| Held::default().into_struct(&value))
        .transpose()
}

pub(crate) fn call<R: Rest>(cx: &Context<R::Provider>) -> Call<'_, R::Provider> {
    Call {
        definition: R::definition(),
        client: cx.client().as_ref(),
        cx,
    }
}

/// A struct's attributes, among which its private fields wait while the operations work on the rest.
#[derive(Default)]
pub(crate) struct Held(pub(crate) Attributes);

impl Held {
    fn of<R: Rest>(object: &R) -> Self {
        let mut attributes = Attributes::new();
        object.to_attributes(&mut attributes);
        Self(attributes)
    }

    pub(crate) fn value<R: Rest>(&self) -> Value {
        self.value_by(R::definition())
    }

    fn value_by(&self, definition: &Definition) -> Value {
        let names = definition.schema.attributes().iter().map(|it| it.name());
        Value::Map(
            names
                .map(|name| (name.to_owned(), self.0.value(name).clone()))
                .collect(),
        )
    }

    pub(crate) fn overlay(&mut self, value: &Value) {
        if let Value::Map(entries) = value {
            for (name, value) in entries {
                self.0.set_value(name, value.clone());
            }
        }
    }

    pub(crate) fn into_struct<R: Rest>(mut self, value: &Value) -> Result<R> {
        self.overlay(value);
        Ok(R::from_attributes(&mut self.0)?)
    }
}
