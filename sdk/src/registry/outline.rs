//! A provider that has schemas and no handlers, for a generator to check and document what it is about to
//! write.
#![allow(missing_docs)]

use super::catalog::{Lazy, Registered};
use super::handler::Handler;
use super::kinds::DataSourceHandlers;
use super::list::ListHandlers;
use super::options::{IdentityImporter, ResourceOptions};
use super::provider::{Provider, ProviderType, Registry};
use super::resource::{LifecycleHandlers, ResourceType};
use crate::api::scope::ObjectType;
use crate::schema::{ObjectSchema, Role, Schema};
use crate::value::ValueError;
use crate::{Attributes, Configure, ConfigureContext, Error, Object, Operation, Result};
use std::any::TypeId;
use std::sync::Arc;

#[derive(Debug)]
pub struct Outline {
    pub name: String,
    pub config: ObjectSchema,
    pub resources: Vec<OutlinedResource>,
}

#[derive(Clone, Debug)]
pub struct OutlinedResource {
    pub name: String,
    pub schema: ObjectSchema,
    pub example_id: String,
    pub identity: Option<ObjectSchema>,
    pub data_source: Option<ObjectSchema>,
    pub list: Option<ObjectSchema>,
    pub subcategory: Option<String>,
    pub is_never_updated: bool,
    pub has_mutable_identity: bool,
    pub has_timeouts: bool,
}

impl Outline {
    /// What the self-check would find in its resources.
    pub fn flaws(&self) -> Vec<String> {
        let provider = self.provider();
        provider.resources.flaws(provider.name)
    }

    /// Its texts are leaked, since those of a real provider are constants.
    pub(crate) fn provider(&self) -> ProviderType {
        let mut provider = ProviderType::with::<Blank>(|_| {});
        provider.name = self.name.clone().leak();
        let config = self.config.clone();
        provider.config = Lazy::new(Box::new(move || object_type(&config, Role::Provider)));
        for resource in &self.resources {
            resource.clone().add_to(&mut provider);
        }
        provider
    }
}

impl OutlinedResource {
    fn add_to(self, provider: &mut ProviderType) {
        let name = self.name.clone();
        if let Some(schema) = self.data_source.clone() {
            let handlers = || DataSourceHandlers {
                lookup: absent(),
                timeouts: None,
            };
            let build = move || registered(&schema, Role::DataSource, handlers());
            provider
                .data_sources
                .add_boxed(name.clone().into(), Box::new(build));
        }
        if let Some(schema) = self.list.clone() {
            let build = move || registered(&schema, Role::List, ListHandlers { list: absent() });
            provider
                .lists
                .add_boxed(name.clone().into(), Box::new(build));
        }
        provider
            .resources
            .add_boxed(name.into(), Box::new(move || self.resource_type()));
    }

    fn resource_type(&self) -> ResourceType {
        let mut options = ResourceOptions::<Attributes>::new();
        if self.has_timeouts {
            options.timeouts();
        }
        let mut options = options.finish();
        options.import = Some(absent());
        options.example_id = Some(self.example_id.clone().into());
        options.import_by_identity = self.identity.clone().map(|schema| IdentityImporter {
            schema,
            import: absent(),
        });
        options.subcategory = self.subcategory.clone().map(Into::into);
        options.is_never_updated = self.is_never_updated;
        options.has_mutable_identity = self.has_mutable_identity;
        let handlers = LifecycleHandlers {
            create: absent(),
            read: absent(),
            update: absent(),
            delete: absent(),
            plan: absent(),
        };
        ResourceType::new(
            self.schema.clone(),
            TypeId::of::<Attributes>(),
            options,
            handlers,
        )
    }
}

fn object_type(schema: &ObjectSchema, role: Role) -> ObjectType {
    ObjectType {
        schema: Arc::new(Schema::new(schema.clone(), role)),
        rust_type: TypeId::of::<Attributes>(),
    }
}

fn registered<H>(schema: &ObjectSchema, role: Role, handlers: H) -> Registered<H> {
    Registered {
        object_type: object_type(schema, role),
        subcategory: None,
        handlers,
    }
}

fn absent<In: super::handler::Input, Out: 'static>() -> Handler<In, Out> {
    Handler::new(Operation::Read, |_, _| {
        Err(Error::bug("An outline has no handlers."))
    })
}

struct Blank;

impl Object for Blank {
    type Fields = ();

    fn fields() {}

    fn object_schema() -> ObjectSchema {
        ObjectSchema::new("Blank")
    }

    fn from_attributes(_: &mut Attributes) -> Result<Self, ValueError> {
        Ok(Self)
    }

    fn to_attributes(&self, _: &mut Attributes) {}
}

impl Configure for Blank {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

impl Provider for Blank {
    const NAME: &'static str = "";
    const SOURCE: &'static str = "";
    const VERSION: &'static str = "";

    fn register(_: &mut Registry<Self>) {}
}
