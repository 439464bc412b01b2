//! Calling a provider function.

use super::codec::undecodable;
use super::{Call, Encoded, Engine, Request};
use crate::api::function::Declared;
use crate::diagnostic::Diagnostic;
use crate::schema::validate::Validation;
use crate::value::{Value, msgpack};
use crate::{Error, Result};
use std::sync::Arc;

pub(crate) struct CallFunction {
    pub(crate) name: String,
    pub(crate) arguments: Vec<Encoded>,
}

impl Request for CallFunction {
    type Reply = Encoded;

    fn purpose(&self) -> &'static str {
        "evaluate the function"
    }

    fn type_name(&self) -> &str {
        &self.name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Encoded> {
        let function = engine.provider().functions.get(&self.name)?;
        let parameters = function.parameters_for(self.arguments.len())?;
        let mut arguments = Vec::new();
        for (index, (parameter, sent)) in parameters.zip(&self.arguments).enumerate() {
            arguments.push(argument(parameter, index, sent, call)?);
        }
        if call.diagnostics.has_error() {
            return Ok(Encoded::Absent);
        }
        match function.call(arguments) {
            Ok(mut result) => {
                result.replace_unknowns(&Value::Null);
                Encoded::Msgpack(msgpack::encode(&result, &function.returns.ty())?.into())
                    .within_limit()
            }
            // Terraform puts the function's name before the text, so a stock summary would only be noise.
            Err(error) => {
                call.diagnostics.fail(error);
                Ok(Encoded::Absent)
            }
        }
    }
}

/// The argument with its defaults. If it is invalid, that is reported.
fn argument(parameter: &Declared, index: usize, sent: &Encoded, call: &Call) -> Result<Value> {
    let shape = &parameter.shape;
    let value = sent
        .decode_as(&shape.ty())
        .map_err(|error| undecodable(error, "argument").at_argument(index))?;
    call.secrets.learn(shape.secrets_in(&value));
    for found in Validation::run(shape, &value)
        .into_iter()
        .filter(Diagnostic::is_error)
    {
        let text = if found.detail.is_empty() {
            found.summary
        } else {
            found.detail
        };
        call.diagnostics.fail(Error::new(text).at_argument(index));
    }
    Ok(shape.with_defaults(value))
}
