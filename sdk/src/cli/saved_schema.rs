//! Reads the file that the `schema` command has written.

use crate::Result;
use crate::tooling::breaking::entries;
use crate::tooling::{host, text_file};
use serde_json::Value as Json;
use std::path::Path;

pub(super) struct Saved {
    pub(super) schema: Json,
    /// Terraform's own output lacks it, as does that of this SDK's first release.
    pub(super) arguments: Option<Json>,
}

/// The file may hold other providers too, as Terraform's own output does.
pub(super) fn load(file: &Path, name: &str) -> Result<Saved> {
    let saved: Json = serde_json::from_str(&text_file::read(file)?)?;
    let found = entries(&saved["provider_schemas"])
        .find(|(address, _)| host::provider_name(address) == name);
    let advice = || format!("it has no provider `{name}`; save one with the `schema` command");
    Ok(Saved {
        schema: found.ok_or_else(advice)?.1.clone(),
        arguments: saved["tfsdk"].get("arguments").cloned(),
    })
}
