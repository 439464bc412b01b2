//! What a run has found so far, on disk, so that the next can go on from there.

use super::{Findings, Lesson, Purpose};
use crate::openapi::resource::Resource;
use crate::output;
use anyhow::Result;
use sha2::{Digest, Sha256};
use std::path::Path;

const FILE: &str = ".tfsdk/learning.json";

pub(super) struct Progress<'a> {
    /// `None` for a check, which must ask the server everything.
    root: Option<&'a Path>,
    /// Findings hold only for the same server, description and mapping.
    digest: String,
}

impl<'a> Progress<'a> {
    pub(super) fn new(lesson: &'a Lesson, described: &[Resource]) -> Result<Self> {
        let models = Vec::from_iter(described.iter().map(Resource::model));
        Ok(Self {
            root: (lesson.purpose == Purpose::Write).then_some(&lesson.request.out),
            digest: hex::encode(Sha256::digest(serde_json::to_string(&(
                &lesson.sandbox,
                models,
            ))?)),
        })
    }

    /// A file that does not fit only costs the time to find it all again.
    pub(super) fn load(&self) -> Findings {
        let text = self.root.and_then(|it| output::read(&it.join(FILE)).ok());
        let saved = text.and_then(|it| serde_json::from_str::<(String, Findings)>(&it).ok());
        saved
            .filter(|it| it.0 == self.digest)
            .map(|it| it.1)
            .unwrap_or_default()
    }

    pub(super) fn save(&self, findings: &Findings) -> Result<()> {
        let text = serde_json::to_string(&(&self.digest, findings))?;
        self.root
            .map_or(Ok(()), |it| output::write(it, FILE, &text))
    }

    pub(super) fn remove(&self) {
        let _ = self.root.map(|it| std::fs::remove_file(it.join(FILE)));
    }
}
