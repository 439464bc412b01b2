use super::context::Scope;
use super::import::no_import;
use super::plan::Draft;
use super::resource::{Handlers, NoUpdate, ResourceType};
use crate::schema::ObjectSchema;
use crate::{Attributes, Configure, Context, Plan, PlanContext, ResourceOptions, Result};
use std::any::TypeId;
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

    /// Declares timeouts, upgrades and moves.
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

impl<R: RuntimeResource> Handlers for Arc<R> {
    fn create(&self, object: &mut Attributes, scope: &Arc<Scope>) -> Result<()> {
        scope.call.run(
            "create",
            Box::pin(R::create(self, object, &Context::new(scope))),
        )
    }

    fn read(&self, object: Attributes, scope: &Arc<Scope>) -> Result<Option<Attributes>> {
        scope.call.run(
            "read",
            Box::pin(R::read(self, object, &Context::new(scope))),
        )
    }

    fn update(&self, object: &mut Attributes, prior: Attributes, scope: &Arc<Scope>) -> Result<()> {
        scope.call.run(
            "update",
            Box::pin(R::update(self, object, &prior, &Context::new(scope))),
        )
    }

    fn delete(&self, object: Attributes, scope: &Arc<Scope>) -> Result<()> {
        scope.call.run(
            "delete",
            Box::pin(R::delete(self, &object, &Context::new(scope))),
        )
    }

    fn plan(&self, draft: Draft, scope: &Arc<Scope>) -> Result<Draft> {
        let mut plan = Plan::new(scope, draft);
        scope.call.run(
            "plan",
            Box::pin(R::plan(self, &mut plan, &PlanContext::new(scope))),
        )?;
        Ok(plan.draft)
    }
}

pub(super) fn assemble<R: RuntimeResource>(resource: &Arc<R>) -> ResourceType {
    let (mut options, importer) = (ResourceOptions::new(), resource.clone());
    resource.options(&mut options);
    options.0.import = Some(Box::new(move |id, scope| {
        scope.call.run(
            "import",
            Box::pin(importer.import(id, &Context::new(scope))),
        )
    }));
    ResourceType::new(
        resource.schema(),
        TypeId::of::<Attributes>(),
        options.0,
        Box::new(resource.clone()),
    )
}
