//! How the harness asks a provider whether two states mean the same. Only the provider has its types'
//! equality, and no call of a host's puts that question.

use crate::plugin::Plugin;
use crate::schema::Likeness;
use crate::{Result, ResultExt};
use serde_json::{Value as Json, json};
use std::fs;
use std::path::{Path, PathBuf};

/// Is followed by a file, which holds `type`, `stored` and `imported`. Not for users.
pub(crate) const FLAG: &str = "--tfsdk-compare-states";

/// The file, if the harness started this process.
pub(crate) fn question() -> Option<PathBuf> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != FLAG {
        return None;
    }
    arguments.next().map(PathBuf::from)
}

/// Adds `alike` to the file, with the attributes in which the import is as good as what is stored.
/// The standard output is no place for it, since a provider may print.
pub(crate) fn answer(plugin: Plugin, file: &Path) -> Result<()> {
    let text = fs::read(file).summary(format!("cannot read {}", file.display()))?;
    let mut question: serde_json::Map<String, Json> = serde_json::from_slice(&text)?;
    let given = |key: &str| {
        question
            .get(key)
            .ok_or_else(|| format!("`{key}` is missing"))
    };
    let provider = (plugin.define)();
    let resource = provider
        .resources
        .get(given("type")?.as_str().unwrap_or_default())?;
    let schema = resource.schema();
    let stored = schema.decode_json(given("stored")?.to_string().as_bytes())?;
    let imported = schema.decode_json(given("imported")?.to_string().as_bytes())?;
    let stored = schema.shape.without_unreadable(stored);
    let imported = schema.shape.without_unreadable(imported);

    let mut alike = Vec::new();
    for attribute in &schema.object().attributes {
        let name = &attribute.name;
        let is_equal =
            Likeness::Lenient.holds(&attribute.shape, stored.get(name), imported.get(name));
        // No API knows the timeouts.
        if is_equal || resource.is_timeouts(attribute) {
            alike.extend(attribute.written_names());
        }
    }
    question.insert("alike".into(), json!(alike));
    Ok(fs::write(file, Json::Object(question).to_string())?)
}
