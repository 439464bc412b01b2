//! The provider block becomes the client that handlers share.

use super::desired::or_empty;
use super::session::Stage;
use super::validate::revalidate;
use super::{Call, Encoded, Engine, Request, environment};
use crate::diagnostic::secrets::Secrets;
use crate::schema::Schema;
use crate::value::Value;
use crate::{Attributes, Result};
use std::sync::Arc;

pub(crate) struct ConfigureProvider {
    pub(crate) config: Encoded,
}

impl Request for ConfigureProvider {
    type Reply = ();

    fn purpose(&self) -> &'static str {
        "configure the provider"
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<()> {
        let provider = engine.provider();
        let object_type = provider.config.get()?;
        let schema = &object_type.schema;
        let mut config = or_empty(schema, call.decode_config(schema, &self.config)?);
        if let Some(argument) = first_unknown_argument(schema, &config) {
            engine.session.enter(Stage::Waiting(argument));
            return Ok(());
        }

        environment::supply(schema, &mut config, call);
        // These last as long as the client, since any handler may repeat them.
        let secrets = Secrets::default();
        secrets.learn(schema.shape.secrets_in(&config));
        call.learn_secrets(schema, &config);
        if !revalidate(schema, &config, call) {
            return Ok(());
        }

        let mut config = Attributes::from_value_of_object(schema.shape.with_defaults(config))?;
        let scope = Arc::new(call.scope(object_type, None));
        let client = provider.configure.call(&mut config, &scope, &call.runner)?;
        engine.session.enter(Stage::Ready {
            client,
            _secrets: secrets,
        });
        Ok(())
    }
}

fn first_unknown_argument(schema: &Schema, config: &Value) -> Option<String> {
    let mut names = schema.object().attributes.iter().map(|it| &it.name);
    names
        .find(|name| !config.get(name).is_wholly_known())
        .map(ToString::to_string)
}
