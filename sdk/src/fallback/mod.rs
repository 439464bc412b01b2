//! Another provider's binary, which serves every type that this one does not register.
//!
//! Name it with the `fallback` option of [`derive@crate::Provider`].

mod bridge;
mod check;
pub(crate) mod child;
mod describe;
pub(crate) mod location;
pub(crate) mod merge;
pub(crate) mod method;
mod own_setup;
mod ported;
mod proposal;
pub(crate) mod schemas;
mod session;
pub(crate) mod setup;
mod stand_in;
mod untyped;

pub(crate) use bridge::Bridge;
pub(crate) use check::check;
pub(crate) use child::Echo;
pub(crate) use schemas::Schemas;
#[cfg(feature = "cli")]
pub(crate) use {check::Differences, ported::Ported};

use crate::Result;
use crate::rpc::schema_json;
use std::path::Path;
use tfsdk_proto::{tfplugin5 as v5, tfplugin6 as pb};

/// The schema of any provider's binary, which is launched as Terraform would launch it, is never
/// configured, and has ended when this returns.
///
/// The result is the provider's object in `terraform providers schema -json`. It also has
/// `protocol`, which is 5 or 6, and `provider_meta` if the provider has a schema for that.
///
/// It fails if the file is missing, cannot be run or is not a provider. Like Terraform, it waits a
/// minute for a program that neither prints nor ends.
///
/// ```no_run
/// let schema = tfsdk::fallback::schema_of("go/terraform-provider-random".as_ref())?;
/// assert_eq!(schema["resource_schemas"]["random_pet"]["version"], 0);
/// # Ok::<(), tfsdk::Error>(())
/// ```
pub fn schema_of(binary: &Path) -> Result<serde_json::Value> {
    let schemas = Schemas::of(binary)?;
    let mut described = schema_json::provider(&schemas.provider, &schemas.identities);
    described["protocol"] = (schemas.protocol as u8).into();
    if let Some(meta) = &schemas.provider.provider_meta {
        described["provider_meta"] = schema_json::versioned(meta);
    }
    Ok(described)
}
