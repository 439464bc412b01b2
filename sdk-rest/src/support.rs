//! What `#[rest]` expands to. Not for use by hand: it may change in any release.

#![allow(missing_docs)]

pub use crate::convert::Converters;
pub use crate::definition::Definition;
pub use crate::served::OwnRead;

use crate::lone::Lone;
use crate::resource::{Rest, attributes_of, decoded, served};
use crate::served::{Api, Served, Source};
use crate::{Json, Paging};
use std::any::Any;
use std::marker::PhantomData;
use std::pin::Pin;
use tfsdk::schema::{Attribute, ObjectSchema};
use tfsdk::value::ValueError;
use tfsdk::{Attributes, Context, Object, Registry, Result};
use tfsdk_model::options::{Options, patched};

/// A provider with `#[rest(…)]` has a constant of this name, which wins over this one.
pub trait NoDefaults {
    const __REST_DEFAULTS: &'static str = "{}";
}

impl<P> NoDefaults for P {}

/// A provider with `#[rest]` implements it for each of its `resources(…)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which provider it belongs to",
    note = "write `#[rest(provider = …)]` on it; or `#[rest]` on the provider that has it in `resources(…)`"
)]
pub trait Listed {
    type Provider;
}

/// The macro has checked the options.
fn laid_over<T: Options>(base: &T, written: &str) -> T {
    patched(base, &written.parse::<Json>().unwrap_or_default()).0
}

pub fn define(
    name: &str,
    schema: ObjectSchema,
    defaults: &str,
    written: &str,
    paging: Option<Paging>,
) -> Definition {
    let mut options: tfsdk_model::rest::Rest =
        laid_over(&laid_over(&Default::default(), defaults), written);
    if let (Some(list), Some(_)) = (&mut options.list, &paging) {
        list.paging = paging;
    }
    Definition::new(name, schema, options)
}

pub fn annotate(attribute: &mut Attribute, options: &str, converters: Converters) {
    crate::convert::annotate(
        attribute,
        serde_json::from_str(options).unwrap_or_default(),
        converters,
    );
}

pub fn own_read<R: Rest>(
    mut known: Attributes,
    cx: &Context<R::Provider>,
) -> Pin<Box<dyn Future<Output = Result<Option<Attributes>>> + '_>> {
    Box::pin(async move {
        let found = R::from_attributes(&mut known)?.read(cx).await?;
        Ok(found.as_ref().map(attributes_of))
    })
}

fn registry_of<R: Rest>(registry: &mut dyn Any) -> &mut Registry<R::Provider> {
    registry
        .downcast_mut()
        .expect("only its own provider can register a resource")
}

pub fn add_companions<R: Rest>(
    registry: &mut dyn Any,
    companions: &str,
    subcategory: Option<&'static str>,
) {
    let companions = serde_json::from_str(companions).unwrap_or_default();
    let (name, subcategory) = (R::NAME.into(), subcategory.map(Into::into));
    crate::companions::register(
        registry_of::<R>(registry),
        &name,
        &served::<R>(),
        companions,
        subcategory,
    );
}

type Defined = fn() -> &'static Definition;

fn lone<P>(definition: Defined) -> Lone<P> {
    Lone(Served::from(Source::Compiled(definition)))
}

pub async fn invoke<P: Api>(
    definition: Defined,
    action: impl Object,
    cx: &Context<P>,
) -> Result<()> {
    tfsdk::RuntimeAction::invoke(&lone(definition), &attributes_of(&action), cx).await
}

pub async fn open<P: Api, E: Object>(
    definition: Defined,
    object: &mut E,
    cx: &Context<P>,
) -> Result<()> {
    let mut attributes = attributes_of(object);
    tfsdk::RuntimeEphemeral::open(&lone(definition), &mut attributes, cx).await?;
    *object = E::from_attributes(&mut attributes)?;
    Ok(())
}

pub async fn close<P: Api>(
    definition: Defined,
    object: impl Object,
    cx: &Context<P>,
) -> Result<()> {
    tfsdk::RuntimeEphemeral::close(&lone(definition), &attributes_of(&object), cx).await
}

pub async fn lookup<P: Api, D: Object>(
    definition: Defined,
    object: &mut D,
    cx: &Context<P>,
) -> Result<()> {
    let mut attributes = attributes_of(object);
    tfsdk::RuntimeDataSource::lookup(&lone(definition), &mut attributes, cx).await?;
    *object = D::from_attributes(&mut attributes)?;
    Ok(())
}

/// The keys of an `R`.
pub struct Identity<R>(Attributes, PhantomData<fn() -> R>);

impl<R: Rest> Object for Identity<R> {
    type Fields = ();

    fn fields() {}

    fn object_schema() -> ObjectSchema {
        // Not the definition's, which is made from the options that ask for this.
        let schema = R::object_schema();
        let members = schema.attributes().iter().filter(|it| it.is_identity());
        schema.only(&Vec::from_iter(members.map(|it| it.name())))
    }

    fn from_attributes(attributes: &mut Attributes) -> Result<Self, ValueError> {
        Ok(Self(std::mem::take(attributes), PhantomData))
    }

    fn to_attributes(&self, attributes: &mut Attributes) {
        attributes.clone_from(&self.0);
    }
}

pub async fn import_by_identity<R: Rest>(
    identity: Identity<R>,
    cx: &Context<R::Provider>,
) -> Result<Option<R>> {
    decoded(served::<R>().import_by_identity(&identity.0, cx).await)
}
