//! Which half of a provider with a fallback logs in, and what Rust passes on to the other.

use super::configure::first_unknown_argument;
use super::desired::or_empty;
use super::{Call, Encoded, Engine, Request, environment};
use crate::api::configure::PassedOn;
use crate::schema::Schema;
use crate::sync::lock;
use crate::value::{Step, Value};
use crate::{Attributes, Login, Result};
use std::sync::Arc;

pub(crate) struct ChooseLogin {
    pub(crate) config: Encoded,
}

impl Request for ChooseLogin {
    type Reply = Login;

    fn purpose(&self) -> &'static str {
        "configure the provider"
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Login> {
        let provider = engine.provider();
        let schema = &provider.config.get()?.schema;
        let mut config = or_empty(schema, call.decode_config(schema, &self.config)?);
        environment::supply(schema, &mut config, call);
        if first_unknown_argument(schema, &config).is_some() {
            return Ok(Login::Separate);
        }
        (provider.login)(&mut Attributes::from_value_of_object(
            schema.shape.with_defaults(config),
        )?)
    }
}

/// A provider block, of which the fallback gets the named arguments.
pub(crate) struct PassedOnBlock {
    pub(crate) names: Vec<String>,
    pub(crate) msgpack: Vec<u8>,
}

impl Engine {
    pub(super) fn note_passed_on(
        &self,
        schema: &Schema,
        mut block: Value,
        passed_on: &PassedOn,
    ) -> Result<()> {
        let Some(passed_on) = passed_on else {
            return Ok(());
        };
        let mut names = Vec::new();
        for (path, value) in lock(passed_on).drain(..) {
            let value = match schema.locate(&path) {
                Some((attribute, _)) if value.is_null() => attribute.absent(),
                // A list and a set are encoded alike.
                Some((_, shape)) if shape.is_single => Value::List(vec![value]),
                _ => value,
            };
            path.put(&mut block, value);
            if let Some(Step::Attribute(name)) = path.0.first() {
                names.push(name.clone());
            }
        }
        let msgpack = schema.encode(&schema.mirror_aliases(block))?;
        *lock(&self.passed_on) = Some(PassedOnBlock { names, msgpack });
        Ok(())
    }

    pub(crate) fn take_passed_on(&self) -> Option<PassedOnBlock> {
        lock(&self.passed_on).take()
    }
}
