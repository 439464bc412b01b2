//! This program, as the commands need it.

use super::{describe, replacement, terraform_schema};
use crate::Protocol;
use crate::plugin::{Launch, Plugin};
use crate::registry::provider::ProviderType;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tfsdk_model::{Json, Provider};
use tfsdk_tools::{About, Binary, Result};

pub(crate) fn run_command(plugin: Plugin) -> crate::Result<ExitCode> {
    let about = About {
        name: plugin.name,
        source: plugin.source,
        version: plugin.version,
        protocol: plugin.protocol,
        has_fallback: terraform_schema::declared_fallback(plugin).is_some(),
        introduction: plugin.introduction(),
    };
    let this = This {
        plugin,
        provider: LazyCell::new(plugin.define),
    };
    tfsdk_tools::commands::main(&about, &this).map_err(|error| error.to_string().into())
}

struct This {
    plugin: Plugin,
    provider: LazyCell<ProviderType, crate::registry::provider::Define>,
}

fn for_author<T>(result: crate::Result<T>) -> Result<T> {
    result.map_err(|error| error.to_string().into())
}

impl Binary for This {
    fn describe(&self) -> Result<Provider> {
        for_author(describe::provider(&self.provider, self.plugin.source))
    }

    fn review(&self, fallback: Option<&Path>) -> Result<()> {
        self.provider.warn_author();
        for_author(fallback.map_or(Ok(()), |it| {
            terraform_schema::warn_of_differences(&self.provider, it)
        }))
    }

    fn fallback(&self) -> Result<Option<PathBuf>> {
        for_author(terraform_schema::declared_fallback(self.plugin).transpose())
    }

    fn terraform_schema(&self, fallback: Option<&Path>, protocol: Protocol) -> Result<Json> {
        for_author(terraform_schema::of(&self.provider, fallback, protocol))
    }

    fn arguments(&self) -> Json {
        replacement::record(&self.provider)
    }

    fn changed_defaults(&self, saved: &Json) -> Vec<String> {
        replacement::changed_defaults(saved, &self.provider)
    }

    fn debug(&self) -> Result<()> {
        for_author(self.plugin.serve(Launch::ForDebugging))
    }
}
