//! The `local_directory` resource, its listing, and the `direxists` function.

use crate::Local;
use crate::disk::inspect;
use crate::disk::paths::{self, during};
use crate::local_path::LocalPath;
use crate::mode::Mode;
use std::io::ErrorKind;
use std::path::Path;
use tfsdk::prelude::*;

/// A directory. One that exists already is taken over. Destroying it fails unless it is empty.
#[resource("local_directory", identity(as_id))]
pub(crate) struct Directory {
    /// Where to make it. Missing parents are made too, and are never removed.
    #[tf(identity, length(min = 1))]
    path: LocalPath,
    /// Its exact mode: the umask does not apply.
    #[tf(default = "0755")]
    permission: Mode,
}

impl Lifecycle for Directory {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        if self.path.is_symlink() {
            let error = Error::new("The path is a symbolic link; give its target");
            return Err(error.at(Self::fields().path));
        }
        let disk = &cx.client().disk;
        Ok(disk.make_directory(&self.path, self.permission.bits)?)
    }

    async fn read(self, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(self.path, self.permission)
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Local>) -> Result<()> {
        let disk = &cx.client().disk;
        Ok(disk.set_mode(&self.path, self.permission.bits)?)
    }

    async fn delete(&self, cx: &Context<Local>) -> Result<()> {
        Ok(cx.client().disk.remove_directory(&self.path)?)
    }
}

impl Directory {
    /// Keeps the spelling of `expected` if the directory has that mode.
    fn find(path: LocalPath, expected: Mode) -> Result<Option<Self>> {
        let Some(found) = inspect::directory(&path)? else {
            return Ok(None);
        };
        let permission = match found.mode {
            Some(actual) if actual != expected.bits => Mode::of(actual),
            _ => expected,
        };
        Ok(Some(Self { path, permission }))
    }
}

impl Import for Directory {
    const EXAMPLE_ID: &'static str = "path/to/directory";

    async fn import(path: &str, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(path.into(), Mode::of(0o755))
    }
}

/// Finds the directories directly inside another, in order of name. Links are left out.
#[derive(Object)]
pub(crate) struct Subdirectories {
    /// The directory to look in.
    #[tf(default = ".")]
    path: LocalPath,
}

impl List for Subdirectories {
    type Resource = Directory;

    async fn list(
        self,
        results: &mut ListResults<'_, Directory>,
        cx: &Context<Local>,
    ) -> Result<()> {
        let paths = inspect::subdirectories(&self.path)
            .map_err(during("list", &self.path))
            .at(Self::fields().path)?;
        for path in paths {
            let short_path = path.strip_prefix(".").unwrap_or(&path);
            let Some(name) = short_path.to_str() else {
                let shown = path.display();
                cx.warn(format!("Left out {shown}, whose name is not UTF-8"));
                continue;
            };
            if let Some(found) = Directory::import(name, cx).await? {
                results.add(name, &found).await;
            }
        }
        Ok(())
    }
}

/// Says whether there is a directory at a path.
///
/// Links are followed. It is an error if something else is there.
#[function]
pub(crate) fn direxists(
    /// Absolute, or relative to where Terraform runs.
    path: String,
) -> Result<bool> {
    let absolute = paths::absolute(Path::new(&path))?;
    match absolute.metadata() {
        Ok(found) if found.is_dir() => Ok(true),
        Ok(_) => Err(Error::new(format!("{path:?} is not a directory")).at_argument(0)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(Error::from(during("stat", &absolute)(error)).at_argument(0)),
    }
}
