//! Calls about everything that has no stored state to manage: data sources, ephemeral resources,
//! actions, lists and functions.

use super::exchange::{Exchange, Reply, Rpc, fitting};
use super::{pb, wire};
use crate::diagnostic::secrets;
use crate::diagnostic::{Diagnostic, Severity};
use crate::value::{Value, json, msgpack};
use crate::{Error, Result, engine};
use pb::invoke_action::event::{Completed, Progress, Type as ActionEvent};
use prost::Message;
use std::time::{Duration, SystemTime};

macro_rules! validations {
    ($($call:ident: $catalog:ident[$name:ident], $purpose:literal;)*) => {$(
        impl Rpc for pb::$call::Request {
            type Reply = pb::$call::Response;
            const PURPOSE: &'static str = $purpose;

            fn subject(&self) -> &str {
                &self.$name
            }

            fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
                let schema = &exchange.engine().provider.$catalog.get(&self.$name)?.object_type.schema;
                engine::validate(schema, &exchange.decode(schema, self.config, "configuration")?, true, &exchange.call);
                Ok(Self::Reply::default())
            }
        }
    )*};
}
validations! {
    validate_data_resource_config: data_sources[type_name], "validate the data source";
    validate_ephemeral_resource_config: ephemerals[type_name], "validate the ephemeral resource";
    validate_action_config: actions[action_type], "validate the action";
    validate_list_resource_config: lists[type_name], "validate the list block";
}

impl Rpc for pb::read_data_source::Request {
    type Reply = pb::read_data_source::Response;
    const PURPOSE: &'static str = "read the data source";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let source = exchange
            .engine()
            .provider
            .data_sources
            .get(&self.type_name)?;
        if let deferred @ Some(_) = exchange.deferral(self.client_capabilities) {
            return Ok(Self::Reply {
                state: self.config,
                deferred,
                ..Default::default()
            });
        }
        let schema = &source.object_type.schema;
        let config = exchange.decode(schema, self.config, "configuration")?;
        let state = exchange.engine().read_data(
            source,
            config,
            exchange.decode_meta(self.provider_meta)?,
            &exchange.call,
        )?;
        Ok(Self::Reply {
            state: exchange.encode(schema, state)?,
            ..Default::default()
        })
    }
}

fn renewal_time(after: Option<Duration>) -> Option<pb::Timestamp> {
    let at = SystemTime::UNIX_EPOCH.elapsed().ok()?.checked_add(after?)?;
    Some(pb::Timestamp {
        seconds: at.as_secs().try_into().ok()?,
        nanos: at.subsec_nanos() as i32,
    })
}

impl Rpc for pb::open_ephemeral_resource::Request {
    type Reply = pb::open_ephemeral_resource::Response;
    const PURPOSE: &'static str = "open the ephemeral resource";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let ephemeral = exchange.engine().provider.ephemerals.get(&self.type_name)?;
        let schema = &ephemeral.object_type.schema;
        let opened = exchange.engine().open(
            ephemeral,
            exchange.decode(schema, self.config, "configuration")?,
            &exchange.call,
        )?;
        Ok(Self::Reply {
            result: exchange.encode(schema, opened.result)?,
            private: Some(opened.lease.into()),
            renew_at: renewal_time(opened.renew_after),
            deferred: exchange.deferral(self.client_capabilities),
            ..Default::default()
        })
    }
}

impl Rpc for pb::renew_ephemeral_resource::Request {
    type Reply = pb::renew_ephemeral_resource::Response;
    const PURPOSE: &'static str = "renew the ephemeral resource";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let ephemeral = exchange.engine().provider.ephemerals.get(&self.type_name)?;
        let renew_after = exchange
            .engine()
            .renew(ephemeral, self.private(), &exchange.call)?;
        Ok(Self::Reply {
            renew_at: renewal_time(renew_after),
            ..self.rescue(exchange)
        })
    }

    fn rescue(self, _: &Exchange) -> Self::Reply {
        Self::Reply {
            private: self.private,
            ..Default::default()
        }
    }
}

impl Rpc for pb::close_ephemeral_resource::Request {
    type Reply = pb::close_ephemeral_resource::Response;
    const PURPOSE: &'static str = "close the ephemeral resource";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let ephemeral = exchange.engine().provider.ephemerals.get(&self.type_name)?;
        exchange
            .engine()
            .close(ephemeral, self.private(), &exchange.call)?;
        Ok(Self::Reply::default())
    }
}

impl Rpc for pb::plan_action::Request {
    type Reply = pb::plan_action::Response;
    const PURPOSE: &'static str = "plan the action";

    fn subject(&self) -> &str {
        &self.action_type
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let action = exchange.engine().provider.actions.get(&self.action_type)?;
        let config = exchange.decode(&action.object_type.schema, self.config, "configuration")?;
        exchange
            .engine()
            .plan_action(action, config, &exchange.call)?;
        Ok(Self::Reply {
            deferred: exchange.deferral(self.client_capabilities),
            ..Default::default()
        })
    }
}

