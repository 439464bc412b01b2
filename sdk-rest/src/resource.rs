//! The derived handlers of a struct: thin conversions around those on attributes.

use crate::definition::Definition;
use crate::served::{Api, OwnRead, Served, Source};
use tfsdk::{Attributes, Context, Lifecycle, Object, Resource, Result};

/// A struct with `#[rest(…)]`. Your own function for an operation can call the derived one here.
pub trait Rest: Resource + Lifecycle<Provider: Api> {
    #[doc(hidden)]
    const OWN_READ: Option<OwnRead<Self::Provider>> = None;

    #[doc(hidden)]
    fn definition() -> &'static Definition;

    /// The derived `create`.
    async fn rest_create(&mut self, cx: &Context<Self::Provider>) -> Result<()> {
        let mut attributes = attributes_of(self);
        let created = served::<Self>().create(&mut attributes, cx).await;
        *self = Self::from_attributes(&mut attributes)?;
        created
    }

    /// The derived `read`.
    async fn rest_read(self, cx: &Context<Self::Provider>) -> Result<Option<Self>> {
        decoded(served::<Self>().read(attributes_of(&self), cx).await)
    }

    /// The derived `update`.
    async fn rest_update(&mut self, prior: &Self, cx: &Context<Self::Provider>) -> Result<()> {
        let mut attributes = attributes_of(self);
        served::<Self>()
            .update(&mut attributes, attributes_of(prior), cx)
            .await?;
        *self = Self::from_attributes(&mut attributes)?;
        Ok(())
    }

    /// The derived `delete`.
    async fn rest_delete(&self, cx: &Context<Self::Provider>) -> Result<()> {
        served::<Self>().delete(attributes_of(self), cx).await
    }

    /// The derived `import`.
    async fn rest_import(id: &str, cx: &Context<Self::Provider>) -> Result<Option<Self>> {
        decoded(served::<Self>().import(id, cx).await)
    }
}

pub(crate) fn served<R: Rest>() -> Served<R::Provider> {
    Served {
        source: Source::Compiled(R::definition),
        own_read: R::OWN_READ,
    }
}

pub(crate) fn attributes_of(object: &impl Object) -> Attributes {
    let mut attributes = Attributes::new();
    object.to_attributes(&mut attributes);
    attributes
}

pub(crate) fn decoded<R: Object>(found: Result<Option<Attributes>>) -> Result<Option<R>> {
    Ok(found?
        .map(|mut it| R::from_attributes(&mut it))
        .transpose()?)
}
