//! Validation of every kind of block.

use super::alias::Written;
use super::{Call, ClientCapabilities, Encoded, Engine, Request, environment};
use crate::diagnostic::Diagnostic;
use crate::schema::validate::{Validation, WriteOnlySupport};
use crate::schema::{Role, Schema};
use crate::value::{Path, Value};
use crate::{Error, Result};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Block {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    Action,
    List,
}

pub(crate) struct ValidateConfig {
    pub(crate) block: Block,
    pub(crate) type_name: String,
    pub(crate) config: Encoded,
    pub(crate) host: ClientCapabilities,
}

impl Request for ValidateConfig {
    type Reply = ();

    fn purpose(&self) -> &'static str {
        match self.block {
            Block::Provider => "validate the provider block",
            Block::Resource => "validate the resource",
            Block::DataSource => "validate the data source",
            Block::Ephemeral => "validate the ephemeral resource",
            Block::Action => "validate the action",
            Block::List => "validate the list block",
        }
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<()> {
        let schema = self.schema(engine)?;
        let mut config = call.decode_config(schema, &self.config)?;
        if config.is_null() {
            return Ok(());
        }
        if self.block == Block::Provider {
            environment::leave_unknown(schema, &mut config);
        }
        warn_if_deprecated(schema, call);
        let written = Written::decode(schema, &self.config)?;
        call.diagnostics.extend(written.judge());
        let mut found = Validation::for_host(&schema.shape, &config, self.write_only_support());
        for diagnostic in &mut found {
            written.respell(&mut diagnostic.path);
        }
        call.diagnostics.extend(found);
        refuse_stored_infinities(schema, &config, call);
        Ok(())
    }
}

impl ValidateConfig {
    fn schema<'e>(&self, engine: &'e Engine) -> Result<&'e Schema> {
        let provider = engine.provider();
        let name = &self.type_name;
        Ok(match self.block {
            Block::Provider => &provider.config.get()?.schema,
            Block::Resource => provider.resources.get(name)?.schema(),
            Block::DataSource => provider.data_sources.get(name)?.schema(),
            Block::Ephemeral => provider.ephemerals.get(name)?.schema(),
            Block::Action => provider.actions.get(name)?.schema(),
            Block::List => provider.lists.get(name)?.schema(),
        })
    }

    /// Hosts say what they can do only for resources, which alone have state to keep a value out of.
    fn write_only_support(&self) -> WriteOnlySupport {
        if self.block == Block::Resource && !self.host.write_only_attributes_allowed {
            WriteOnlySupport::Lacking
        } else {
            WriteOnlySupport::Present
        }
    }
}

fn warn_if_deprecated(schema: &Schema, call: &Call) {
    if let Some(advice) = &schema.object().deprecation {
        call.diagnostics
            .warn(Error::new(format!("Deprecated {}", schema.role)).detail(advice.to_string()));
    }
}

fn refuse_stored_infinities(schema: &Schema, config: &Value, call: &Call) {
    if !matches!(schema.role, Role::Resource | Role::DataSource) {
        return;
    }
    for attribute in &schema.object().attributes {
        let name = &attribute.name;
        if config.get(name).has_infinity() {
            let detail =
                format!("`{name}` holds an infinite number, which Terraform cannot store.");
            call.diagnostics.fail(
                Error::new("Invalid value")
                    .detail(detail)
                    .at(Path::root().attribute(name)),
            );
        }
    }
}

/// Checks a configuration just before it is used, for hosts that validated it only while parts were
/// unknown. Returns whether it may be used.
pub(super) fn revalidate(schema: &Schema, config: &Value, call: &Call) -> bool {
    let found = Validation::run(&schema.shape, config);
    call.diagnostics
        .extend(found.into_iter().filter(Diagnostic::is_error));
    !call.diagnostics.has_error()
}
