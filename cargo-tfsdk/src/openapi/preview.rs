//! The provider that is about to be written, run from its model. So the SDK's own self-check judges it,
//! and its own `docs` write the pages, before anything is built.

use super::resource::{Resource, as_commented};
use anyhow::{Result, anyhow, bail};
use tfsdk::tooling::Unbuilt;
use tfsdk::{Configure, ConfigureContext, Registry};
use tfsdk_model::{Object, Provider};

/// Stands in for its struct.
#[tfsdk::provider("model", source = "example/model")]
pub(crate) struct StandIn;

impl Configure for StandIn {
    type Client = tfsdk_rest::Client;

    async fn configure(self, _: &ConfigureContext) -> tfsdk::Result<Self::Client> {
        Err("it is given its client".into())
    }
}

fn unbuilt(name: &str, config: &Object, resources: &[Resource]) -> Unbuilt {
    let register = |registry: &mut Registry<StandIn>| {
        resources
            .iter()
            .for_each(|it| tfsdk_rest::register(registry, &it.model()))
    };
    Unbuilt::new(
        name,
        tfsdk_rest::object_schema("provider", &as_commented(config)),
        register,
    )
}

pub(crate) fn check(resource: &Resource) -> Result<()> {
    let provider = resource.type_name.split('_').next().unwrap_or_default();
    let flaws = unbuilt(provider, &Object::default(), std::slice::from_ref(resource)).flaws();
    if !flaws.is_empty() {
        bail!("{}", flaws.join("; "));
    }
    Ok(())
}

/// With all that its options imply, and with its data sources and lists.
pub(super) fn describe(provider: &Provider, resources: &[Resource]) -> Result<Provider> {
    unbuilt(&provider.name, &provider.config, resources)
        .describe(&provider.source)
        .map_err(|error| anyhow!("{error}"))
}
