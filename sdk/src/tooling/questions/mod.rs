//! What the test harness asks a provider's binary. Only that has the types' validators and equality,
//! and no call of a host's reveals them.
//!
//! A question is a JSON object in a file, with its `question` and the `type` that it is about. The
//! provider adds its `answer` there: the standard output is no place for it, since a provider may print.

mod compare;
mod describe;
mod edit;
mod hcl;
mod naming;
mod samples;

#[cfg(feature = "test")]
pub(crate) use naming::unused_names;

use crate::plugin::Plugin;
use crate::{Protocol, Result, ResultExt};
use serde_json::Value as Json;
use std::fs;
use std::path::{Path, PathBuf};

/// Is followed by the file. Not for users.
pub(crate) const FLAG: &str = "--tfsdk-question";

/// The file, if the harness started this process.
pub(crate) fn file() -> Option<PathBuf> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != FLAG {
        return None;
    }
    arguments.next().map(PathBuf::from)
}

pub(crate) fn answer(plugin: Plugin, file: &Path) -> Result<()> {
    let text = fs::read(file).summary(format!("cannot read {}", file.display()))?;
    let asked = Json::Object(serde_json::from_slice(&text)?);
    let provider = (plugin.define)();
    let resource = provider.resources.get(text_of(&asked["type"]))?;
    let answer = match text_of(&asked["question"]) {
        "alike" => compare::alike(resource, &asked)?,
        "differences" => compare::differences(resource, &asked),
        "describe" => describe::resource(resource),
        "read_example" => describe::example(resource, &asked),
        "edit" => edit::propose(resource, &asked, protocol(plugin)),
        other => return Err(format!("there is no question `{other}`").into()),
    };
    Ok(fs::write(
        file,
        serde_json::json!({"answer": answer}).to_string(),
    )?)
}

fn protocol(plugin: Plugin) -> Protocol {
    let asks_for_5 = std::env::var("TFSDK_PROTOCOL").is_ok_and(|version| version == "5");
    plugin.protocol.unwrap_or(if asks_for_5 {
        Protocol::V5
    } else {
        Protocol::V6
    })
}

fn text_of(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn texts_of(list: &Json) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(text_of).collect()
}
