//! The `local_file` resource, and its twin `local_sensitive_file`. Each can be moved to the other.
//!
//! Their handlers hand the work to [`Managed`], and they share one plan hook, in [`plan`].

mod change;
mod managed;
mod mark;
mod plan;
mod seal;

use crate::Local;
use crate::content::{Content, SensitiveContent};
use crate::disk::{Modes, inspect};
use crate::mode::Mode;
use change::{FileResource, Origin, PlannedContent};
use managed::{Managed, Record, Wanted};
use mark::Mark;
use tfsdk::Field;
use tfsdk::prelude::*;

/// The default of both of `local_file`'s modes.
const DEFAULT_MODE: u32 = 0o777;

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
        self.managed
            .note_drift(&mut self.file_permission, cx.client());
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
        let Some(found) = inspect::file(path.as_ref())? else {
            return Ok(None);
        };
        Ok(Some(Self {
            managed: Managed::imported(path.into(), found.hashes.into()),
            content: None,
            file_permission: Mode::of(found.mode.unwrap_or(DEFAULT_MODE)),
            directory_permission: Mode::of(DEFAULT_MODE),
        }))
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

/// A file whose content is hidden in plans. If it is edited or removed, the next apply writes it again.
///
/// The content and its digests are still in state, unless you use `content_wo`.
#[derive(Resource)]
#[resource("local_sensitive_file", moved_from(File))]
#[tf(exactly_one_of(content, content_wo))]
pub(crate) struct SensitiveFile {
    #[tf(flatten)]
    managed: Managed,
    #[tf(flatten, replace)]
    content: Option<SensitiveContent>,
    // Not also sensitive: that would show as a change on the state of `hashicorp/local`.
    /// The text to write. Neither it nor an unsalted digest of it reaches the plan or the state.
    content_wo: WriteOnly<Option<ByteString>>,
    /// Change this to write `content_wo` again.
    #[tf(replace, requires(content_wo))]
    content_wo_version: Option<i64>,
    /// The file's mode, less the umask. An existing file loses the bits that are not in it.
    #[tf(default = "0700", replace)]
    file_permission: Mode,
    /// The mode of the parents that have to be made, less the umask.
    #[tf(default = "0700", replace)]
    directory_permission: Mode,
}

impl Lifecycle for SensitiveFile {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        let created = self.managed.create(&self.wanted(), cx);
        created.summary("Create local sensitive file error")
    }

    async fn read(mut self, cx: &Context<Local>) -> Result<Option<Self>> {
        self.managed
            .note_drift(&mut self.file_permission, cx.client());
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

impl Import for SensitiveFile {
    const EXAMPLE_ID: &'static str = File::EXAMPLE_ID;

    async fn import(path: &str, cx: &Context<Local>) -> Result<Option<Self>> {
        let Some(file) = File::import(path, cx).await? else {
            return Ok(None);
        };
        Ok(Some(Self {
            directory_permission: Mode::of(0o700),
            ..file.into()
        }))
    }

    fn complete_config(mut self) -> Result<Self> {
        let itself = SensitiveContent::Source(self.managed.filename.clone());
        self.content.get_or_insert(itself);
        Ok(self)
    }
}

impl SensitiveFile {
    fn wanted(&self) -> Wanted {
        let modes = Modes {
            file: self.file_permission.bits,
            parents: self.directory_permission.bits,
        };
        match self.content_wo.as_option() {
            Some(Some(secret)) => Wanted {
                content: Some(Content::Text(secret.clone())),
                record: Record::Seal,
                modes,
            },
            _ => Wanted {
                content: self.content.clone().map(Content::from),
                record: Record::Digests,
                modes,
            },
        }
    }
}

impl FileResource for SensitiveFile {
    fn managed_field() -> Field<Self, Managed> {
        Self::fields().managed
    }

    fn into_managed(self) -> Managed {
        self.managed
    }

    fn planned_content(plan: &Plan<Self>) -> PlannedContent {
        let content = Self::fields().content;
        let record = if plan.is_configured(Self::fields().content_wo) {
            Record::Seal
        } else {
            Record::Digests
        };
        PlannedContent {
            value: plan.get(content).map(|known| known.map(Content::from)),
            is_changed: plan.changed(content),
            origin: Origin::of(plan, content.then(SensitiveContent::fields().source)),
            record,
        }
    }
}

impl From<File> for SensitiveFile {
    fn from(file: File) -> Self {
        Self {
            managed: file.managed,
            content: file.content.map(SensitiveContent::from),
            content_wo: WriteOnly::unset(),
            content_wo_version: None,
            file_permission: file.file_permission,
            directory_permission: file.directory_permission,
        }
    }
}

impl From<SensitiveFile> for File {
    /// Drops the content, which a plan would now print. It is adopted again by its digest.
    fn from(mut file: SensitiveFile) -> Self {
        file.managed.imported = Mark::Set;
        Self {
            managed: file.managed,
            content: None,
            file_permission: file.file_permission,
            directory_permission: file.directory_permission,
        }
    }
}
