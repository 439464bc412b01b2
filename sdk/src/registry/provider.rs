use super::catalog::{Catalog, Lazy, flawed};
use super::handler::{Handler, Input};
use super::hooks::ProviderHooks;
use super::kinds::{self, ActionType, DataSourceType, EphemeralType};
use super::list::{self, List, ListType};
use super::resource::{self, Resource, ResourceType};
use super::runtime::{self, RuntimeDataSource, RuntimeList, RuntimeResource};
use crate::api::configure::{Login, PassedOn};
use crate::api::decode::decode;
use crate::api::scope::ObjectType;
use crate::schema::{Role, Text, check};
use crate::{
    Action, Attributes, Configure, ConfigureContext, DataSource, Ephemeral, Function, Hooks, Host,
    Invoke, Lifecycle, Lookup, Object, Open, Protocol, Result,
};
use std::any::Any;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::Arc;

/// A struct that describes a provider's arguments. See [`derive@crate::Provider`] and [`Configure`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a provider",
    note = "add `#[provider(\"name\", source = \"namespace/name\")]` to its definition"
)]
pub trait Provider: Object + Configure {
    /// The provider's type, such as `acme`.
    const NAME: &'static str;
    /// Its source address, such as `acme/acme`.
    const SOURCE: &'static str;
    /// Its release, such as `1.2.0`.
    const VERSION: &'static str;
    /// The only protocol to speak. With `None` it is 6 where the host offers that, else 5.
    const PROTOCOL: Option<Protocol> = None;
    /// The absolute path, during development, of a provider's binary that serves every type that this
    /// one does not register. See [`fallback`](crate::fallback).
    #[cfg(feature = "fallback")]
    const FALLBACK: Option<&'static str> = None;

    /// Lists everything that the provider serves.
    fn register(registry: &mut Registry<Self>);
}

/// Holds only between a provider and itself, to give a clear error for a mix-up.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "this belongs to the provider `{Self}`, so `{P}` cannot serve it",
    note = "in its impl, write `type Provider = {P};`"
)]
pub trait SameProvider<P> {}

#[diagnostic::do_not_recommend]
impl<P> SameProvider<P> for P {}

pub(crate) struct ProviderConfig {
    pub(crate) arguments: Attributes,
    pub(crate) host: Host,
    /// `configure` leaves them here.
    pub(crate) passed_on: PassedOn,
}

impl Input for ProviderConfig {}

/// A provider with its types erased.
pub(crate) struct ProviderType {
    pub(crate) name: &'static str,
    pub(crate) config: Lazy<ObjectType>,
    pub(crate) meta: Option<Lazy<ObjectType>>,
    pub(crate) configure: Handler<ProviderConfig, Box<dyn Any + Send + Sync>>,
    #[cfg(feature = "fallback")]
    pub(crate) login: fn(&mut Attributes) -> Result<Login>,
    pub(crate) close: Handler<()>,
    pub(crate) hooks: ProviderHooks,
    pub(crate) resources: Catalog<ResourceType>,
    pub(crate) data_sources: Catalog<DataSourceType>,
    pub(crate) ephemerals: Catalog<EphemeralType>,
    pub(crate) actions: Catalog<ActionType>,
    pub(crate) lists: Catalog<ListType>,
    pub(crate) functions: Catalog<Function>,
}

/// Runs the author's code that says what a provider serves.
pub(crate) type Define = &'static (dyn Fn() -> ProviderType + Send + Sync);

