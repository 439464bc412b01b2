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
mod keys;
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
use anyhow::{Context, Result, bail};
use document::Description;
use host::Host;
use making::Setting;
use mapping::Entry;
use operation::Operations;
use provider::Provider;
pub(crate) use report::Detail;
use report::{Report, Section};
use resource::Resource;

use std::path::{Path, PathBuf};
use surface::Surface;
use tfsdk_model::rest::Rest;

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

fn find(
    name: &str,
    description: &Description,
    mapping: &Entry,
    earlier: &Surface,
) -> Result<Findings> {
    let endpoint = mapping
        .get("provider")
        .and_then(|it| it.value["endpoint"].as_str());
    let operations =
        Operations::read(description.root(), endpoint).with_context(|| description.name())?;
    let mut provider = Provider::new(
        name,
        description.root(),
        &operations,
        mapping.get("provider"),
    )?;
    let mut report = Report::default();
    report.add(Section::Decisions, std::mem::take(&mut provider.notes));
    let shared = mapping.get("provider").map(|it| it.only(&Rest::SHARED));
    let setting = Setting {
        provider: &provider,
        operations: &operations,
        earlier,
        shared: shared.unwrap_or_default(),
    };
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
    let Request { name, out, .. } = request;
    let host = Host::find(out)?;
    let mut folder = if host.is_some() {
        Host::folder(out)?
    } else {
        Folder::any(out)?
    };
    let mapping_file = request
        .mapping
        .clone()
        .or_else(|| existing(out.join(mapping::FILE)));
    let mapping = mapping_file
        .as_deref()
        .map(mapping::load)
        .transpose()?
        .unwrap_or_default();
    let tables = lone::TABLES.map(|(name, _)| name);
    mapping.options(
        &[
            &["only", "skip", "overlays", "provider", "resources"][..],
            &tables,
        ]
        .concat(),
    )?;
    let earlier =
        existing(out.join(surface::RECORD)).map(|it| Surface::decode(&output::read(&it)?));
    let earlier = earlier.transpose()?.unwrap_or_default();

    let overlays = [
        mapped_overlays(&mapping, mapping_file.as_deref())?,
        request.overlays.clone(),
    ]
    .concat();
    let description = Description::load(&request.description, &overlays)?;
    let Findings {
        provider,
        resources,
        mut report,
    } = find(name, &description, &mapping, &earlier)?;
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
    output::say(&report.text(request.detail));
    folder.update(files, crate::layout::former_place)?;
    output::write(
        out,
        surface::RECORD,
        &Surface::encode(&described, &resources),
    )?;
    if mapping_file.is_none() {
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

/// Their paths start at the mapping's folder.
fn mapped_overlays(mapping: &Entry, file: Option<&Path>) -> Result<Vec<PathBuf>> {
    let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
    let names = mapping.get("overlays").map(Entry::texts).transpose()?;
    Ok(names
        .into_iter()
        .flatten()
        .map(|it| folder.join(it))
        .collect())
}

fn existing(file: PathBuf) -> Option<PathBuf> {
    file.symlink_metadata().is_ok().then_some(file)
}
