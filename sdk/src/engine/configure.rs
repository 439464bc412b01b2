//! The provider block: environment fallbacks, unknown arguments, and the client.

use super::{Engine, or_empty, revalidate};
use crate::api::scope::Client;
use crate::diagnostic::secrets::Secrets;
use crate::engine::call::Call;
use crate::schema::{Attribute, Kind, Schema};
use crate::value::{Path, Value, ValueError, json};
use crate::{Attributes, Error, Result};
use std::sync::PoisonError;

#[derive(Default)]
pub(super) enum Session {
    #[default]
    Unconfigured,
    /// The named argument depends on something that is not applied yet.
    Waiting(String),
    Ready {
        client: Client,
        _secrets: Secrets,
    },
}

impl Engine {
    /// An argument that the environment may supply counts as unknown until it is looked up.
    pub(crate) fn validate_provider(&self, schema: &Schema, mut config: Value, call: &Call) {
        for_each_fallback(schema, &mut config, &mut |_, _| Value::UNKNOWN);
        super::validate(schema, &config, true, call);
    }

    pub(crate) fn configure(&self, schema: &Schema, config: Value, call: &Call) -> Result<()> {
        let mut config = or_empty(schema, config);
        let mut attributes = schema.object().attributes.iter();
        let session = match attributes
            .find(|attribute| !config.get(&attribute.name).is_wholly_known())
        {
            Some(unknown) => Session::Waiting(unknown.name.to_string()),
            None => {
                for_each_fallback(schema, &mut config, &mut |attribute, variable| {
                    from_environment(attribute, variable).unwrap_or_else(|error| {
                        call.diagnostics.fail(error);
                        Value::UNKNOWN
                    })
                });
                let secrets = Secrets::new();
                secrets.learn(schema.shape.secrets_in(&config));
                call.learn_secrets(schema, &config);
                if !revalidate(schema, &config, call) {
                    return Ok(());
                }
                let config = Attributes::from_value_of_object(schema.shape.with_defaults(config))?;
                Session::Ready {
                    client: self.provider.configure.call(
                        &mut { config },
                        &call.scope(self.provider.config.get()?, None).into(),
                        &call.runner,
                    )?,
                    _secrets: secrets,
                }
            }
        };
        *self.session.write().unwrap_or_else(PoisonError::into_inner) = session;
        Ok(())
    }

    /// The provider argument that is not known yet, if any.
    pub(crate) fn waiting_for(&self) -> Option<String> {
        match &*self.session.read().unwrap_or_else(PoisonError::into_inner) {
            Session::Waiting(argument) => Some(argument.clone()),
            _ => None,
        }
    }

    pub(super) fn client(&self) -> Result<Client> {
        match &*self.session.read().unwrap_or_else(PoisonError::into_inner) {
            Session::Ready { client, .. } => Ok(client.clone()),
            Session::Waiting(argument) => {
                Err(Error::new("The provider's configuration is not known yet").detail(format!(
                    "Its argument `{argument}` depends on something that has not been applied. Apply that first with \
                 `-target`, or add a `depends_on` for it."
                )))
            }
            Session::Unconfigured => Err(Error::new("The provider is not configured")
                .detail("This call came before a successful ConfigureProvider.")),
        }
    }

    pub(super) fn client_if_known(&self) -> Result<Option<Client>> {
        self.waiting_for()
            .is_none()
            .then(|| self.client())
            .transpose()
    }
}

fn for_each_fallback(
    schema: &Schema,
    config: &mut Value,
    supply: &mut dyn FnMut(&Attribute, &str) -> Value,
) {
    schema.shape.visit_objects(config, &mut |object, value| {
        for attribute in &object.attributes {
            if let Some(variable) = attribute
                .env
                .as_ref()
                .filter(|_| value.get(&attribute.name).is_null())
            {
                value.put(&attribute.name, supply(attribute, variable));
            }
        }
    });
}

fn from_environment(attribute: &Attribute, variable: &str) -> Result<Value> {
    let name = &attribute.name;
    let error = |summary: &str, detail: String| {
        Error::new(summary)
            .detail(detail)
            .at(Path::root().attribute(name))
    };
    let Some(text) = std::env::var_os(variable).filter(|text| !text.is_empty()) else {
        if attribute.required || !(attribute.shape.nullable || attribute.default.is_some()) {
            let detail = format!(
                "Set `{name}` in the provider block, or the environment variable {variable}."
            );
            return Err(error("Missing argument", detail));
        }
        return Ok(Value::Null);
    };
    let text = text
        .to_str()
        .ok_or_else(|| ValueError::new("expected valid UTF-8"));
    let value =
        text.and_then(
            |text| match (&attribute.shape.kind, &*text.trim().to_ascii_lowercase()) {
                (Kind::String, _) => Ok(text.into()),
                (Kind::Number, number) => number.parse().map(Value::Number),
                (Kind::Bool, "true" | "1") => Ok(true.into()),
                (Kind::Bool, "false" | "0") => Ok(false.into()),
                (Kind::Bool, _) => Err(ValueError::new("expected true, false, 1 or 0")),
                _ => json::decode(text.as_bytes(), &attribute.shape.ty()),
            },
        );
    let checked = value.and_then(|value| {
        attribute
            .shape
            .check
            .map_or(Ok(()), |check| check(&value))
            .map(|()| value)
    });
    checked.map_err(|cause| {
        error(
            "Invalid environment variable",
            format!("{variable} is invalid for `{name}`: {cause}."),
        )
    })
}
