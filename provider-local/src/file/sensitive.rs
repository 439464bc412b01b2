//! The `local_sensitive_file` resource, and moves between it and `local_file`.

use super::managed::{Managed, Record, Wanted};
use super::mark::Mark;
use super::plan::{self, FileResource, Origin, PlannedContent};
use super::{File, adoption, drift};
use crate::Local;
use crate::content::{Content, SensitiveContent};
use crate::disk::Modes;
use crate::mode::Mode;
use tfsdk::Field;
use tfsdk::prelude::*;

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

impl Import for SensitiveFile {
    const EXAMPLE_ID: &'static str = File::EXAMPLE_ID;

    async fn import(path: &str, _: &Context<Local>) -> Result<Option<Self>> {
        let Some(file) = adoption::import(path.as_ref())? else {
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
