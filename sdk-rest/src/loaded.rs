//! Resources that are run from a model, with no struct and no compiler.

use crate::declared::{declare_options, resource_schema};
use crate::definition::Definition;
use crate::served::{Api, Served, Source};
use crate::{companions, lone};
use std::sync::Arc;
use tfsdk::schema::{ObjectSchema, Text};
use tfsdk::{Attributes, Context, Registry, ResourceOptions, Result, RuntimeResource};
use tfsdk_model as model;

/// Serves a type, with a resource's data sources and list, as the struct that is printed from this model would.
/// The author's functions and types are only names there, and do not count.
pub fn register<P: Api>(registry: &mut Registry<P>, resource: &model::Resource) {
    let rest = resource.rest.clone().unwrap_or_default();
    if resource.kind != model::Kind::Resource {
        return lone::register(registry, resource, rest);
    }
    let declared = resource_schema(resource, &rest);
    let schema = declared
        .clone()
        .with_options(|it| declare_options(&resource.options, it));
    let served = Served {
        source: Source::Loaded(Arc::new(Definition::new(
            &resource.name,
            schema,
            rest.clone(),
        ))),
        own_read: None,
    };
    let subcategory = resource.options.subcategory.clone().map(Into::into);
    companions::register(
        registry,
        &resource.name.clone().into(),
        &served,
        rest.companions(),
        subcategory,
    );
    let options = resource.options.clone();
    registry.runtime_resource(
        resource.name.clone(),
        Loaded {
            served,
            declared,
            options,
        },
    );
}

struct Loaded<P> {
    served: Served<P>,
    declared: ObjectSchema,
    options: model::ResourceOptions,
}

impl<P: Api> RuntimeResource for Loaded<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        self.declared.clone()
    }

    fn options(&self, options: &mut ResourceOptions<Attributes>) {
        declare_options(&self.options, options);
    }

    async fn create(&self, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        self.served.create(object, cx).await
    }

    async fn read(&self, object: Attributes, cx: &Context<P>) -> Result<Option<Attributes>> {
        self.served.read(object, cx).await
    }

    async fn update(
        &self,
        object: &mut Attributes,
        prior: &Attributes,
        cx: &Context<P>,
    ) -> Result<()> {
        self.served.update(object, prior.clone(), cx).await
    }

    async fn delete(&self, object: &Attributes, cx: &Context<P>) -> Result<()> {
        self.served.delete(object.clone(), cx).await
    }

    async fn import(&self, id: &str, cx: &Context<P>) -> Result<Option<Attributes>> {
        self.served.import(id, cx).await
    }

    fn example_id(&self) -> Option<Text> {
        Some(self.served.definition().options.example_id().into())
    }

    fn identity(&self) -> Option<ObjectSchema> {
        let keys = self.served.definition().keys();
        (!keys.is_empty()).then(|| self.declared.only(&keys))
    }

    async fn import_by_identity(
        &self,
        identity: &Attributes,
        cx: &Context<P>,
    ) -> Result<Option<Attributes>> {
        self.served.import_by_identity(identity, cx).await
    }
}
