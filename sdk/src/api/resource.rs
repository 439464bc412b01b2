use super::context::{ObjectType, Scope};
use super::options::{Options, ResourceOptions};
use super::plan::Draft;
use super::{decode, in_place};
use crate::schema::{Attribute, ObjectSchema, Role, Schema};
use crate::{Attributes, Configure, Context, Object, Plan, PlanContext, Result};
use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

/// A struct that describes a managed resource. See [`derive@crate::Resource`] and [`Lifecycle`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "add `#[resource(\"provider_name\")]` to its definition"
)]
pub trait Resource: Object {
    /// The type name, such as `acme_record`.
    const NAME: &'static str;

    /// Declares imports, timeouts, upgrades and moves.
    fn options(options: &mut ResourceOptions<Self>) {
        let _ = options;
    }
}

/// What a resource does.
///
/// Each handler runs on a thread of its own, so it may block, and its future need not be `Send`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no CRUD functions",
    note = "write `impl Lifecycle for {Self}`, with `type Provider`, `create`, `read` and `delete`"
)]
pub trait Lifecycle: Object {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// Creates the object that `self` describes, and sets the computed fields.
    async fn create(&mut self, cx: &Context<Self::Provider>) -> Result<()>;

    /// Returns the object as it now is, or `None` if it is gone.
    async fn read(self, cx: &Context<Self::Provider>) -> Result<Option<Self>>;

    /// Changes the object from `prior` to `self`, and sets the computed fields that are not
    /// `stable`. Leave it out only if every argument is marked `replace`.
    async fn update(&mut self, prior: &Self, cx: &Context<Self::Provider>) -> Result<()> {
        let _ = (prior, cx);
        Err(NoUpdate.into())
    }

    /// Deletes the object. If it is already gone, succeed.
    async fn delete(&self, cx: &Context<Self::Provider>) -> Result<()>;

    /// Adjusts the plan that the SDK has made. Most resources need no such hook.
    async fn plan(plan: &mut Plan<Self>, cx: &PlanContext<Self::Provider>) -> Result<()> {
        let _ = (plan, cx);
        Ok(())
    }
}

#[derive(Debug)]
pub(crate) struct NoUpdate;

impl std::fmt::Display for NoUpdate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(
            "This is a bug in the provider: it must implement `update`, or mark each argument `#[tf(replace)]`. \
             Meanwhile, apply with `-replace`.",
        )
    }
}

impl std::error::Error for NoUpdate {}

/// A resource's handlers, with its type erased.
pub(crate) trait Handlers: Send + Sync {
    fn create(&self, object: &mut Attributes, scope: &Arc<Scope>) -> Result<()>;
    fn read(&self, object: Attributes, scope: &Arc<Scope>) -> Result<Option<Attributes>>;
    fn update(&self, object: &mut Attributes, prior: Attributes, scope: &Arc<Scope>) -> Result<()>;
    fn delete(&self, object: Attributes, scope: &Arc<Scope>) -> Result<()>;
    fn plan(&self, draft: Draft, scope: &Arc<Scope>) -> Result<Draft>;
}

struct Typed<R>(PhantomData<fn() -> R>);

impl<R: Lifecycle> Handlers for Typed<R> {
    fn create(&self, object: &mut Attributes, scope: &Arc<Scope>) -> Result<()> {
        in_place(object, |object: &mut R| {
            scope
                .call
                .run("create", Box::pin(object.create(&Context::new(scope))))
        })
    }

    fn read(&self, mut object: Attributes, scope: &Arc<Scope>) -> Result<Option<Attributes>> {
        let (object, cx) = (decode::<R>(&mut object)?, Context::new(scope));
        scope.call.run(
            "read",
            Box::pin(async { Ok(object.read(&cx).await?.as_ref().map(Attributes::of)) }),
        )
    }

    fn update(
        &self,
        object: &mut Attributes,
        mut prior: Attributes,
        scope: &Arc<Scope>,
    ) -> Result<()> {
        let (prior, cx) = (decode(&mut prior)?, Context::new(scope));
        in_place(object, |object: &mut R| {
            scope
                .call
                .run("update", Box::pin(object.update(&prior, &cx)))
        })
    }

    fn delete(&self, mut object: Attributes, scope: &Arc<Scope>) -> Result<()> {
        scope.call.run(
            "delete",
            Box::pin(decode::<R>(&mut object)?.delete(&Context::new(scope))),
        )
    }

    fn plan(&self, draft: Draft, scope: &Arc<Scope>) -> Result<Draft> {
        let mut plan = Plan::new(scope, draft);
        scope.call.run(
            "plan",
            Box::pin(R::plan(&mut plan, &PlanContext::new(scope))),
        )?;
        Ok(plan.draft)
    }
}

pub(crate) struct ResourceType {
    pub(crate) object_type: ObjectType,
    pub(crate) identity: Option<Schema>,
    pub(crate) options: Options,
    pub(crate) handlers: Box<dyn Handlers>,
}

impl ResourceType {
    pub(super) fn of<R: Resource + Lifecycle>() -> Self {
        let mut options = ResourceOptions::new();
        R::options(&mut options);
        Self::new(
            R::object_schema(),
            TypeId::of::<R>(),
            options.0,
            Box::new(Typed::<R>(PhantomData)),
        )
    }

    pub(super) fn new(
        mut object: ObjectSchema,
        rust_type: TypeId,
        options: Options,
        handlers: Box<dyn Handlers>,
    ) -> Self {
        if let Some(timeouts) = &options.timeouts {
            timeouts.add_block_to(&mut object);
        }
        let mut identity = ObjectSchema::new(object.rust_name.clone());
        identity.attributes.extend(
            object
                .attributes
                .iter()
                .filter(|attribute| attribute.identity)
                .cloned(),
        );
        Self {
            identity: (!identity.attributes.is_empty())
                .then(|| Schema::new(identity, Role::Resource)),
            object_type: ObjectType {
                schema: Arc::new(Schema::new(object, Role::Resource)),
                rust_type,
            },
            options,
            handlers,
        }
    }

    pub(crate) fn is_timeouts(&self, attribute: &Attribute) -> bool {
        self.options.timeouts.is_some() && attribute.name == super::timeouts::BLOCK
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.object_type.schema
    }
}
