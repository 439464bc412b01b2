//! The provider block becomes the client that handlers share.

use super::desired::or_empty;
use super::session::Stage;
use super::validate::revalidate;
use super::{Call, ClientCapabilities, Encoded, Engine, Request, environment};
use crate::api::scope::{Configured, Scope};
use crate::api::writes::Writes;
use crate::diagnostic::secrets::Secrets;
use crate::registry::provider::ProviderConfig;
use crate::schema::Schema;
use crate::value::Value;
use crate::{Attributes, Host, Result};
use std::sync::Arc;

pub(crate) struct ConfigureProvider {
    pub(crate) config: Encoded,
    pub(crate) host_version: String,
    pub(crate) host: ClientCapabilities,
}

impl Request for ConfigureProvider {
    type Reply = ();

    fn purpose(&self) -> &'static str {
        "configure the provider"
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<()> {
        engine.first_plan.forget();
        let provider = engine.provider();
        let object_type = provider.config.get()?;
        let schema = &object_type.schema;
        let written = or_empty(schema, call.decode_config(schema, &self.config)?);
        let mut config = written.clone();
        if let Some(argument) = first_unknown_argument(schema, &config) {
            engine.enter(Stage::Waiting(argument), call);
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

        let mut config = ProviderConfig {
            arguments: Attributes::from_value_of_object(schema.shape.with_defaults(config))?,
            host: Host {
                version: self.host_version.clone(),
                allows_deferral: self.host.deferral_allowed,
                allows_write_only: self.host.write_only_attributes_allowed,
            },
            passed_on: None,
        };
        let scope = Arc::new(call.scope(object_type, None));
        let client =
            engine.configured(provider.configure.call(&mut config, &scope, &call.runner)?);
        #[cfg(feature = "fallback")]
        engine.note_passed_on(schema, written, &config.passed_on)?;
        engine.enter(
            Stage::Ready {
                client,
                _secrets: secrets,
            },
            call,
        );
        Ok(())
    }
}

impl Engine {
    pub(crate) fn is_configured(&self) -> bool {
        self.session.client().is_ok()
    }

    /// With no client, the provider's arguments count as unknown.
    #[cfg(feature = "cli")]
    pub(crate) fn configure_for_test(&self, client: Option<Box<dyn std::any::Any + Send + Sync>>) {
        let ready = |client| Stage::Ready {
            client: self.configured(client),
            _secrets: Secrets::default(),
        };
        self.session
            .enter(client.map_or(Stage::Waiting(String::new()), ready));
    }

    fn configured(&self, client: Box<dyn std::any::Any + Send + Sync>) -> Arc<Configured> {
        Arc::new(Configured {
            client,
            around: self.provider().hooks.around,
            writes: Writes::default(),
        })
    }

    /// Runs the provider's `close`, as the process ends.
    pub(crate) fn close(&self, call: &Call) {
        self.close_client(&self.session.enter(Stage::Unconfigured), call);
    }

    /// Under `--debug` one process is configured again and again.
    fn enter(&self, stage: Stage, call: &Call) {
        let earlier = self.session.enter(stage);
        let is_in_use =
            matches!(&earlier, Stage::Ready { client, .. } if Arc::strong_count(client) > 1);
        if !is_in_use {
            self.close_client(&earlier, call);
        }
    }

    fn close_client(&self, stage: &Stage, call: &Call) {
        let Stage::Ready { client, .. } = stage else {
            return;
        };
        let scope = Arc::new(Scope {
            client: Some(client.clone()),
            ..Scope::default()
        });
        if let Err(error) = self.provider().close.call(&mut (), &scope, &call.runner) {
            tracing::error!("cannot close the provider: {error}");
        }
    }
}

pub(super) fn first_unknown_argument(schema: &Schema, config: &Value) -> Option<String> {
    let mut names = schema.object().attributes.iter().map(|it| &it.name);
    names
        .find(|name| !config.get(name).is_wholly_known())
        .map(ToString::to_string)
}