impl ProviderType {
    /// With the types that `register` adds, after those that `P` names itself.
    pub(crate) fn with<P: Provider>(register: impl FnOnce(&mut Registry<P>)) -> Self {
        let provider = Self {
            name: P::NAME,
            config: Lazy::new(Box::new(|| ObjectType::of::<P>(Role::Provider))),
            meta: None,
            configure: Handler::of_provider("configure", |config, handler| {
                let provider = decode::<P>(&mut config.arguments)?;
                config.passed_on =
                    (Configure::login(&provider) == Login::Shared).then(Default::default);
                let cx = ConfigureContext::new(
                    handler.scope,
                    config.host.clone(),
                    config.passed_on.clone(),
                );
                let client = handler.run(Box::pin(provider.configure(&cx)))?;
                Ok(Box::new(client) as Box<dyn Any + Send + Sync>)
            }),
            #[cfg(feature = "fallback")]
            login: |arguments| Ok(Configure::login(&decode::<P>(arguments)?)),
            close: Handler::of_provider("close", |(), handler| {
                handler.run(Box::pin(P::close(handler.context::<P>().client())))
            }),
            hooks: ProviderHooks::NONE,
            resources: Catalog::new(Role::Resource),
            data_sources: Catalog::new(Role::DataSource),
            ephemerals: Catalog::new(Role::Ephemeral),
            actions: Catalog::new(Role::Action),
            lists: Catalog::new(Role::List),
            functions: Catalog::new(Role::Function),
        };
        let mut registry = Registry(provider, PhantomData);
        P::register(&mut registry);
        register(&mut registry);
        registry.0
    }

    /// Without the types that the running test does not name, if it says which it does.
    #[cfg(feature = "cli")]
    pub(crate) fn narrowed_for_test(mut self) -> Self {
        if let Ok(names) = std::env::var(tfsdk_model::questions::ONLY_TYPES) {
            let names = Vec::from_iter(names.split(' '));
            self.resources.keep_only(&names);
            self.data_sources.keep_only(&names);
            self.ephemerals.keep_only(&names);
            self.actions.keep_only(&names);
            self.lists.keep_only(&names);
        }
        self
    }

    /// Builds every schema, and fails with all their flaws.
    pub(crate) fn check(&self) -> Result<()> {
        let lacks_identity = |name: &&str| {
            !self
                .resources
                .get(name)
                .is_ok_and(|resource| resource.identity.is_some())
        };
        let unlistable = self.lists.names().filter(lacks_identity);
        let flaws = [
            self.config.flaws().to_vec(),
            self.meta
                .as_ref()
                .map(|meta| meta.flaws().to_vec())
                .unwrap_or_default(),
            self.resources.flaws(self.name),
            self.data_sources.flaws(self.name),
            self.ephemerals.flaws(self.name),
            self.actions.flaws(self.name),
            self.lists.flaws(self.name),
            self.functions.flaws(self.name),
            unlistable
                .map(|name| {
                    format!(
                        "to be listed, `{name}` must be in `resources` and have `identity` fields"
                    )
                })
                .collect(),
        ]
        .concat();
        if flaws.is_empty() {
            Ok(())
        } else {
            Err(flawed(&flaws))
        }
    }

    /// Shows the self-check's warnings on stderr. They are for the author: a user can do nothing
    /// about them, so they are never sent to Terraform.
    pub(crate) fn warn_author(&self) {
        let config = self.config.get().map(|config| &*config.schema);
        let resources = self.resources.iter().map(|(_, it)| it.schema());
        let others = self
            .data_sources
            .schemas()
            .chain(self.ephemerals.schemas())
            .chain(self.actions.schemas())
            .chain(self.lists.schemas())
            .map(|(_, schema)| schema);
        let schemas = config.into_iter().chain(resources).chain(others);
        for warning in schemas.flat_map(check::warnings) {
            // Not `eprintln!`, which a test that passes would hide.
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
    }
}

/// The types that a provider `P` serves. A schema is built only when a call needs it.
pub struct Registry<P>(ProviderType, PhantomData<fn() -> P>);

impl<P: 'static> Registry<P> {
    /// Adds a resource.
    pub fn resource<R: Resource + Lifecycle<Provider: SameProvider<P>>>(&mut self) -> &mut Self {
        self.0.resources.add(R::NAME, resource::erase::<R>);
        R::companions(self);
        self
    }

