//! What each call means, in terms of values and with no knowledge of the wire. Everything here is
//! synchronous, and runs on the call's own thread.

mod apply;
pub(crate) mod call;
mod checkpoint;
mod configure;
mod ephemeral;
mod generate;
mod import;
mod keep_prior;
mod plan;
mod private;
mod read;
mod replace;
mod settle;
mod stateless;
mod upgrade;

pub(crate) use apply::Change;
pub(crate) use private::Private;
#[cfg(fuzzing)]
pub use private::reencode_private;
pub(crate) use upgrade::MoveRequest;

use crate::diagnostic::Severity;
use crate::engine::call::Call;
use crate::registry::provider::ProviderType;
use crate::registry::resource::ResourceType;
use crate::schema::validate::Validation;
use crate::schema::{Role, Schema};
use crate::value::Value;
use crate::{Attributes, Error, Result};
use std::sync::RwLock;

pub(crate) struct Engine {
    pub(crate) provider: ProviderType,
    session: RwLock<configure::Session>,
    leases: ephemeral::Leases,
}

/// One resource instance, as Terraform stores it. A null state is no object.
#[derive(Clone, Default)]
pub(crate) struct Instance {
    pub(crate) state: Value,
    pub(crate) private: Private,
}

impl Instance {
    fn attributes(&self, schema: &Schema) -> Result<Attributes> {
        Ok(Attributes::from_value_of_object(self.state.clone())?
            .with(&self.private.fields(schema)?))
    }
}

impl ResourceType {
    /// The identity is a view of the state, so the two cannot disagree.
    pub(crate) fn identity_of(&self, state: &Value) -> Option<Value> {
        let names = self
            .identity
            .as_ref()?
            .object()
            .attributes
            .iter()
            .map(|attribute| &attribute.name);
        let identity = Value::Map(
            names
                .map(|name| (name.to_string(), state.get(name).clone()))
                .collect(),
        );
        (identity.is_wholly_known() && !identity.children().all(Value::is_null)).then_some(identity)
    }
}

impl Engine {
    pub(crate) fn new(provider: ProviderType) -> Self {
        Self {
            provider,
            session: RwLock::default(),
            leases: ephemeral::Leases::default(),
        }
    }
}

pub(crate) fn validate(schema: &Schema, config: &Value, write_only_allowed: bool, call: &Call) {
    if config.is_null() {
        return;
    }
    let object = schema.object();
    if let Some(advice) = &object.deprecation {
        call.diagnostics
            .warn(Error::new(format!("Deprecated {}", schema.role)).detail(advice.to_string()));
    }
    call.diagnostics
        .extend(Validation::run(&schema.shape, config, write_only_allowed));
    let is_stored = matches!(schema.role, Role::Resource | Role::DataSource);
    for attribute in object
        .attributes
        .iter()
        .filter(|a| is_stored && config.get(&a.name).any(&settle::is_infinite))
    {
        let detail = format!(
            "`{}` holds an infinite number, which Terraform cannot store.",
            attribute.name
        );
        call.diagnostics.fail(
            Error::new("Invalid value")
                .detail(detail)
                .at(crate::value::Path::root().attribute(&attribute.name)),
        );
    }
}

/// Checks a configuration just before it is used, for hosts that validated it only while parts were
/// unknown. Returns whether it may be used.
fn revalidate(schema: &Schema, config: &Value, call: &Call) -> bool {
    let found = Validation::run(&schema.shape, config, true);
    call.diagnostics.extend(
        found
            .into_iter()
            .filter(|found| found.severity == Severity::Error),
    );
    !call.diagnostics.has_error()
}

/// A block that the user left out altogether arrives as null.
fn or_empty(schema: &Schema, config: Value) -> Value {
    if config.is_null() {
        schema.object().empty()
    } else {
        config
    }
}
