//! Stands in for Terraform: builds requests from JSON, and reads replies as JSON.

use super::fixture::{Lab, Server};
use crate::engine::apply::ApplyResourceChange;
use crate::engine::configure::ConfigureProvider;
use crate::engine::import::ImportResourceState;
use crate::engine::plan::PlanResourceChange;
use crate::engine::read::ReadResource;
use crate::engine::{Answer, Call, ClientCapabilities, Encoded, Engine, Request, StoredInstance};
use crate::registry::provider::ProviderType;
use crate::registry::resource::ResourceType;
use crate::run::Runner;
use crate::schema::Schema;
use crate::value::{Value, json};
use crate::{Provider, Resource};
use serde_json::{Value as Json, json};
use std::sync::Arc;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

/// Stands for an unknown value, as an attribute at the top of an object.
pub(super) const UNKNOWN: &str = "(unknown)";

pub(super) struct Host {
    pub(super) engine: Engine,
    pub(super) capabilities: ClientCapabilities,
    /// The resource type that requests are about.
    type_name: &'static str,
    /// Nothing drives it, so no timeout passes.
    clock: Runtime,
}

impl Host {
    pub(super) fn new<P: Provider, R: Resource>() -> Self {
        Self {
            engine: Engine::new(crate::Protocol::V6, &|| ProviderType::with::<P>(|_| {})),
            capabilities: ClientCapabilities::default(),
            type_name: R::NAME,
            clock: Builder::new_current_thread().enable_time().build().unwrap(),
        }
    }

    /// The fixture, configured for this region.
    pub(super) fn lab(region: &str) -> Self {
        let host = Self::new::<Lab, Server>();
        host.configure(json!({"region": region}));
        host
    }

    pub(super) fn configure(&self, config: Json) {
        let schema = &self.engine.provider().config.get().unwrap().schema;
        let config = encode(schema, config);
        self.ask(&ConfigureProvider {
            config,
            host_version: String::new(),
            host: self.capabilities,
        })
        .clean();
    }

    pub(super) fn call(&self) -> Arc<Call> {
        let stop_requested = CancellationToken::new();
        let abort = CancellationToken::new();
        let runner = Runner::new(stop_requested, abort, self.clock.handle().clone());
        Arc::new(Call::new(runner))
    }

    pub(super) fn ask<R: Request>(&self, request: &R) -> Answer<R::Reply> {
        self.engine.answer(request, &self.call())
    }

    pub(super) fn read_request(&self, state: Json) -> ReadResource {
        ReadResource {
            type_name: self.type_name.into(),
            current: self.stored(state),
            provider_meta: Encoded::Absent,
            host: self.capabilities,
        }
    }

    pub(super) fn import_request(&self, identity: Json) -> ImportResourceState {
        ImportResourceState {
            type_name: self.type_name.into(),
            id: String::new(),
            identity: encode(self.resource().identity.as_ref().unwrap(), identity),
            host: self.capabilities,
        }
    }

    pub(super) fn plan_request(&self, prior: Json, config: Json) -> PlanResourceChange {
        PlanResourceChange {
            first_private: Default::default(),
            type_name: self.type_name.into(),
            prior: self.stored(prior),
            config: encode(self.resource().schema(), config),
            provider_meta: Encoded::Absent,
            host: self.capabilities,
        }
    }

    /// Plans the change, and returns the request to apply that plan.
    pub(super) fn apply_request(&self, prior: Json, config: Json) -> ApplyResourceChange {
        let plan = self.plan_request(prior, config);
        ApplyResourceChange {
            planned: self.ask(&plan).clean().planned,
            type_name: plan.type_name,
            prior_state: plan.prior.state,
            config: plan.config,
            provider_meta: plan.provider_meta,
        }
    }

    pub(super) fn state(&self, encoded: &Encoded) -> Json {
        decode(self.resource().schema(), encoded)
    }

    pub(super) fn identity(&self, encoded: &Encoded) -> Json {
        decode(self.resource().identity.as_ref().unwrap(), encoded)
    }

    fn stored(&self, state: Json) -> StoredInstance {
        StoredInstance {
            state: encode(self.resource().schema(), state),
            ..StoredInstance::default()
        }
    }

    fn resource(&self) -> &ResourceType {
        let resources = &self.engine.provider().resources;
        resources.get(self.type_name).unwrap()
    }
}

impl<Reply> Answer<Reply> {
    /// The reply, which must have come with no diagnostic.
    #[track_caller]
    pub(super) fn clean(self) -> Reply {
        assert_eq!(self.diagnostics, []);
        self.reply
    }

    /// The reply, which must have come with one error, that says this.
    #[track_caller]
    pub(super) fn failed_with(self, text: &str) -> Reply {
        let errors: Vec<_> = self.diagnostics.iter().filter(|it| it.is_error()).collect();
        assert_eq!(errors.len(), 1, "{:?}", self.diagnostics);
        assert!(errors[0].to_string().contains(text), "{}", errors[0]);
        self.reply
    }
}

/// JSON, written as it is. The engine itself only ever writes MessagePack.
pub(super) fn as_json(value: Json) -> Encoded {
    Encoded::Json(value.to_string().into())
}

/// Attributes that are left out are null.
fn encode(schema: &Schema, mut object: Json) -> Encoded {
    let mut unknowns = Vec::new();
    for (name, attribute) in object.as_object_mut().into_iter().flatten() {
        if attribute == UNKNOWN {
            unknowns.push(name.clone());
            *attribute = Json::Null;
        }
    }
    let mut value = as_json(object).decode_as(schema.wire_type()).unwrap();
    for name in unknowns {
        value.put(&name, Value::host_unknown(&[]));
    }
    Encoded::Msgpack(schema.encode(&value).unwrap().into())
}

fn decode(schema: &Schema, encoded: &Encoded) -> Json {
    let mut value = encoded.decode_as(schema.wire_type()).unwrap();
    value.replace_unknowns(&UNKNOWN.into());
    serde_json::from_str(&json::encode(&value).unwrap()).unwrap()
}
