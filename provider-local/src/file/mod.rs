//! The `local_file` resource, and its twin `local_sensitive_file` in [`sensitive`].
//!
//! Both hand their work to [`Managed`]. Each thing that they do beyond that has a module:
//!
//! - [`adoption`]: an imported file is taken over without being written again.
//! - [`drift`]: `detect_drift` notices a changed mode or `source`.
//! - [`early_checksums`]: `plan_checksums` makes the digests known at plan.
//! - [`seal`]: an edit of write-only content is noticed without storing its digests.
//! - [`sparing`]: a delete leaves a file that is still needed.

mod adoption;
mod drift;
mod early_checksums;
mod managed;
mod mark;
mod plan;
mod seal;
mod sensitive;
mod sparing;

pub(crate) use sensitive::SensitiveFile;

use crate::Local;
use crate::content::Content;
use crate::disk::Modes;
use crate::mode::Mode;
use managed::{Managed, Record, Wanted};
use plan::{FileResource, Origin, PlannedContent};
use tfsdk::Field;
use tfsdk::prelude::*;

/// A file with the given content. If it is edited or removed, the next apply writes it again.
///
/// The content shows in plans; for a secret use `local_sensitive_file`.
#[derive(Resource)]
#[resource("local_file", moved_from(SensitiveFile))]
pub(crate) struct File {
    #[tf(flatten)]
    managed: Managed,
    #[tf(flatten, required, replace)]
    content: Option<Content>,
    /// The file's mode, less the umask. An existing file loses the bits that are not in it.
    #[tf(default = "0777", replace)]
    file_permission: Mode,
    /// The mode of the parents that have to be made, less the umask.
    #[tf(default = "0777", replace)]
    directory_permission: Mode,
}

impl Lifecycle for File {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        let created = self.managed.create(&self.wanted(), cx);
        created.summary("Create local file error")
    }

    async fn read(mut self, cx: &Context<Local>) -> Result<Option<Self>> {
        drift::note_mode(&mut self.managed, &mut self.file_permission, cx.client());
        let is_intact = self.managed.is_intact(cx)?;
        Ok(is_intact.then_some(self))
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Local>) -> Result<()> {
        self.managed.update(&self.wanted(), cx)
    }

    async fn delete(&self, cx: &Context<Local>) -> Result<()> {
        self.managed.delete(&self.wanted(), cx);
        Ok(())
    }

    async fn plan(plan: &mut Plan<Self>, cx: &PlanContext<Local>) -> Result<()> {
        plan::adjust(plan, cx)
    }
}

impl Import for File {
    const EXAMPLE_ID: &'static str = "path/to/file";

    async fn import(path: &str, _: &Context<Local>) -> Result<Option<Self>> {
        adoption::import(path.as_ref())
    }

    /// A file that is its own source describes itself without being printed, and is never deleted.
    fn complete_config(mut self) -> Result<Self> {
        let itself = Content::Source(self.managed.filename.clone());
        self.content.get_or_insert(itself);
        Ok(self)
    }
}

impl File {
    fn wanted(&self) -> Wanted {
        Wanted {
            content: self.content.clone(),
            record: Record::Digests,
            modes: Modes {
                file: self.file_permission.bits,
                parents: self.directory_permission.bits,
            },
        }
    }
}

impl FileResource for File {
    fn managed_field() -> Field<Self, Managed> {
        Self::fields().managed
    }

    fn into_managed(self) -> Managed {
        self.managed
    }

    fn planned_content(plan: &Plan<Self>) -> PlannedContent {
        let content = Self::fields().content;
        PlannedContent {
            value: plan.get(content),
            is_changed: plan.changed(content),
            origin: Origin::of(plan, content.then(Content::fields().source)),
            record: Record::Digests,
        }
    }
}
