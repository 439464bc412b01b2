//! Data sources, actions, lists and functions: one configuration in, one answer out.

use super::plan::desired;
use super::settle::{Against, Fault, settle};
use super::{Engine, Private, or_empty, revalidate};
use crate::api::action::ActionType;
use crate::api::call::Call;
use crate::api::context::{Client, ObjectType, ProgressSink, Scope};
use crate::api::data_source::DataSourceType;
use crate::api::list::ListType;
use crate::api::resource::ResourceType;
use crate::diagnostic::Severity;
use crate::schema::validate::Validation;
use crate::value::Value;
use crate::{Attributes, Error, Function, Result};
use std::ops::ControlFlow;
use std::sync::Arc;

/// `None` if the configuration is invalid, which has then been reported.
fn scope_for(
    object_type: &ObjectType,
    config: Value,
    client: Option<Client>,
    call: &Arc<Call>,
) -> Option<Scope> {
    let config = or_empty(&object_type.schema, config);
    revalidate(&object_type.schema, &config, call).then(|| Scope {
        desired: desired(&object_type.schema, config.clone()),
        config,
        ..Scope::new(call, client, Some(object_type))
    })
}

impl Engine {
    pub(crate) fn read_data(
        &self,
        source: &DataSourceType,
        config: Value,
        meta: Value,
        call: &Arc<Call>,
    ) -> Result<Value> {
        let Some(scope) = scope_for(&source.object_type, config, Some(self.client()?), call) else {
            return Ok(Value::Null);
        };
        let scope = Arc::new(Scope { meta, ..scope });
        let mut object = Attributes::from_value_of_object(scope.desired.clone())?;
        let read = (source.handlers)(&mut object, &scope);
        let expected = (Against::Plan, &scope.desired);
        let (instance, breaches) = settle(
            &source.object_type.schema,
            expected,
            object,
            Private::default(),
            call,
        );
        read?;
        // Terraform lets a data source answer with other arguments than it was given.
        breaches
            .iter()
            .filter(|breach| breach.fault != Fault::Changed)
            .for_each(|breach| call.fail(breach.explain("lookup")));
        Ok(instance.state)
    }

    pub(crate) fn plan_action(
        &self,
        action: &ActionType,
        config: Value,
        call: &Arc<Call>,
    ) -> Result<()> {
        if let Some(scope) = scope_for(&action.object_type, config, self.client_if_known()?, call) {
            (action.handlers.plan)(&Arc::new(scope));
        }
        Ok(())
    }

    pub(crate) fn invoke(
        &self,
        action: &ActionType,
        config: Value,
        progress: ProgressSink,
        call: &Arc<Call>,
    ) -> Result<()> {
        let Some(scope) = scope_for(&action.object_type, config, Some(self.client()?), call) else {
            return Ok(());
        };
        let mut config = Attributes::from_value_of_object(scope.desired.clone())?;
        (action.handlers.invoke)(
            &mut config,
            &Arc::new(Scope {
                progress: Some(progress),
                ..scope
            }),
        )
    }

    /// Passes each result's name and state to `send`, up to `limit` of them.
    pub(crate) fn list(
        &self,
        (list, resource): (&ListType, &ResourceType),
        config: Value,
        limit: usize,
        send: &mut dyn FnMut(String, Value) -> Result<()>,
        call: &Arc<Call>,
    ) -> Result<()> {
        let Some(scope) = scope_for(&list.object_type, config, Some(self.client()?), call) else {
            return Ok(());
        };
        let config = Attributes::from_value_of_object(scope.desired.clone())?;
        let (mut sent, mut is_over) = (0, false);
        let mut sink = |name, found| {
            send(name, resource.adopt(found, "list", call).state)
                .unwrap_or_else(|error| call.fail(error));
            sent += 1;
            is_over = sent >= limit || call.has_failed() || call.told.is_cancelled();
            if !is_over {
                return ControlFlow::Continue(());
            }
            call.cut.cancel();
            ControlFlow::Break(())
        };
        let listed = (list.handlers)(config, &mut sink, &Arc::new(scope));
        if is_over && !call.told.is_cancelled() {
            Ok(())
        } else {
            listed
        }
    }
}

impl Function {
    /// Null if an argument is invalid, which has then been reported.
    pub(crate) fn evaluate(&self, arguments: Vec<Value>, call: &Call) -> Result<Value> {
        let mut checked = Vec::new();
        for (index, (parameter, argument)) in self
            .parameters_for(arguments.len())?
            .zip(arguments)
            .enumerate()
        {
            let found = Validation::run(&parameter.shape, &argument, true).into_iter();
            let errors = found.filter(|found| found.severity == Severity::Error);
            errors.for_each(|it| {
                call.fail(
                    Error::new(if it.detail.is_empty() {
                        it.summary
                    } else {
                        it.detail
                    })
                    .at_argument(index),
                )
            });
            checked.push(parameter.shape.with_defaults(argument));
        }
        if call.has_failed() {
            return Ok(Value::Null);
        }
        let mut result = self.call(checked)?;
        result.replace_unknowns(&Value::Null);
        Ok(result)
    }
}
