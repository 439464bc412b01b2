//! Data sources, actions, lists and functions: one configuration in, one answer out.

use super::plan::desired;
use super::settle::{Against, Fault, settle};
use super::{Engine, Private, or_empty, revalidate};
use crate::api::scope::{Client, ObjectType, ProgressSink, Scope};
use crate::diagnostic::Severity;
use crate::engine::call::Call;
use crate::registry::kinds::ActionType;
use crate::registry::kinds::DataSourceType;
use crate::registry::list::{ListType, Query};
use crate::registry::resource::ResourceType;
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
        ..call.scope(object_type, client)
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
        let read = source
            .handlers
            .lookup
            .call(&mut object, &scope, &call.runner);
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
            .for_each(|breach| call.diagnostics.fail(breach.explain("lookup")));
        Ok(instance.state)
    }

    pub(crate) fn plan_action(
        &self,
        action: &ActionType,
        config: Value,
        call: &Arc<Call>,
    ) -> Result<()> {
        if let Some(scope) = scope_for(&action.object_type, config, self.client_if_known()?, call) {
            action.handlers.plan.call(
                &mut scope.desired.clone(),
                &Arc::new(scope),
                &call.runner,
            )?;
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
        action.handlers.invoke.call(
            &mut config,
            &Arc::new(Scope {
                progress: Some(progress),
                ..scope
            }),
            &call.runner,
        )
    }

    /// Passes each result's name and state to `send`, up to `limit` of them.
    pub(crate) fn list(
        &self,
        list: &ListType,
        resource: Arc<ResourceType>,
        config: Value,
        limit: usize,
        mut send: Box<dyn FnMut(String, Value) -> Result<()>>,
        call: &Arc<Call>,
    ) -> Result<()> {
        let Some(scope) = scope_for(&list.object_type, config, Some(self.client()?), call) else {
            return Ok(());
        };
        let config = Attributes::from_value_of_object(scope.desired.clone())?;
        let (mut sent, owner) = (0, call.clone());
        let sink = Box::new(move |name, found| {
            send(name, resource.adopt(found, "list", &owner).state)
                .unwrap_or_else(|error| owner.diagnostics.fail(error));
            sent += 1;
            if sent < limit
                && !owner.diagnostics.has_error()
                && !owner.runner.interrupt.is_requested()
            {
                return ControlFlow::Continue(());
            }
            owner.runner.abort();
            ControlFlow::Break(())
        });
        let listed =
            list.handlers
                .list
                .call(&mut Query { config, sink }, &Arc::new(scope), &call.runner);
        if call.runner.is_aborted() && !call.runner.interrupt.is_requested() {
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
                call.diagnostics.fail(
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
        if call.diagnostics.has_error() {
            return Ok(Value::Null);
        }
        let mut result = self.call(checked)?;
        result.replace_unknowns(&Value::Null);
        Ok(result)
    }
}
