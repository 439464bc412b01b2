//! The `local_symlink` resource.

use crate::Local;
use crate::disk::inspect;
use crate::local_path::LocalPath;
use tfsdk::prelude::*;

/// A symbolic link. It never replaces or deletes a file or a directory.
///
/// A link that is there already is taken over if it has this target; otherwise import it.
#[resource("local_symlink", identity(as_id))]
pub(crate) struct Symlink {
    /// Where to make the link. Missing parents are made too, and are never removed.
    #[tf(identity, length(min = 1))]
    path: LocalPath,
    /// What it points to, which need not exist. A relative path starts from the link's directory.
    #[tf(length(min = 1))]
    target: LocalPath,
}

impl Lifecycle for Symlink {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        let made = cx.client().disk.make_link(&self.path, &self.target);
        made.at(Self::fields().path)
    }

    async fn read(self, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(self.path)
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Local>) -> Result<()> {
        if !self.path.is_symlink() {
            return self.create(cx).await;
        }
        Ok(cx.client().disk.repoint_link(&self.path, &self.target)?)
    }

    async fn delete(&self, cx: &Context<Local>) -> Result<()> {
        Ok(cx.client().disk.remove_link(&self.path)?)
    }
}

impl Symlink {
    fn find(path: LocalPath) -> Result<Option<Self>> {
        let target = inspect::link_target(&path)?.map(LocalPath::from);
        Ok(target.map(|target| Self { path, target }))
    }
}

impl Import for Symlink {
    const EXAMPLE_ID: &'static str = "path/to/link";

    async fn import(path: &str, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(path.into())
    }
}
