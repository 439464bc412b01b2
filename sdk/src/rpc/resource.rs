//! Calls about managed resources.

use super::exchange::{Exchange, Rpc};
use super::{pb, wire};
use crate::engine::{self, Change, Instance, MoveRequest, Private};
use crate::registry::resource::ResourceType;
use crate::value::Value;
use crate::{Error, Result};
use prost::Message;

fn no_identity() -> Error {
    Error::new("This resource type has no identity")
}

impl Rpc for pb::validate_resource_config::Request {
    type Reply = pb::validate_resource_config::Response;
    const PURPOSE: &'static str = "validate the resource";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        let schema = resource.schema();
        let config = exchange.decode(schema, self.config, "configuration")?;
        let write_only_allowed = self
            .client_capabilities
            .is_some_and(|host| host.write_only_attributes_allowed);
        engine::validate(schema, &config, write_only_allowed, &exchange.call);
        Ok(Self::Reply::default())
    }
}

impl Rpc for pb::upgrade_resource_state::Request {
    type Reply = pb::upgrade_resource_state::Response;
    const PURPOSE: &'static str = "upgrade the stored state";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        let state = resource.upgrade(
            self.version,
            wire::stored_json(&self.raw_state)?,
            &exchange.call,
        )?;
        Ok(Self::Reply {
            upgraded_state: exchange.encode(resource.schema(), state)?,
            ..Default::default()
        })
    }
}

/// Terraform asks this of every resource in every plan, and nearly always it is a small state of the
/// current version. With the schema built, that runs none of the author's code.
pub(super) fn is_trivial_upgrade(exchange: &Exchange) -> bool {
    let is_current = |request: pb::upgrade_resource_state::Request| {
        let resource = exchange
            .server
            .engine
            .get()?
            .provider
            .resources
            .get_if_built(&request.type_name)?;
        Some(resource.options.state.version() == request.version)
    };
    exchange.request.len() <= 4096
        && Message::decode(exchange.request.clone())
            .ok()
            .and_then(is_current)
            == Some(true)
}

impl Rpc for pb::upgrade_resource_identity::Request {
    type Reply = pb::upgrade_resource_identity::Response;
    const PURPOSE: &'static str = "upgrade the stored identity";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        let schema = resource.identity.as_ref().ok_or_else(no_identity)?;
        let identity = resource.upgrade_identity(
            schema,
            self.version,
            wire::stored_json(&self.raw_identity)?,
            &exchange.call,
        )?;
        let identity = pb::ResourceIdentityData {
            identity_data: exchange.encode(schema, identity)?,
        };
        Ok(Self::Reply {
            upgraded_identity: Some(identity),
            ..Default::default()
        })
    }
}

impl Rpc for pb::read_resource::Request {
    type Reply = pb::read_resource::Response;
    const PURPOSE: &'static str = "read the resource";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        if let deferred @ Some(_) = exchange.deferral(self.client_capabilities) {
            return Ok(Self::Reply {
                deferred,
                ..self.rescue(exchange)
            });
        }
        let prior = Instance {
            state: exchange.decode(resource.schema(), self.current_state, "state")?,
            private: Private::decode(&self.private)?,
        };
        let found = exchange.engine().read(
            resource,
            prior,
            exchange.decode_meta(self.provider_meta)?,
            &exchange.call,
        )?;
        Ok(Self::Reply {
            new_identity: exchange
                .encode_identity(resource, &found.state)
                .or(self.current_identity),
            new_state: exchange.encode(resource.schema(), found.state)?,
            private: found.private.encode().into(),
            ..Default::default()
        })
    }

    /// A reply with no state would say that the object is gone.
    fn rescue(self, _: &Exchange) -> Self::Reply {
        Self::Reply {
            new_state: self.current_state,
            private: self.private,
            new_identity: self.current_identity,
            ..Default::default()
        }
    }
}

impl Rpc for pb::plan_resource_change::Request {
    type Reply = pb::plan_resource_change::Response;
    const PURPOSE: &'static str = "plan the resource";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        let schema = resource.schema();
        let prior = Instance {
            state: exchange.decode(schema, self.prior_state, "state")?,
            private: Private::decode(&self.prior_private)?,
        };
        let prior_identity = self.prior_identity.filter(|_| !prior.state.is_null());
        let config = exchange.decode(schema, self.config, "configuration")?;
        let meta = exchange.decode_meta(self.provider_meta)?;
        let (planned, replace) =
            exchange
                .engine()
                .plan(resource, prior, config, meta, &exchange.call)?;
        Ok(Self::Reply {
            planned_identity: exchange
                .encode_identity(resource, &planned.state)
                .or(prior_identity),
            planned_state: exchange.encode(schema, planned.state)?,
            planned_private: planned.private.encode().into(),
            requires_replace: replace.into_iter().map(wire::path).collect(),
            deferred: exchange.deferral(self.client_capabilities),
            ..Default::default()
        })
    }
}

