//! The `local_file` and `local_sensitive_file` resources.

mod content;
mod managed;
mod plan;
mod write;

use crate::Local;
use crate::mode::Mode;
use content::{Content, SensitiveContent};
use managed::{Managed, Wanted};
use plan::Planned;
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

impl File {
    fn wanted(&self) -> Wanted {
        let modes = write::Modes {
            file: self.file_permission.bits,
            parents: self.directory_permission.bits,
        };
        Wanted {
            content: self.content.clone(),
            is_write_only: false,
            modes,
        }
    }
}

impl Lifecycle for File {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        self.managed
            .create(&self.wanted(), cx)
            .summary("Create local file error")
    }

    async fn read(mut self, cx: &Context<Local>) -> Result<Option<Self>> {
        Ok(self
            .managed
            .refresh(&mut self.file_permission, cx)?
            .then_some(self))
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Local>) -> Result<()> {
        self.managed.update(&self.wanted(), cx)
    }

    async fn delete(&self, cx: &Context<Local>) -> Result<()> {
        self.managed.delete(&self.wanted(), cx)
    }

    async fn plan(plan: &mut Plan<Self>, cx: &PlanContext<Local>) -> Result<()> {
        if plan::is_settled(plan, cx)? {
            return Ok(());
        }
        let field = Self::fields();
        let new = Planned {
            content: plan.get(field.content),
            is_changed: plan.changed(field.content),
            is_copy: plan.is_configured(field.content.then(Content::fields().source)),
            is_write_only: false,
        };
        plan::adjust(
            plan,
            field.managed,
            plan.prior()?.map(|prior| prior.managed),
            new,
            cx,
        )
    }
}

impl Import for File {
    const EXAMPLE_ID: &'static str = "path/to/file";

    async fn import(path: &str, _: &Context<Local>) -> Result<Option<Self>> {
        Ok(Managed::import(path.as_ref())?.map(|(managed, mode)| Self {
            managed,
            content: None,
            file_permission: mode.unwrap_or(Mode::of(0o777)),
            directory_permission: Mode::of(0o777),
        }))
    }

    /// A file that is its own source describes itself without being printed, and is never deleted.
    fn complete_config(self) -> Result<Self> {
        Ok(Self {
            content: self
                .content
                .or(Some(Content::Source(self.managed.filename.clone()))),
            ..self
        })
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

impl SensitiveFile {
    fn wanted(&self) -> Wanted {
        let write_only = self
            .content_wo
            .as_option()
            .cloned()
            .flatten()
            .map(Content::Text);
        Wanted {
            is_write_only: write_only.is_some(),
            content: write_only.or(self.content.clone().map(Content::from)),
            modes: write::Modes {
                file: self.file_permission.bits,
                parents: self.directory_permission.bits,
            },
        }
    }
}

impl Lifecycle for SensitiveFile {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        self.managed
            .create(&self.wanted(), cx)
            .summary("Create local sensitive file error")
    }

    async fn read(mut self, cx: &Context<Local>) -> Result<Option<Self>> {
        Ok(self
            .managed
            .refresh(&mut self.file_permission, cx)?
            .then_some(self))
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Local>) -> Result<()> {
        self.managed.update(&self.wanted(), cx)
    }

    async fn delete(&self, cx: &Context<Local>) -> Result<()> {
        self.managed.delete(&self.wanted(), cx)
    }

    async fn plan(plan: &mut Plan<Self>, cx: &PlanContext<Local>) -> Result<()> {
        if plan::is_settled(plan, cx)? {
            return Ok(());
        }
        let field = Self::fields();
        let new = Planned {
            content: plan
                .get(field.content)
                .map(|content| content.map(Content::from)),
            is_changed: plan.changed(field.content),
            is_copy: plan.is_configured(field.content.then(SensitiveContent::fields().source)),
            is_write_only: plan.is_configured(field.content_wo),
        };
        plan::adjust(
            plan,
            field.managed,
            plan.prior()?.map(|prior| prior.managed),
            new,
            cx,
        )
    }
}

impl Import for SensitiveFile {
    const EXAMPLE_ID: &'static str = File::EXAMPLE_ID;

    async fn import(path: &str, cx: &Context<Local>) -> Result<Option<Self>> {
        Ok(File::import(path, cx).await?.map(|file| Self {
            directory_permission: Mode::of(0o700),
            ..file.into()
        }))
    }

    fn complete_config(self) -> Result<Self> {
        Ok(Self {
            content: self.content.or(Some(SensitiveContent::Source(
                self.managed.filename.clone(),
            ))),
            ..self
        })
    }
}

impl From<File> for SensitiveFile {
    fn from(
        File {
            managed,
            content,
            file_permission,
            directory_permission,
        }: File,
    ) -> Self {
        let (content, content_wo) = (content.map(Into::into), WriteOnly::unset());
        Self {
            managed,
            content,
            content_wo,
            content_wo_version: None,
            file_permission,
            directory_permission,
        }
    }
}

impl From<SensitiveFile> for File {
    /// Drops the content, which a plan would now print. It is adopted again by its digest.
    fn from(
        SensitiveFile {
            mut managed,
            file_permission,
            directory_permission,
            ..
        }: SensitiveFile,
    ) -> Self {
        managed.imported = Some(true);
        Self {
            managed,
            content: None,
            file_permission,
            directory_permission,
        }
    }
}
