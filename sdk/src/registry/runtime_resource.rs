use super::handler::Handler;
use super::options::ResourceOptions;
use super::resource::{LifecycleHandlers, ResourceType, Update, plan_with};
use crate::api::import::no_import;
use crate::api::resource::NoUpdate;
use crate::schema::ObjectSchema;
use crate::{Attributes, Configure, Context, Operation, Plan, PlanContext, Result};
use std::any::TypeId;
use std::mem::take;
use std::sync::Arc;

/// A resource type whose schema is not known until run time, say from an API description. It is
/// [`Lifecycle`](crate::Lifecycle) over [`Attributes`], and gets the same validation and planning.
///
/// Register it with [`Registry::runtime_resource`](crate::Registry::runtime_resource). Handles come
/// from [`Field::named`](crate::Field::named).
pub trait RuntimeResource: Send + Sync + 'static {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// The attributes. Called only in a process that needs them.
    fn schema(&self) -> ObjectSchema;

    /// Declares timeouts, upgrades, moves and the other options of `#[resource(…)]`.
    fn options(&self, options: &mut ResourceOptions<Attributes>) {
        let _ = options;
    }

    /// See [`Lifecycle::create`](crate::Lifecycle::create).
    async fn create(&self, object: &mut Attributes, cx: &Context<Self::Provider>) -> Result<()>;

    /// See [`Lifecycle::read`](crate::Lifecycle::read).
    async fn read(
        &self,
        object: Attributes,
        cx: &Context<Self::Provider>,
    ) -> Result<Option<Attributes>>;

    /// See [`Lifecycle::update`](crate::Lifecycle::update).
    async fn update(
        &self,
        object: &mut Attributes,
        prior: &Attributes,
        cx: &Context<Self::Provider>,
    ) -> Result<()> {
        let _ = (object, prior, cx);
        Err(NoUpdate.into())
    }

    /// See [`Lifecycle::delete`](crate::Lifecycle::delete).
    async fn delete(&self, object: &Attributes, cx: &Context<Self::Provider>) -> Result<()>;

    /// See [`Lifecycle::plan`](crate::Lifecycle::plan).
    async fn plan(
        &self,
        plan: &mut Plan<Attributes>,
        cx: &PlanContext<Self::Provider>,
    ) -> Result<()> {
        let _ = (plan, cx);
        Ok(())
    }

    /// See [`Import::import`](crate::Import::import).
    async fn import(&self, id: &str, cx: &Context<Self::Provider>) -> Result<Option<Attributes>> {
        let _ = (id, cx);
        Err(no_import("an ID"))
    }
}

pub(super) fn erase<R: RuntimeResource>(resource: &Arc<R>) -> ResourceType {
    let handlers = LifecycleHandlers {
        create: Handler::of(resource, Operation::Create, |resource, object, handler| {
            handler.run(Box::pin(resource.create(object, &handler.context())))
        }),
        read: Handler::of(resource, Operation::Read, |resource, object, handler| {
            handler.run(Box::pin(resource.read(take(object), &handler.context())))
        }),
        update: Handler::of(
            resource,
            Operation::Update,
            |resource, Update { object, prior }, handler| {
                handler.run(Box::pin(resource.update(object, prior, &handler.context())))
            },
        ),
        delete: Handler::of(resource, Operation::Delete, |resource, object, handler| {
            handler.run(Box::pin(resource.delete(object, &handler.context())))
        }),
        plan: Handler::of(resource, Operation::Plan, |resource, draft, handler| {
            plan_with(draft, handler, |plan| {
                handler.run(Box::pin(resource.plan(plan, &handler.plan_context())))
            })
        }),
    };
    let mut options = ResourceOptions::new();
    resource.options(&mut options);
    let mut options = options.finish();
    options.import = Some(Handler::of(
        resource,
        Operation::Import,
        |resource, id: &mut String, handler| {
            handler.run(Box::pin(resource.import(id, &handler.context())))
        },
    ));
    ResourceType::new(
        resource.schema(),
        TypeId::of::<Attributes>(),
        options,
        handlers,
    )
}
