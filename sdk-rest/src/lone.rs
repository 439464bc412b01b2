//! The actions, ephemeral resources and data sources that are one request each.

use crate::declared::object_schema;
use crate::definition::Definition;
use crate::served::{Api, Served, Source, overlaid};
use std::sync::Arc;
use tfsdk::schema::ObjectSchema;
use tfsdk::{
    Attributes, Context, Registry, Result, RuntimeAction, RuntimeDataSource, RuntimeEphemeral,
};
use tfsdk_model::rest::{Method, Rest};
use tfsdk_model::{Kind, Resource};

pub(crate) struct Lone<P>(pub(crate) Served<P>);

pub(crate) fn register<P: Api>(registry: &mut Registry<P>, model: &Resource, rest: Rest) {
    let name = model.name.clone();
    let definition = Definition::new(&name, object_schema(&name, &model.object), rest);
    let lone = Lone(Served::from(Source::Loaded(Arc::new(definition))));
    match model.kind {
        Kind::Action => registry.runtime_action(name, lone),
        Kind::Ephemeral => registry.runtime_ephemeral(name, lone),
        _ => registry.runtime_data_source(name, lone),
    };
}

impl<P: Api> Lone<P> {
    async fn ask(&self, usual: Method, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        let held = self.0.hold(object.clone(), cx);
        let mut value = held.value();
        held.call().ask(usual, &mut value).await?;
        *object = overlaid(object, value);
        Ok(())
    }
}

impl<P: Api> RuntimeAction for Lone<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        self.0.definition().whole.clone()
    }

    async fn invoke(&self, config: &Attributes, cx: &Context<P>) -> Result<()> {
        self.ask(Method::Post, &mut config.clone(), cx).await
    }
}

impl<P: Api> RuntimeEphemeral for Lone<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        self.0.definition().whole.clone()
    }

    async fn open(&self, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        self.ask(Method::Post, object, cx).await
    }

    async fn close(&self, object: &Attributes, cx: &Context<P>) -> Result<()> {
        let held = self.0.hold(object.clone(), cx);
        held.call().take_back(&held.value()).await
    }
}

impl<P: Api> RuntimeDataSource for Lone<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        self.0.definition().whole.clone()
    }

    async fn lookup(&self, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        self.ask(Method::Get, object, cx).await
    }
}
