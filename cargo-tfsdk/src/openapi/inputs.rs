//! The files that a provider is generated from.

use super::document::Description;
use super::mapping::{self, Entry};
use super::operation::Operations;
use super::provider::Provider;
use super::surface::{self, Surface};
use super::{Request, learn, lone};
use crate::output;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

pub(super) struct Inputs {
    pub(super) description: Description,
    pub(super) mapping: Entry,
    pub(super) has_mapping_file: bool,
    /// What the last run has written.
    pub(super) earlier: Surface,
}

impl Inputs {
    pub(super) fn read(request: &Request) -> Result<Self> {
        let out = &request.out;
        let file = request
            .mapping
            .clone()
            .or_else(|| existing(out.join(mapping::FILE)));
        let mapping = file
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
        let overlays = [
            mapped_overlays(&mapping, file.as_deref())?,
            request.overlays.clone(),
        ]
        .concat();
        Ok(Self {
            earlier: earlier.transpose()?.unwrap_or_default(),
            description: Description::load(&request.description, &overlays)?,
            has_mapping_file: file.is_some(),
            mapping,
        })
    }

    /// With what `learn` has left in the folder, wherever the mapping is silent.
    pub(super) fn with_learned(mut self, out: &Path) -> Result<Self> {
        let Some(file) = existing(out.join(learn::FILE)) else {
            return Ok(self);
        };
        let learned = mapping::load(&file)?;
        learned.options(&["version", "resources"])?;
        if !learned.value["version"].is_u64() {
            anyhow::bail!(
                "{}: it has no `version` number; restore the file, or delete it and run `learn` again",
                file.display()
            );
        }
        if learned.value["version"] != learn::VERSION {
            return Err(learned.at(&["version"]).mistake("this release cannot read that version of the file; upgrade cargo-tfsdk, or run `learn` again"));
        }
        self.mapping = self.mapping.over_learned(&learned.only(&["resources"]));
        Ok(self)
    }

    pub(super) fn provider(&self, name: &str, operations: &Operations<'_>) -> Result<Provider> {
        Provider::new(
            name,
            self.description.root(),
            operations,
            self.mapping.get("provider"),
        )
    }

    pub(super) fn operations(&self) -> Result<Operations<'_>> {
        let endpoint = self.mapping.value["provider"]["endpoint"].as_str();
        Operations::read(self.description.root(), endpoint).with_context(|| self.description.name())
    }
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
