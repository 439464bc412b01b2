//! `cargo tfsdk openapi`.
//!
//! A description passes through `document`, `shape` and `operation`, which read it; `routes` and `infer`,
//! which find the resources; `corrections`, which has the mapping's word; and `files`.

mod bodies;
mod constraints;
mod contents;
mod corrections;
mod document;
mod envelope;
mod example;
mod field_corrections;
mod fields;
mod files;
mod full_names;
mod host;
mod infer;
mod inputs;
mod keys;
mod learn;
mod lone;
mod making;
mod mapping;
mod media;
mod naming;
mod nesting;
mod operation;
mod overlay;
mod paging;
mod path;
mod preview;
mod provider;
mod references;
mod report;
mod resource;
mod routes;
mod searches;
mod secrets;
mod selection;
mod servers;
mod sets;
mod shape;
mod surface;
#[cfg(test)]
mod tests;
mod union;
mod views;
mod wire;
mod yaml;

use crate::layout::Layout;
use crate::output::{self, Folder};
use crate::sdk::Sdk;
use anyhow::{Result, bail};
use host::Host;
use inputs::Inputs;
pub(crate) use learn::{Lesson, Purpose, run as learn};
use making::Setting;
pub(crate) use preview::StandIn;
use provider::Provider;
pub(crate) use report::Detail;
use report::{Report, Section};
use resource::Resource;
use std::path::PathBuf;
use surface::Surface;

pub(crate) struct Request {
    pub(crate) description: PathBuf,
    pub(crate) name: String,
    pub(crate) out: PathBuf,
    /// By default, the one in `out`.
    pub(crate) mapping: Option<PathBuf>,
    pub(crate) overlays: Vec<PathBuf>,
    pub(crate) detail: Detail,
    pub(crate) layout: Option<Layout>,
    pub(crate) sdk: Sdk,
}

/// What a description and its mapping come to.
struct Findings {
    provider: Provider,
    resources: Vec<Resource>,
    report: Report,
}

fn find(name: &str, inputs: &Inputs) -> Result<Findings> {
    let Inputs {
        description,
        mapping,
        earlier,
        ..
    } = inputs;
    let operations = inputs.operations()?;
    let mut provider = inputs.provider(name, &operations)?;
    let mut report = Report::default();
    report.add(Section::Decisions, std::mem::take(&mut provider.notes));
    let setting = Setting::new(&provider, &operations, inputs);
    let candidates = selection::candidates(&operations, mapping, &earlier.names)?;
    let mut resources = making::resources(&candidates, &setting, description, &mut report)?;
    references::add(&mut resources, mapping)?;
    resources.extend(lone::all(mapping, &setting)?);
    searches::add(&mut resources, mapping);
    report.add_resources(&resources, &operations);
    report.add(Section::BrokenReferences, description.faults());
    report.add(Section::UnmatchedTargets, description.unmatched.clone());
    Ok(Findings {
        provider,
        resources,
        report,
    })
}

pub(crate) fn run(request: &Request) -> Result<()> {
    write(request, &output::say)
}

/// `say` takes the report.
fn write(request: &Request, say: &dyn Fn(&str)) -> Result<()> {
    let Request { name, out, .. } = request;
    let host = Host::find(out)?;
    let mut folder = folder(out)?;
    let inputs = Inputs::read(request)?.with_learned(out)?;
    let earlier = &inputs.earlier;
    let Findings {
        provider,
        resources,
        mut report,
    } = find(name, &inputs)?;
    if resources.is_empty() {
        output::say(&report.text(request.detail));
        bail!(
            "{} has no object that can be made and read; name its operations in {}",
            request.description.display(),
            out.join(mapping::FILE).display()
        );
    }

    let described = preview::describe(&provider.model, &resources)?;
    report.add(Section::Breaks, earlier.broken_by(&described));
    let files = match &host {
        Some(host) => files::for_host(&provider, &resources, host),
        None => files::of(&provider, &resources, &described, request, &folder)?,
    };
    say(&report.text(request.detail));
    folder.update(files, crate::layout::former_place)?;
    output::write(
        out,
        surface::RECORD,
        &Surface::encode(&described, &resources),
    )?;
    if !inputs.has_mapping_file {
        output::write(
            out,
            mapping::FILE,
            include_str!("../../templates/openapi/mapping.toml"),
        )?;
    }
    if let Some(host) = host {
        output::say(&host.advice());
        return Ok(());
    }
    output::say(&format!(
        "Resources: {}. In `{}`, `cargo test` checks their schemas. With TF_ACC=1 it exercises them, given the provider's settings: {}.\n",
        resources.len(),
        out.display(),
        provider.variables().join(", "),
    ));
    Ok(())
}

fn folder(out: &std::path::Path) -> Result<Folder> {
    match Host::find(out)? {
        Some(_) => Host::folder(out),
        None => Folder::any(out),
    }
}
