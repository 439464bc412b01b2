//! Managed resources, with their types erased.

use super::catalog::Definition;
use super::handler::{Handler, Input, Invocation, store};
use super::options::{Options, ResourceOptions};
use super::timeouts;
use crate::api::decode::decode;
use crate::api::plan::Draft;
use crate::api::scope::{ObjectType, Scope};
use crate::schema::{Attribute, ObjectSchema, Role, Schema};
use crate::schema::{never_updated, sdkv2};
use crate::value::Value;
use crate::{Attributes, Lifecycle, Object, Operation, Plan, Result};
use std::any::{Any, TypeId};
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

    /// Adds the types that are derived from it, to the [`Registry`](crate::Registry) of its provider.
    #[doc(hidden)]
    fn companions(registry: &mut dyn Any) {
        let _ = registry;
    }
}

impl ObjectSchema {
    /// The attributes of `R`, as its [options](Resource::options) change them. It has no `timeouts`.
    pub fn of_resource<R: Resource>() -> Self {
        R::object_schema().with_options(R::options)
    }

    /// The attributes, as the options that `declare` sets change them.
    #[must_use]
    pub fn with_options<R: Object>(
        mut self,
        declare: impl FnOnce(&mut ResourceOptions<R>),
    ) -> Self {
        let mut options = ResourceOptions::new();
        declare(&mut options);
        options.finish().adapt(&mut self);
        self
    }
}

impl Options {
    fn adapt(&mut self, object: &mut ObjectSchema) {
        for attribute in &mut object.attributes {
            // Whatever refers to an unknown ID would be replaced.
            attribute.stable |=
                attribute.name == "id" && attribute.shape.computed && !attribute.unstable;
            self.has_mutable_identity |= attribute.identity && attribute.unstable;
        }
        if self.is_never_updated {
            never_updated::freeze(object);
        }
        if let Some(zeros) = self.sdkv2 {
            sdkv2::adapt(object, zeros);
        }
        if self.has_mutable_identity {
            object
                .attributes
                .iter_mut()
                .for_each(Attribute::allow_identity_change);
        }
    }
}

pub(crate) struct Update {
    pub(crate) object: Attributes,
    pub(crate) prior: Attributes,
}

impl Input for Update {
    fn object(&self, _: &Scope) -> Value {
        self.object.to_partial_value()
    }
}

pub(crate) struct LifecycleHandlers {
    pub(crate) create: Handler<Attributes>,
    pub(crate) read: Handler<Attributes, Option<Attributes>>,
    pub(crate) update: Handler<Update>,
    pub(crate) delete: Handler<Attributes>,
    pub(crate) plan: Handler<Draft>,
}

pub(crate) struct ResourceType {
    pub(crate) object_type: ObjectType,
    pub(crate) identity: Option<Arc<Schema>>,
    pub(crate) options: Options,
    pub(crate) handlers: LifecycleHandlers,
}

