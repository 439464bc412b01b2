//! The identity, the data source and the list resource of a struct. Each is a part of its schema.
#![allow(missing_docs)]

use crate::client::template;
use crate::resource::{Held, Rest, overlaid};
use std::marker::PhantomData;
use tfsdk::schema::ObjectSchema;
use tfsdk::value::{Value, ValueError};
use tfsdk::{Attributes, Context, DataSource, Error, List, ListResults, Lookup, Object, Result};

/// Which part of the schema of `R`.
pub trait View: 'static {
    fn schema<R: Rest>() -> ObjectSchema;
}

/// Some attributes of an `R`.
pub struct Part<R, V>(Attributes, PhantomData<fn() -> (R, V)>);

impl<R: Rest, V: View> Object for Part<R, V> {
    type Fields = ();

    fn fields() {}

    fn object_schema() -> ObjectSchema {
        V::schema::<R>()
    }

    fn from_attributes(attributes: &mut Attributes) -> Result<Self, ValueError> {
        Ok(Self(std::mem::take(attributes), PhantomData))
    }

    fn to_attributes(&self, attributes: &mut Attributes) {
        attributes.clone_from(&self.0);
    }
}

impl<R: Rest, V> Part<R, V> {
    fn value(&self) -> Value {
        R::definition().value_of(&self.0)
    }
}

pub enum Identity {}

impl View for Identity {
    fn schema<R: Rest>() -> ObjectSchema {
        // Not the definition's, which is made from the options that ask for this.
        let schema = R::object_schema();
        let members = schema.attributes().iter().filter(|it| it.is_identity());
        schema.only(&Vec::from_iter(members.map(|it| it.name())))
    }
}

pub async fn import_by_identity<R: Rest>(
    identity: Part<R, Identity>,
    cx: &Context<R::Provider>,
) -> Result<Option<R>> {
    Held::blank(cx).import(&identity.value()).await
}

pub enum Search {}

impl View for Search {
    fn schema<R: Rest>() -> ObjectSchema {
        let definition = R::definition();
        definition.schema.looked_up_by(&definition.keys())
    }
}

impl<R: Rest> DataSource for Part<R, Search> {
    const NAME: &'static str = R::NAME;
}

impl<R: Rest> Lookup for Part<R, Search> {
    type Provider = R::Provider;

    /// As an import does it, so that an author's own `read` counts.
    async fn lookup(&mut self, cx: &Context<R::Provider>) -> Result<()> {
        let keys = R::definition().keys();
        let given = Value::Map(
            keys.iter()
                .map(|key| (key.to_string(), self.0.value(key).clone()))
                .collect(),
        );
        let mut found = Held::<R>::blank(cx).import(&given).await?;
        if let Some(blank) = found.take_if(|_| R::definition().options.has_own_read) {
            found = blank.read(cx).await?;
        }
        let found = found.ok_or_else(|| {
            Error::new("Not found").detail(format!("There is no such {}.", R::NAME))
        })?;
        self.0 = overlaid(&self.0, Held::of(&found, cx).value());
        Ok(())
    }
}

pub enum Parent {}

impl View for Parent {
    fn schema<R: Rest>() -> ObjectSchema {
        let definition = R::definition();
        let mut schema = definition.schema.only(&Vec::from_iter(template::parameters(
            definition.list_route().path,
        )));
        schema.doc(format!("Finds the objects of type `{}`.", R::NAME));
        schema
    }
}

impl<R: Rest> List for Part<R, Parent> {
    type Resource = R;

    async fn list(self, results: &mut ListResults<'_, R>, cx: &Context<R::Provider>) -> Result<()> {
        let (held, parent) = (Held::<R>::blank(cx), self.value());
        let call = held.call();
        let mut pages = call.pages(&parent)?;
        while let Some(items) = pages.next_or_warn(cx).await? {
            for item in items {
                let (name, object) = call.listed(&item, &parent)?;
                results.add(name, &held.to_struct(object)?).await;
            }
        }
        Ok(())
    }
}