impl Rpc for pb::invoke_action::Request {
    type Reply = pb::invoke_action::Event;
    const PURPOSE: &'static str = "run the action";

    fn subject(&self) -> &str {
        &self.action_type
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let action = exchange.engine().provider.actions.get(&self.action_type)?;
        let config = exchange.decode(&action.object_type.schema, self.config, "configuration")?;
        let events = exchange.events.clone();
        let progress = move |mut message: String| {
            secrets::redact(&mut message);
            let event = Self::Reply {
                r#type: Some(ActionEvent::Progress(Progress { message })),
            };
            let _ = events
                .as_ref()
                .map(|events| events.send(event.encode_to_vec()));
        };
        exchange.engine().invoke(
            action,
            config,
            std::sync::Arc::new(progress),
            &exchange.call,
        )?;
        Ok(Self::Reply::default())
    }
}

impl Reply for pb::invoke_action::Event {
    fn attach(&mut self, diagnostics: Vec<Diagnostic>) {
        self.r#type = Some(ActionEvent::Completed(Completed {
            diagnostics: wire::diagnostics(diagnostics),
        }));
    }
}

impl Rpc for pb::list_resource::Request {
    type Reply = pb::list_resource::Event;
    const PURPOSE: &'static str = "list the resources";

    fn subject(&self) -> &str {
        &self.type_name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let provider = &exchange.engine().provider;
        let (list, resource) = (
            provider.lists.get(&self.type_name)?,
            provider.resources.get(&self.type_name)?,
        );
        let config = exchange.decode(&list.object_type.schema, self.config, "configuration")?;
        let listed = resource.clone();
        let exchange = exchange.clone();
        let (server, call) = (exchange.server.clone(), exchange.call.clone());
        let send = move |display_name, state: Value| {
            let resource = &listed;
            let unset = || {
                Error::new("Bug in the provider")
                    .detail("`list` added a result whose identity is unset.")
            };
            let identity = Some(
                exchange
                    .encode_identity(resource, &state)
                    .ok_or_else(unset)?,
            );
            let resource_object = if self.include_resource_object {
                exchange.encode(resource.schema(), state)?
            } else {
                None
            };
            exchange.send(
                fitting(Self::Reply {
                    identity,
                    display_name,
                    resource_object,
                    diagnostic: Vec::new(),
                })?
                .encode_to_vec(),
            );
            Ok(())
        };
        let limit = usize::try_from(self.limit)
            .ok()
            .filter(|limit| *limit > 0)
            .unwrap_or(usize::MAX);
        server
            .engine()
            .list(list, resource.clone(), config, limit, Box::new(send), &call)?;
        Ok(Self::Reply::default())
    }
}

impl Reply for pb::list_resource::Event {
    fn attach(&mut self, diagnostics: Vec<Diagnostic>) {
        self.diagnostic = wire::diagnostics(diagnostics);
    }
}

impl Rpc for pb::call_function::Request {
    type Reply = pb::call_function::Response;
    const PURPOSE: &'static str = "evaluate the function";

    fn subject(&self) -> &str {
        &self.name
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let function = exchange.engine().provider.functions.get(&self.name)?;
        let mut arguments = Vec::new();
        for (index, (parameter, sent)) in function
            .parameters_for(self.arguments.len())?
            .zip(&self.arguments)
            .enumerate()
        {
            let ty = parameter.shape.ty();
            let argument = if sent.json.is_empty() {
                msgpack::decode(&sent.msgpack, &ty)
            } else {
                json::decode(&sent.json, &ty)
            };
            let argument = argument
                .map_err(|error| wire::undecodable(error, "argument").at_argument(index))?;
            exchange
                .call
                .secrets
                .learn(parameter.shape.secrets_in(&argument));
            arguments.push(argument);
        }
        // Terraform puts the function's name before the text, so a stock summary would only be noise.
        let result = function
            .evaluate(arguments, &exchange.call)
            .unwrap_or_else(|error| {
                exchange.call.diagnostics.fail(error);
                Value::Null
            });
        Ok(Self::Reply {
            result: wire::packed(msgpack::encode(&result, &function.returns.ty())?),
            error: None,
        })
    }
}

impl Reply for pb::call_function::Response {
    fn attach(&mut self, diagnostics: Vec<Diagnostic>) {
        if let Some(error) = diagnostics
            .into_iter()
            .find(|found| found.severity == Severity::Error)
        {
            self.result = None;
            // Terraform adds a full stop.
            let text = error.to_string().trim_end_matches('.').to_owned();
            self.error = Some(pb::FunctionError {
                text,
                function_argument: error.argument.map(|index| index as i64),
            });
        }
    }
}
