//! Planning and running an action.

use super::desired::stateless_scope;
use super::{Call, ClientCapabilities, Encoded, Engine, Request};
use crate::api::scope::ProgressSink;
use crate::diagnostic::secrets;
use crate::registry::kinds::ActionConfig;
use crate::{Attributes, Deferral, Result};
use std::sync::Arc;

pub(crate) struct PlanAction {
    pub(crate) type_name: String,
    pub(crate) config: Encoded,
    pub(crate) host: ClientCapabilities,
}

impl Request for PlanAction {
    type Reply = Option<Deferral>;

    fn purpose(&self) -> &'static str {
        "plan the action"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Option<Deferral>> {
        let action = engine.provider().actions.get(&self.type_name)?;
        let config = call.decode_config(action.schema(), &self.config)?;
        let client = engine.session.client_if_known()?;
        if let Some(scope) = stateless_scope(&action.object_type, config, client, call) {
            let mut config = ActionConfig {
                with_defaults: scope.desired.clone(),
                written: action.schema().shape.as_written(scope.config.clone()),
            };
            action
                .handlers
                .plan
                .call(&mut config, &Arc::new(scope), &call.runner)?;
        }
        Ok(engine.session.deferral(self.host))
    }
}

pub(crate) struct InvokeAction {
    pub(crate) type_name: String,
    pub(crate) config: Encoded,
    /// Takes each line of progress, at once.
    pub(crate) progress: ProgressSink,
}

impl Request for InvokeAction {
    type Reply = ();

    fn purpose(&self) -> &'static str {
        "run the action"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<()> {
        let action = engine.provider().actions.get(&self.type_name)?;
        let config = call.decode_config(action.schema(), &self.config)?;
        let client = engine.session.client()?;
        let Some(mut scope) = stateless_scope(&action.object_type, config, Some(client), call)
        else {
            return Ok(());
        };
        scope.progress = Some(without_secrets(self.progress.clone()));
        let mut object = Attributes::from_value_of_object(scope.desired.clone())?;
        action
            .handlers
            .invoke
            .call(&mut object, &Arc::new(scope), &call.runner)
    }
}

fn without_secrets(send: ProgressSink) -> ProgressSink {
    Arc::new(move |message| send(secrets::redact(&message)))
}
