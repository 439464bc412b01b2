//! The engine, called as Terraform calls it, with no process between. Values are plain JSON.

use super::{Change, Judged};
use crate::engine::apply::ApplyResourceChange;
use crate::engine::import::ImportResourceState;
use crate::engine::plan::PlanResourceChange;
use crate::engine::read::ReadResource;
use crate::engine::upgrade::UpgradeResourceState;
use crate::engine::validate::{Block, ValidateConfig};
use crate::engine::{Call, ClientCapabilities, Encoded, Engine, RawState, Request, StoredInstance};
use crate::registry::provider::ProviderType;
use crate::registry::resource::ResourceType;
use crate::run::{Executor, Runner, handler_runtime};
use crate::sync::lock;
use crate::tooling::written::{Expressions, from_value};
use crate::value::{Value, json};
use crate::{Protocol, Provider, Registry};
use serde_json::Value as Json;
use std::ops::Deref;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use tokio::runtime::Handle;

/// A configured provider.
pub struct InProcess(Engine);

/// Makes calls to an [`InProcess`], one at a time.
pub struct Caller<'a> {
    engine: &'a Engine,
    executor: Executor,
}

/// An instance as Terraform stores it. The default is none.
#[derive(Clone, Default)]
pub struct Stored {
    instance: StoredInstance,
    state: Value,
}

/// A plan that can be applied.
pub struct PlannedChange {
    request: ApplyResourceChange,
    change: Change,
    planned: Value,
}

/// A reply, with the methods of [`Judged`].
pub struct Answered<T> {
    /// It says little if there are errors, except after an apply.
    pub reply: T,
    judged: Judged,
}

impl InProcess {
    /// As if `configure` had returned `client`.
    pub fn new<P: Provider>(client: P::Client) -> Self {
        Self::with::<P>(client, |_| {})
    }

    /// With the types that `register` adds too.
    pub fn with<P: Provider>(
        client: P::Client,
        register: impl Fn(&mut Registry<P>) + Send + Sync + 'static,
    ) -> Self {
        let define = Box::leak(Box::new(move || ProviderType::with::<P>(&register)));
        let engine = Engine::new(Protocol::V6, define);
        engine.configure_for_test(Some(Box::new(client)));
        Self(engine)
    }

    /// Its handlers run as under a host, and their timeouts in the same runtime.
    pub fn caller(&self) -> Caller<'_> {
        self.caller_on(|handler| super::block_on(handler))
    }

    /// Its handlers are run by `block_on`, and their timeouts by the runtime that is current.
    pub fn caller_on(
        &self,
        block_on: impl FnMut(Pin<&mut dyn Future<Output = ()>>) + Send + 'static,
    ) -> Caller<'_> {
        let block_on = Mutex::new(block_on);
        Caller {
            engine: &self.0,
            executor: Executor::Other(Arc::new(move |future| lock(&block_on)(future))),
        }
    }
}

