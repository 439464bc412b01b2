//! Reading a data source.

use super::breach::Fault;
use super::desired::stateless_scope;
use super::private::Private;
use super::settle::{Expected, settle};
use super::{Call, ClientCapabilities, Encoded, Engine, Request};
use crate::api::scope::Scope;
use crate::registry::kinds::DataSourceType;
use crate::value::Value;
use crate::{Attributes, Deferral, Operation, Result};
use std::sync::Arc;

pub(crate) struct ReadDataSource {
    pub(crate) type_name: String,
    pub(crate) config: Encoded,
    pub(crate) provider_meta: Encoded,
    pub(crate) host: ClientCapabilities,
}

#[derive(Default)]
pub(crate) struct Data {
    pub(crate) state: Encoded,
    pub(crate) deferred: Option<Deferral>,
}

impl Request for ReadDataSource {
    type Reply = Data;

    fn purpose(&self) -> &'static str {
        "read the data source"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Data> {
        let source = engine.provider().data_sources.get(&self.type_name)?;
        let deferred = engine.session.deferral(self.host);
        if deferred.is_some() {
            return Ok(Data {
                state: self.config.clone(),
                deferred,
            });
        }
        let config = call.decode_config(source.schema(), &self.config)?;
        let meta = engine.decode_meta(&self.provider_meta, call)?;
        let client = engine.session.client()?;
        let state = match stateless_scope(&source.object_type, config, Some(client), call) {
            Some(scope) => look_up(source, &Arc::new(Scope { meta, ..scope }), call)?,
            None => Value::Null,
        };
        Ok(Data {
            state: call.encode(source.schema(), state)?,
            deferred: None,
        })
    }
}

fn look_up(source: &DataSourceType, scope: &Arc<Scope>, call: &Call) -> Result<Value> {
    if let Some(timeouts) = &source.handlers.timeouts
        && let Some(limit) = timeouts.limit(Operation::Read, &scope.desired)
    {
        call.runner.start_timeout(limit);
    }
    let mut object = Attributes::from_value_of_object(scope.desired.clone())?;
    let outcome = source
        .handlers
        .lookup
        .call(&mut object, scope, &call.runner);
    // Also after a failure, whose message may repeat a secret that the handler has set.
    let mut settled = settle(
        source.schema(),
        Expected::Plan(&scope.desired),
        object,
        Private::default(),
        call,
    );
    outcome?;
    // Terraform lets a data source answer with other arguments than it was given.
    settled
        .breaches
        .retain(|breach| breach.fault != Fault::Changed);
    Ok(settled.reporting_breaches("lookup", call).state)
}
