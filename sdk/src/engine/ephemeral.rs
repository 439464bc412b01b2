//! Ephemeral resources. One process opens, renews and closes each, so the struct stays here and the
//! host holds only a number. That also lets `close` see what `renew` changed, which the host forgets.

use super::desired::desired;
use super::private::Private;
use super::settle::{Expected, settle};
use super::validate::revalidate;
use super::{Call, ClientCapabilities, Encoded, Engine, Request};
use crate::api::scope::Scope;
use crate::registry::kinds::EphemeralType;
use crate::sync::lock;
use crate::{Attributes, Deferral, Error, Result};
use bytes::Bytes;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The open resources, by the private bytes that the host has for each.
#[derive(Default)]
pub(super) struct Leases {
    issued: AtomicU64,
    open: Mutex<HashMap<Bytes, Attributes>>,
}

impl Leases {
    fn add(&self, object: Attributes) -> Bytes {
        let private = Bytes::from(self.issued.fetch_add(1, Ordering::Relaxed).to_string());
        lock(&self.open).insert(private.clone(), object);
        private
    }
}

fn not_open() -> Error {
    Error::new("The ephemeral resource is not open")
        .detail("Its private bytes are not from this process.")
}

#[derive(Default)]
pub(crate) struct Lease {
    /// Empty if there is nothing to close.
    pub(crate) private: Bytes,
    pub(crate) renew_after: Option<Duration>,
}

pub(crate) struct OpenEphemeralResource {
    pub(crate) type_name: String,
    pub(crate) config: Encoded,
    pub(crate) host: ClientCapabilities,
}

#[derive(Default)]
pub(crate) struct Opened {
    pub(crate) result: Encoded,
    pub(crate) lease: Lease,
    pub(crate) deferred: Option<Deferral>,
}

impl Request for OpenEphemeralResource {
    type Reply = Opened;

    fn purpose(&self) -> &'static str {
        "open the ephemeral resource"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Opened> {
        let ephemeral = engine.provider().ephemerals.get(&self.type_name)?;
        let schema = ephemeral.schema();
        let config = call.decode_config(schema, &self.config)?;
        let desired = desired(schema, config.clone());
        if let Some(argument) = engine.session.unknown_argument() {
            // Terraform accepts the unknown result; under OpenTofu, which does not, this says why.
            let detail = format!("The provider's argument `{argument}` is not known until apply.");
            call.diagnostics
                .warn(Error::new("Ephemeral resource not opened").detail(detail));
        }
        let client = engine.session.client_if_known()?;
        if client.is_none() || !revalidate(schema, &config, call) {
            return Ok(Opened {
                result: call.encode(schema, desired)?,
                lease: Lease::default(),
                deferred: engine.session.deferral(self.host),
            });
        }
        let scope = Scope {
            config,
            desired,
            ..call.scope(&ephemeral.object_type, client)
        };
        open(engine, ephemeral, &Arc::new(scope), call)
    }
}

fn open(
    engine: &Engine,
    ephemeral: &EphemeralType,
    scope: &Arc<Scope>,
    call: &Call,
) -> Result<Opened> {
    let schema = ephemeral.schema();
    let mut object = Attributes::from_value_of_object(scope.desired.clone())?;
    let outcome = ephemeral
        .handlers
        .open
        .call(&mut object, scope, &call.runner);
    call.learn_secrets(schema, &object.to_partial_value());
    let renew_after = outcome?;

    let settled = settle(
        schema,
        Expected::Plan(&scope.desired),
        object.clone(),
        Private::default(),
        call,
    );
    let result = settled.reporting_breaches("open", call).state;
    if call.diagnostics.has_error() {
        // The host does not close what failed to open.
        ephemeral
            .handlers
            .close
            .call(&mut object, scope, &call.runner)?;
        return Ok(Opened::default());
    }
    Ok(Opened {
        result: call.encode(schema, result)?,
        lease: Lease {
            private: engine.leases.add(object),
            renew_after,
        },
        deferred: None,
    })
}

pub(crate) struct RenewEphemeralResource {
    pub(crate) type_name: String,
    pub(crate) private: Bytes,
}

impl Request for RenewEphemeralResource {
    type Reply = Lease;

    fn purpose(&self) -> &'static str {
        "renew the ephemeral resource"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Lease> {
        let ephemeral = engine.provider().ephemerals.get(&self.type_name)?;
        let leased = lock(&engine.leases.open).get(&self.private).cloned();
        let mut object = leased.ok_or_else(not_open)?;
        let scope = scope_of_open(engine, ephemeral, &object, call)?;
        let outcome = ephemeral
            .handlers
            .renew
            .call(&mut object, &scope, &call.runner);
        if let Some(leased) = lock(&engine.leases.open).get_mut(&self.private) {
            *leased = object;
        }
        Ok(Lease {
            private: self.private.clone(),
            renew_after: outcome?,
        })
    }

    fn after_failure(&self, _: &Engine, _: &Arc<Call>) -> Lease {
        Lease {
            private: self.private.clone(),
            renew_after: None,
        }
    }
}

pub(crate) struct CloseEphemeralResource {
    pub(crate) type_name: String,
    pub(crate) private: Bytes,
}

impl Request for CloseEphemeralResource {
    type Reply = ();

    fn purpose(&self) -> &'static str {
        "close the ephemeral resource"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<()> {
        let ephemeral = engine.provider().ephemerals.get(&self.type_name)?;
        if self.private.is_empty() {
            return Ok(());
        }
        let leased = lock(&engine.leases.open).remove(&self.private);
        let mut object = leased.ok_or_else(not_open)?;
        let scope = scope_of_open(engine, ephemeral, &object, call)?;
        ephemeral
            .handlers
            .close
            .call(&mut object, &scope, &call.runner)
    }
}

fn scope_of_open(
    engine: &Engine,
    ephemeral: &EphemeralType,
    object: &Attributes,
    call: &Call,
) -> Result<Arc<Scope>> {
    call.learn_secrets(ephemeral.schema(), &object.to_partial_value());
    Ok(Arc::new(call.scope(
        &ephemeral.object_type,
        Some(engine.session.client()?),
    )))
}
