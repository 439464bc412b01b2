//! The `local_symlink` resource.

use crate::disk::paths::{during, is_absent};
use crate::disk::permissions;
use crate::local_path::LocalPath;
use crate::{Local, platform};
use std::io::{self, ErrorKind};
use std::path::Path;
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
        let made = cx.client().ledger.claim(&self.path, || self.make());
        made.at(Self::fields().path)
    }

    async fn read(self, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(self.path)
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Local>) -> Result<()> {
        if !self.path.is_symlink() {
            return self.create(cx).await;
        }
        Ok(self.repoint().map_err(during("symlink", &self.path))?)
    }

    async fn delete(&self, cx: &Context<Local>) -> Result<()> {
        if !self.path.is_symlink() {
            return Ok(());
        }
        let ledger = &cx.client().ledger;
        let removal = ledger.remove(&self.path, || platform::remove_symlink(&*self.path));
        Ok(removal.map_err(during("remove", &self.path))?)
    }
}

impl Symlink {
    fn make(&self) -> io::Result<()> {
        permissions::make_directories(self.directory(), 0o777)?;
        match platform::symlink(&*self.target, &*self.path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => self.take_over(),
            made => made.map_err(during("symlink", &self.path)),
        }
    }

    fn take_over(&self) -> io::Result<()> {
        let obstacle = match self.path.read_link() {
            Ok(target) if target.as_os_str() == self.target.as_os_str() => return Ok(()),
            Ok(_) => "a link to something else is there; import or remove it",
            Err(_) => "a file or directory is there; move it away first",
        };
        Err(during("symlink", &self.path)(io::Error::other(obstacle)))
    }

    /// In one step, so that whoever follows the link never finds it missing.
    fn repoint(&self) -> io::Result<()> {
        let link = |path: &Path| platform::symlink(&*self.target, path);
        let staged = tempfile::Builder::new().make_in(self.directory(), link)?;
        Ok(staged.persist(&*self.path)?)
    }

    fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn find(path: LocalPath) -> Result<Option<Self>> {
        let metadata = match path.symlink_metadata() {
            Err(error) if is_absent(&error) => return Ok(None),
            other => other.map_err(during("stat", &path))?,
        };
        if !metadata.is_symlink() {
            return Ok(None);
        }
        let target = path.read_link().map_err(during("readlink", &path))?;
        Ok(Some(Self {
            path,
            target: target.into(),
        }))
    }
}

impl Import for Symlink {
    const EXAMPLE_ID: &'static str = "path/to/link";

    async fn import(path: &str, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(path.into())
    }
}
