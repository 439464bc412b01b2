//! Types whose schemas are not known until run time.

use super::catalog::Registered;
use super::handler::Handler;
use super::identity_import::{IdentityForm, IdentityImporter};
use super::kinds::{
    ActionHandlers, ActionType, DataSourceType, EphemeralHandlers, EphemeralType, data_source_type,
};
use super::list::{ListHandlers, ListType, Query};
use super::options::ResourceOptions;
use super::resource::{LifecycleHandlers, ResourceType, Update, plan_with};
use crate::api::import::no_import;
use crate::api::resource::NoUpdate;
use crate::api::scope::ObjectType;
use crate::schema::{ObjectSchema, Role, Schema, Text};
use crate::{
    Attributes, Configure, Context, DataSourceOptions, ListResults, Operation, Plan, PlanContext,
    Result,
};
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

    /// See [`Import::EXAMPLE_ID`](crate::Import::EXAMPLE_ID). With `None`, its page says nothing of import.
    fn example_id(&self) -> Option<Text> {
        None
    }

    /// The attributes by which [`import_by_identity`](Self::import_by_identity) finds an object, if it does.
    fn identity(&self) -> Option<ObjectSchema> {
        None
    }

    /// See [`ImportByIdentity`](crate::ImportByIdentity).
    async fn import_by_identity(
        &self,
        identity: &Attributes,
        cx: &Context<Self::Provider>,
    ) -> Result<Option<Attributes>> {
        let _ = (identity, cx);
        Err(no_import("an identity"))
    }
}

/// [`Lookup`](crate::Lookup) over [`Attributes`]. See [`RuntimeResource`].
pub trait RuntimeDataSource: Send + Sync + 'static {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// The attributes. Called only in a process that needs them.
    fn schema(&self) -> ObjectSchema;

    /// Declares the options of `#[data_source(…)]`.
    fn options(&self, options: &mut DataSourceOptions) {
        let _ = options;
    }

    /// Sets the computed attributes.
    async fn lookup(&self, object: &mut Attributes, cx: &Context<Self::Provider>) -> Result<()>;
}

/// [`List`](crate::List) over [`Attributes`]. See [`RuntimeResource`].
pub trait RuntimeList: Send + Sync + 'static {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// The arguments of the `list` block.
    fn schema(&self) -> ObjectSchema;

    /// Adds each object found to `results`.
    async fn list(
        &self,
        config: &Attributes,
        results: &mut ListResults<'_, Attributes>,
        cx: &Context<Self::Provider>,
    ) -> Result<()>;
}

/// [`Invoke`](crate::Invoke) over [`Attributes`]. See [`RuntimeResource`].
pub trait RuntimeAction: Send + Sync + 'static {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// The arguments.
    fn schema(&self) -> ObjectSchema;

    /// Does the work.
    async fn invoke(&self, config: &Attributes, cx: &Context<Self::Provider>) -> Result<()>;
}

/// [`Open`](crate::Open) over [`Attributes`]. See [`RuntimeResource`].
pub trait RuntimeEphemeral: Send + Sync + 'static {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// The attributes.
    fn schema(&self) -> ObjectSchema;

    /// Sets the computed attributes.
    async fn open(&self, object: &mut Attributes, cx: &Context<Self::Provider>) -> Result<()>;

    /// Releases whatever `open` took.
    async fn close(&self, object: &Attributes, cx: &Context<Self::Provider>) -> Result<()>;
}

fn registered<H>(object: ObjectSchema, role: Role, handlers: H) -> Registered<H> {
    Registered {
        object_type: ObjectType {
            schema: Arc::new(Schema::new(object, role)),
            rust_type: TypeId::of::<Attributes>(),
        },
        subcategory: None,
        handlers,
    }
}

pub(super) fn erase_action<A: RuntimeAction>(action: &Arc<A>) -> ActionType {
    let handlers = ActionHandlers {
        plan: Handler::new(Operation::Plan, |_, _| Ok(())),
        invoke: Handler::of(action, Operation::Invoke, |action, config, handler| {
            handler.run(Box::pin(action.invoke(config, &handler.context())))
        }),
    };
    registered(action.schema(), Role::Action, handlers)
}

pub(super) fn erase_ephemeral<E: RuntimeEphemeral>(ephemeral: &Arc<E>) -> EphemeralType {
    let handlers = EphemeralHandlers {
        open: Handler::of(ephemeral, Operation::Open, |ephemeral, object, handler| {
            handler.run(Box::pin(ephemeral.open(object, &handler.context())))?;
            Ok(None)
        }),
        renew: Handler::new(Operation::Renew, |_, _| Ok(None)),
        close: Handler::of(ephemeral, Operation::Close, |ephemeral, object, handler| {
            handler.run(Box::pin(ephemeral.close(object, &handler.context())))
        }),
    };
    registered(ephemeral.schema(), Role::Ephemeral, handlers)
}

pub(super) fn erase_data_source<D: RuntimeDataSource>(source: &Arc<D>) -> DataSourceType {
    let lookup = Handler::of(source, Operation::Lookup, |source, object, handler| {
        handler.run(Box::pin(source.lookup(object, &handler.context())))
    });
    let mut options = DataSourceOptions::default();
    source.options(&mut options);
    data_source_type(source.schema(), TypeId::of::<Attributes>(), options, lookup)
}

pub(super) fn erase_list<L: RuntimeList>(lister: &Arc<L>) -> ListType {
    let list = Handler::of(
        lister,
        Operation::List,
        |lister, Query { config, sink }, handler| {
            handler.run(Box::pin(lister.list(
                config,
                &mut ListResults::new(sink),
                &handler.context(),
            )))
        },
    );
    registered(lister.schema(), Role::List, ListHandlers { list })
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
    options.example_id = resource.example_id();
    options.import_by_identity = resource.identity().map(|schema| IdentityImporter {
        takes: IdentityForm::Struct(Box::new(schema)),
        import: Handler::of(
            resource,
            Operation::Import,
            |resource, identity, handler| {
                handler.run(Box::pin(
                    resource.import_by_identity(identity, &handler.context()),
                ))
            },
        ),
    });
    ResourceType::new(
        resource.schema(),
        TypeId::of::<Attributes>(),
        options,
        handlers,
    )
}