    /// A crate of types tests them with no `main_with` to add them.
    #[cfg(feature = "cli")]
    pub(crate) fn resource_unless_listed<R>(&mut self)
    where
        R: Resource + Lifecycle<Provider: SameProvider<P>>,
    {
        if self.0.resources.names().all(|name| name != R::NAME) {
            self.resource::<R>();
        }
    }

    /// Adds a resource that is assembled at run time.
    pub fn runtime_resource(
        &mut self,
        name: impl Into<Text>,
        resource: impl RuntimeResource<Provider = P>,
    ) -> &mut Self {
        let resource = Arc::new(resource);
        self.0
            .resources
            .add_boxed(name.into(), Box::new(move || runtime::erase(&resource)));
        self
    }

    /// Adds a data source that is assembled at run time.
    pub fn runtime_data_source(
        &mut self,
        name: impl Into<Text>,
        source: impl RuntimeDataSource<Provider = P>,
    ) -> &mut Self {
        let source = Arc::new(source);
        self.0.data_sources.add_boxed(
            name.into(),
            Box::new(move || runtime::erase_data_source(&source)),
        );
        self
    }

    /// Adds such an action.
    pub fn runtime_action(
        &mut self,
        name: impl Into<Text>,
        action: impl crate::RuntimeAction<Provider = P>,
    ) -> &mut Self {
        let action = Arc::new(action);
        self.0.actions.add_boxed(
            name.into(),
            Box::new(move || runtime::erase_action(&action)),
        );
        self
    }

    /// Adds such an ephemeral resource.
    pub fn runtime_ephemeral(
        &mut self,
        name: impl Into<Text>,
        ephemeral: impl crate::RuntimeEphemeral<Provider = P>,
    ) -> &mut Self {
        let ephemeral = Arc::new(ephemeral);
        self.0.ephemerals.add_boxed(
            name.into(),
            Box::new(move || runtime::erase_ephemeral(&ephemeral)),
        );
        self
    }

    /// Adds such a list of the resource of this name.
    pub fn runtime_list(
        &mut self,
        name: impl Into<Text>,
        list: impl RuntimeList<Provider = P>,
    ) -> &mut Self {
        let list = Arc::new(list);
        self.0
            .lists
            .add_boxed(name.into(), Box::new(move || runtime::erase_list(&list)));
        self
    }

    /// Adds a data source.
    pub fn data_source<D: DataSource + Lookup<Provider: SameProvider<P>>>(&mut self) -> &mut Self {
        self.0
            .data_sources
            .add(D::NAME, kinds::erase_data_source::<D>);
        self
    }

    /// Adds an ephemeral resource.
    pub fn ephemeral<E: Ephemeral + Open<Provider: SameProvider<P>>>(&mut self) -> &mut Self {
        self.0.ephemerals.add(E::NAME, kinds::erase_ephemeral::<E>);
        self
    }

    /// Adds an action.
    pub fn action<A: Action + Invoke<Provider: SameProvider<P>>>(&mut self) -> &mut Self {
        self.0.actions.add(A::NAME, kinds::erase_action::<A>);
        self
    }

    /// Adds a list resource.
    pub fn list<L: List<Resource: Lifecycle<Provider: SameProvider<P>>>>(&mut self) -> &mut Self {
        self.0.lists.add(L::Resource::NAME, list::erase::<L>);
        self
    }

    /// Adds a function.
    pub fn function(&mut self, function: Function) -> &mut Self {
        self.0
            .functions
            .add_boxed(function.name.clone(), Box::new(move || function.clone()));
        self
    }

    /// Runs the provider's [`Hooks`] for every type.
    pub fn hooks(&mut self) -> &mut Self
    where
        P: Hooks,
    {
        self.0.hooks = ProviderHooks::of::<P>();
        self
    }

    /// Accepts `provider_meta` blocks of this shape.
    pub fn meta<M: Object>(&mut self) -> &mut Self {
        self.0.meta = Some(Lazy::new(Box::new(|| {
            ObjectType::of::<M>(Role::ProviderMeta)
        })));
        self
    }
}