impl Caller<'_> {
    /// Opens the stored state, and reads.
    pub fn refresh(&mut self, type_name: &str, stored: &Stored) -> Answered<Stored> {
        let text = json::encode(&stored.state).expect("state has no unknowns");
        let opened = self.ask(&UpgradeResourceState {
            type_name: type_name.into(),
            version: self.resource(type_name).options.state.version(),
            state: RawState::Json(text.into()),
        });
        let refreshed = self.ask(&ReadResource {
            type_name: type_name.into(),
            current: StoredInstance {
                state: opened.reply,
                ..stored.instance.clone()
            },
            provider_meta: Encoded::Absent,
            host: ClientCapabilities::default(),
        });
        refreshed.map(|it| self.stored(type_name, it.instance))
    }

    /// Terraform refreshes the result before it plans.
    pub fn import(&mut self, type_name: &str, id: &str) -> Answered<Stored> {
        let imported = self.ask(&ImportResourceState {
            type_name: type_name.into(),
            id: id.into(),
            identity: Encoded::Absent,
            host: ClientCapabilities::default(),
        });
        imported.map(|it| self.stored(type_name, it.instance.unwrap_or_default()))
    }

    /// An instance that has these attributes, as if Terraform had stored them.
    pub fn made_up(&self, type_name: &str, attributes: &Json) -> Stored {
        let state = self.encoded(type_name, attributes);
        self.stored(
            type_name,
            StoredInstance {
                state,
                ..Default::default()
            },
        )
    }

    /// As `terraform validate` would.
    pub fn validate(&mut self, type_name: &str, config: &Json) -> Answered<()> {
        self.ask(&ValidateConfig {
            block: Block::Resource,
            type_name: type_name.into(),
            config: self.encoded(type_name, config),
            host: super::HOST,
        })
    }

    fn encoded(&self, type_name: &str, written: &Json) -> Encoded {
        let schema = self.resource(type_name).schema();
        let value = Expressions::Unknown.to_value(&schema.shape, written);
        Encoded::Msgpack(
            schema
                .encode(&schema.mirror_aliases(value))
                .expect("it has the schema's types")
                .into(),
        )
    }

    /// A null `config` plans a destroy.
    pub fn plan(
        &mut self,
        type_name: &str,
        prior: &Stored,
        config: &Json,
    ) -> Answered<PlannedChange> {
        let config = self.encoded(type_name, config);
        let request = PlanResourceChange {
            type_name: type_name.into(),
            prior: prior.instance.clone(),
            first_private: Default::default(),
            config,
            provider_meta: Encoded::Absent,
            host: super::HOST,
        };
        self.ask(&request).map(|reply| {
            let planned = self.stored(type_name, reply.planned);
            PlannedChange {
                change: Change::between(&prior.state, &planned.state, &reply.requires_replace),
                planned: planned.state,
                request: ApplyResourceChange {
                    type_name: request.type_name,
                    prior_state: request.prior.state,
                    planned: planned.instance,
                    config: request.config,
                    provider_meta: Encoded::Absent,
                },
            }
        })
    }

    /// For a replacement, plan and apply a destroy and then a create.
    pub fn apply(&mut self, planned: &PlannedChange) -> Answered<Stored> {
        let applied = self.ask(&planned.request);
        applied.map(|it| self.stored(&planned.request.type_name, it))
    }

    fn ask<R: Request>(&self, request: &R) -> Answered<R::Reply> {
        let own = || {
            handler_runtime()
                .expect("cannot start the async runtime")
                .handle()
                .clone()
        };
        let runner = Runner::new(
            Default::default(),
            Default::default(),
            Handle::try_current().unwrap_or_else(|_| own()),
        );
        let call = Arc::new(Call::new(runner.on(self.executor.clone())));
        let answer = self.engine.answer(request, &call);
        Answered {
            reply: answer.reply,
            judged: Judged(answer.diagnostics),
        }
    }

    #[track_caller]
    fn resource(&self, type_name: &str) -> &ResourceType {
        match self.engine.provider().resources.get(type_name) {
            Ok(resource) => resource,
            Err(error) => panic!("{error}"),
        }
    }

    fn stored(&self, type_name: &str, instance: StoredInstance) -> Stored {
        let wire_type = self.resource(type_name).schema().wire_type();
        Stored {
            state: instance
                .state
                .decode_as(wire_type)
                .expect("the engine wrote it"),
            instance,
        }
    }
}

impl Stored {
    /// Whether there is no object.
    pub fn is_null(&self) -> bool {
        self.state.is_null()
    }

    /// Null if there is no object.
    pub fn attributes(&self) -> Json {
        from_value(&self.state)
    }
}

impl PlannedChange {
    /// What would be done.
    pub fn change(&self) -> Change {
        self.change
    }

    /// With [`unknown`](super::unknown) for what is known after apply.
    pub fn values(&self) -> Json {
        super::with_unknowns(&self.planned)
    }
}

impl<T> Answered<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> U) -> Answered<U> {
        Answered {
            reply: convert(self.reply),
            judged: self.judged,
        }
    }
}

impl<T> Deref for Answered<T> {
    type Target = Judged;

    fn deref(&self) -> &Judged {
        &self.judged
    }
}
