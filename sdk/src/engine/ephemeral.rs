//! Ephemeral resources. One process opens, renews and closes each, so the struct stays here and the
//! host holds only a number. That also lets `close` see what `renew` changed, which the host forgets.

use super::plan::desired;
use super::settle::{Against, settle_strictly};
use super::{Engine, Private, revalidate};
use crate::api::scope::Scope;
use crate::engine::call::Call;
use crate::registry::kinds::EphemeralType;
use crate::sync::lock;
use crate::value::Value;
use crate::{Attributes, Error, Result};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

#[derive(Default)]
pub(super) struct Leases {
    issued: AtomicU64,
    open: Mutex<HashMap<Vec<u8>, Attributes>>,
}

impl Leases {
    fn open(&self) -> MutexGuard<'_, HashMap<Vec<u8>, Attributes>> {
        lock(&self.open)
    }
}

#[derive(Default)]
pub(crate) struct Opened {
    pub(crate) result: Value,
    /// Empty if there is nothing to close.
    pub(crate) lease: Vec<u8>,
    pub(crate) renew_after: Option<Duration>,
}

impl Engine {
    pub(crate) fn open(
        &self,
        ephemeral: &EphemeralType,
        config: Value,
        call: &Arc<Call>,
    ) -> Result<Opened> {
        let schema = &ephemeral.object_type.schema;
        let desired = desired(schema, config.clone());
        if let Some(argument) = self.waiting_for() {
            // Terraform accepts the unknown result; under OpenTofu, which does not, this says why.
            let detail = format!("The provider's argument `{argument}` is not known until apply.");
            call.diagnostics
                .warn(Error::new("Ephemeral resource not opened").detail(detail));
        }
        let Some(client) = self
            .client_if_known()?
            .filter(|_| revalidate(schema, &config, call))
        else {
            return Ok(Opened {
                result: desired,
                ..Opened::default()
            });
        };
        let mut object = Attributes::from_value_of_object(desired.clone())?;
        let scope = Arc::new(Scope {
            config,
            desired,
            ..call.scope(&ephemeral.object_type, Some(client))
        });
        let opened = ephemeral
            .handlers
            .open
            .call(&mut object, &scope, &call.runner);
        call.learn_secrets(schema, &object.clone().into_parts().0);
        let renew_after = opened?;
        let result = (object.clone(), "open");
        let result = settle_strictly(
            schema,
            (Against::Plan, &scope.desired),
            result,
            Private::default(),
            call,
        )
        .state;
        if call.diagnostics.has_error() {
            // The host does not close what failed to open.
            return ephemeral
                .handlers
                .close
                .call(&mut object, &scope, &call.runner)
                .map(|()| Opened::default());
        }
        let lease = self
            .leases
            .issued
            .fetch_add(1, Ordering::Relaxed)
            .to_string()
            .into_bytes();
        self.leases.open().insert(lease.clone(), object);
        Ok(Opened {
            result,
            lease,
            renew_after,
        })
    }

    pub(crate) fn renew(
        &self,
        ephemeral: &EphemeralType,
        lease: &[u8],
        call: &Arc<Call>,
    ) -> Result<Option<Duration>> {
        let (mut object, scope) =
            self.resume(ephemeral, self.leases.open().get(lease).cloned(), call)?;
        let renew_after = ephemeral
            .handlers
            .renew
            .call(&mut object, &scope, &call.runner);
        self.leases
            .open()
            .entry(lease.to_vec())
            .and_modify(|stored| *stored = object);
        renew_after
    }

    pub(crate) fn close(
        &self,
        ephemeral: &EphemeralType,
        lease: &[u8],
        call: &Arc<Call>,
    ) -> Result<()> {
        if lease.is_empty() {
            return Ok(());
        }
        let (mut object, scope) = self.resume(ephemeral, self.leases.open().remove(lease), call)?;
        ephemeral
            .handlers
            .close
            .call(&mut object, &scope, &call.runner)
    }

    fn resume(
        &self,
        ephemeral: &EphemeralType,
        object: Option<Attributes>,
        call: &Arc<Call>,
    ) -> Result<(Attributes, Arc<Scope>)> {
        let unknown = || {
            Error::new("The ephemeral resource is not open")
                .detail("Its private bytes are not from this process.")
        };
        let object = object.ok_or_else(unknown)?;
        call.learn_secrets(
            &ephemeral.object_type.schema,
            &object.clone().into_parts().0,
        );
        Ok((
            object,
            Arc::new(call.scope(&ephemeral.object_type, Some(self.client()?))),
        ))
    }
}
