//! Answers [the test harness's questions](tfsdk_model::questions).

mod compare;
mod edit;
mod example;
mod naming;
mod samples;

use super::describe;
use crate::plugin::Plugin;
use crate::registry::resource::ResourceType;
use crate::{Protocol, Result, ResultExt};
use serde_json::to_string;
use std::fs;
use std::path::{Path, PathBuf};
use tfsdk_model::questions::{Asked, Description, FLAG, Question};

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
    let Asked {
        type_name,
        question,
    } = serde_json::from_slice(&text)?;
    let provider = (plugin.define)();
    let resource = provider.resources.get(&type_name)?;
    let answer = match &question {
        Question::Describe(_) => to_string(&description(&type_name, resource, plugin)),
        Question::ReadExample(asked) => to_string(&example::read(resource, asked)),
        Question::Alike(asked) => to_string(&compare::alike(resource, asked)?),
        Question::Compare(asked) => to_string(&compare::differences(resource, asked)),
        Question::Propose(asked) => to_string(&edit::propose(resource, asked)),
    };
    Ok(fs::write(file, answer?)?)
}

fn description(name: &str, resource: &ResourceType, plugin: Plugin) -> Description {
    let mut described = describe::resource(name, resource);
    let is_timeouts = |name: &str| {
        resource
            .schema()
            .object()
            .get(name)
            .is_some_and(|it| resource.is_timeouts(it))
    };
    described.object.fields.retain(|it| !is_timeouts(&it.name));
    let asks_for_5 = std::env::var("TFSDK_PROTOCOL").is_ok_and(|version| version == "5");
    Description {
        resource: described,
        protocol: plugin.protocol.unwrap_or(if asks_for_5 {
            Protocol::V5
        } else {
            Protocol::V6
        }),
        imports_by_id: resource.options.import.is_some(),
        has_private_fields: !resource.schema().object().private.is_empty(),
    }
}