fn change(
    request: &pb::apply_resource_change::Request,
    resource: &ResourceType,
    exchange: &Exchange,
) -> Result<Change> {
    let prior = exchange.decode(resource.schema(), request.prior_state.clone(), "state")?;
    let planned = exchange.decode(resource.schema(), request.planned_state.clone(), "plan")?;
    Ok(Change::new(
        prior,
        planned,
        Private::decode(&request.planned_private)?,
    ))
}

fn applied(
    instance: Instance,
    resource: &ResourceType,
    exchange: &Exchange,
) -> Result<pb::apply_resource_change::Response> {
    Ok(pb::apply_resource_change::Response {
        new_identity: exchange.encode_identity(resource, &instance.state),
        new_state: exchange.encode(resource.schema(), instance.state)?,
        private: instance.private.encode().into(),
        ..Default::default()
    })
}

impl Rpc for pb::apply_resource_change::Request {
    type Reply = pb::apply_resource_change::Response;
    const PURPOSE: &'static str = "apply the change";
    const IS_IRREPLACEABLE: bool = true;

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        let change = change(&self, resource, exchange)?;
        let config = exchange.decode(resource.schema(), self.config, "configuration")?;
        let meta = exchange.decode_meta(self.provider_meta)?;
        applied(
            exchange
                .engine()
                .apply(resource, change, config, meta, &exchange.call)?,
            resource,
            exchange,
        )
    }

    fn rescue(self, exchange: &Exchange) -> Self::Reply {
        let salvage = || {
            let resource = exchange.engine().provider.resources.get(&self.type_name)?;
            applied(
                change(&self, resource, exchange)?.salvage(resource.schema(), &exchange.call),
                resource,
                exchange,
            )
        };
        salvage().unwrap_or_else(|_| Self::Reply {
            new_state: self.prior_state,
            private: self.planned_private,
            new_identity: self.planned_identity,
            ..Default::default()
        })
    }
}

impl Rpc for pb::import_resource_state::Request {
    type Reply = pb::import_resource_state::Response;
    const PURPOSE: &'static str = "import the resource";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        if let deferred @ Some(_) = exchange.deferral(self.client_capabilities) {
            return Ok(Self::Reply {
                deferred,
                ..Default::default()
            });
        }
        let identity = match (&resource.identity, self.identity) {
            (Some(schema), Some(identity)) => {
                exchange.decode(schema, identity.identity_data, "identity")?
            }
            _ => Value::Null,
        };
        let found = exchange
            .engine()
            .import(resource, &self.id, identity, &exchange.call)?;
        let imported = pb::import_resource_state::ImportedResource {
            type_name: self.type_name,
            identity: exchange.encode_identity(resource, &found.state),
            state: exchange.encode(resource.schema(), found.state)?,
            private: found.private.encode().into(),
        };
        Ok(Self::Reply {
            imported_resources: vec![imported],
            ..Default::default()
        })
    }
}

impl Rpc for pb::move_resource_state::Request {
    type Reply = pb::move_resource_state::Response;
    const PURPOSE: &'static str = "move the resource";

    fn subject(&self) -> &str {
        &self.target_type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange
            .engine()
            .provider
            .resources
            .get(&self.target_type_name)?;
        let from = MoveRequest {
            provider_address: &self.source_provider_address,
            type_name: &self.source_type_name,
            version: self.source_schema_version,
            json: wire::stored_json(&self.source_state)?,
            // Another provider's private bytes may be in any format.
            private: Private::decode(&self.source_private).unwrap_or_default(),
        };
        let moved = exchange
            .engine()
            .move_state(resource, from, &exchange.call)?;
        Ok(Self::Reply {
            target_identity: exchange.encode_identity(resource, &moved.state),
            target_state: exchange.encode(resource.schema(), moved.state)?,
            target_private: moved.private.encode().into(),
            ..Default::default()
        })
    }
}

impl Rpc for pb::generate_resource_config::Request {
    type Reply = pb::generate_resource_config::Response;
    const PURPOSE: &'static str = "generate a configuration";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let resource = exchange.engine().provider.resources.get(&self.type_name)?;
        let schema = resource.schema();
        let config = resource.generate_config(
            exchange.decode(schema, self.state, "state")?,
            &exchange.call,
        )?;
        Ok(Self::Reply {
            config: exchange.encode(schema, config)?,
            ..Default::default()
        })
    }
}