/// All that is compiled once for each resource. They are functions, since a closure would need a shim too.
struct Functions {
    schema: fn() -> ObjectSchema,
    options: fn() -> Options,
    create: fn(&mut Attributes, &Invocation<'_>) -> Result<()>,
    read: fn(&mut Attributes, &Invocation<'_>) -> Result<Option<Attributes>>,
    update: fn(&mut Update, &Invocation<'_>) -> Result<()>,
    delete: fn(&mut Attributes, &Invocation<'_>) -> Result<()>,
    plan: fn(&mut Draft, &Invocation<'_>) -> Result<()>,
}

pub(super) fn erase<R: Resource + Lifecycle>() -> ResourceType {
    let functions = Functions {
        schema: R::object_schema,
        options: options::<R>,
        create: create::<R>,
        read: read::<R>,
        update: update::<R>,
        delete: delete::<R>,
        plan: plan::<R>,
    };
    functions.into_type(TypeId::of::<R>())
}

impl Functions {
    fn into_type(self, rust_type: TypeId) -> ResourceType {
        let handlers = LifecycleHandlers {
            create: Handler::new(Operation::Create, self.create),
            read: Handler::new(Operation::Read, self.read),
            update: Handler::new(Operation::Update, self.update),
            delete: Handler::new(Operation::Delete, self.delete),
            plan: Handler::new(Operation::Plan, self.plan),
        };
        ResourceType::new((self.schema)(), rust_type, (self.options)(), handlers)
    }
}

fn options<R: Resource>() -> Options {
    let mut options = ResourceOptions::new();
    R::options(&mut options);
    options.finish()
}

fn create<R: Lifecycle>(attributes: &mut Attributes, handler: &Invocation<'_>) -> Result<()> {
    let mut object: R = decode(attributes)?;
    let result = handler.run(Box::pin(object.create(&handler.context())));
    store(attributes, &object, result)
}

fn read<R: Lifecycle>(
    attributes: &mut Attributes,
    handler: &Invocation<'_>,
) -> Result<Option<Attributes>> {
    handler.find(Box::pin(decode::<R>(attributes)?.read(&handler.context())))
}

fn update<R: Lifecycle>(update: &mut Update, handler: &Invocation<'_>) -> Result<()> {
    let prior = decode(&mut update.prior)?;
    let mut object: R = decode(&mut update.object)?;
    let result = handler.run(Box::pin(object.update(&prior, &handler.context())));
    store(&mut update.object, &object, result)
}

fn delete<R: Lifecycle>(attributes: &mut Attributes, handler: &Invocation<'_>) -> Result<()> {
    handler.run(Box::pin(
        decode::<R>(attributes)?.delete(&handler.context()),
    ))
}

fn plan<R: Lifecycle>(draft: &mut Draft, handler: &Invocation<'_>) -> Result<()> {
    let mut plan = Plan::new(handler.scope, std::mem::take(draft));
    let result = handler.run(Box::pin(R::plan(&mut plan, &handler.plan_context())));
    std::mem::swap(draft, &mut plan.draft);
    result
}

/// Lends `draft` to a plan hook.
pub(super) fn plan_with<R: Object>(
    draft: &mut Draft,
    handler: &Invocation<'_>,
    hook: impl FnOnce(&mut Plan<R>) -> Result<()>,
) -> Result<()> {
    let mut plan = Plan::new(handler.scope, std::mem::take(draft));
    let result = hook(&mut plan);
    *draft = plan.draft;
    result
}

impl ResourceType {
    pub(super) fn new(
        mut object: ObjectSchema,
        rust_type: TypeId,
        mut options: Options,
        handlers: LifecycleHandlers,
    ) -> Self {
        options.adapt(&mut object);
        if let Some(timeouts) = &options.timeouts {
            timeouts.add_block_to(&mut object);
        }
        let identity = match &options.computed_identity {
            Some(computed) => Some(Arc::new(Schema::new(
                computed.schema.clone(),
                Role::Resource,
            ))),
            None => identity_schema(&object),
        };
        let mut schema = Schema::new(object, Role::Resource);
        schema.shape.zero_is_unset = options.sdkv2.is_some();
        let schema = Arc::new(schema);
        options.state.renames = schema.shape.count_renames();
        options.identity.renames = identity.as_ref().map_or(0, |it| it.shape.count_renames());
        Self {
            identity,
            object_type: ObjectType { schema, rust_type },
            options,
            handlers,
        }
    }

    pub(crate) fn is_timeouts(&self, attribute: &Attribute) -> bool {
        self.options.timeouts.is_some() && attribute.name == timeouts::BLOCK
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.object_type.schema
    }
}

fn identity_schema(resource: &ObjectSchema) -> Option<Arc<Schema>> {
    let mut identity = ObjectSchema::new(resource.rust_name.clone());
    let members = resource.attributes.iter().filter(|it| it.identity);
    identity.attributes.extend(members.cloned());
    for member in &mut identity.attributes {
        member.aliases.clear();
    }
    (!identity.attributes.is_empty()).then(|| Arc::new(Schema::new(identity, Role::Resource)))
}

impl Definition for ResourceType {
    fn flaws(&self) -> Vec<String> {
        let name = &self.schema().object().rust_name;
        let mut flaws = self.object_type.flaws();
        for flaw in self.options.flaws(self.identity.as_deref()) {
            flaws.push(format!("{name}: {flaw}"));
        }
        let has_identity_fields = self.schema().shape.any_attribute(&|it| it.identity);
        if self.options.computed_identity.is_some() && has_identity_fields {
            flaws.push(format!(
                "{name}: it has `identity(from = …)`, so mark no field `identity`; use `replace`"
            ));
        }
        flaws
    }
}
