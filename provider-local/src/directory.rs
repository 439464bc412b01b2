//! The `local_directory` resource, its listing, and the `direxists` function.

use crate::mode::{self, Mode};
use crate::paths::{self, during};
use crate::{Local, platform};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use tfsdk::prelude::*;

/// A directory. One that exists already is taken over. Destroying it fails unless it is empty.
#[resource("local_directory")]
pub(crate) struct Directory {
    /// Where to make it. Missing parents are made too, and are never removed.
    #[tf(identity, length(min = 1))]
    path: PathBuf,
    /// Its exact mode: the umask does not apply.
    #[tf(default = "0755")]
    permission: Mode,
}

impl Directory {
    fn find(path: PathBuf, expected: Mode) -> Result<Option<Self>> {
        let metadata = match path.metadata() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            other => other.map_err(during("stat", &path))?,
        };
        let permission = platform::mode_of(&metadata)
            .filter(|bits| *bits != expected.bits)
            .map_or(expected, Mode::of);
        Ok(metadata.is_dir().then_some(Self { path, permission }))
    }
}

impl Lifecycle for Directory {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        let (path, bits) = (&self.path, self.permission.bits);
        if path.is_symlink() {
            return Err(
                Error::new("The path is a symbolic link; give its target").at(Self::fields().path)
            );
        }
        Ok(cx.client().ledger.write(path, bits, || {
            mode::make_directories(path.parent().unwrap_or(path), 0o777)?;
            mode::make_directories(path, bits)?;
            mode::change(path, |_| bits)
        })?)
    }

    async fn read(self, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(self.path, self.permission)
    }

    async fn update(&mut self, _prior: &Self, _: &Context<Local>) -> Result<()> {
        Ok(mode::change(&self.path, |_| self.permission.bits)?)
    }

    async fn delete(&self, cx: &Context<Local>) -> Result<()> {
        Ok(cx
            .client()
            .ledger
            .remove(&self.path, || fs::remove_dir(&self.path))
            .map_err(during("remove", &self.path))?)
    }
}

impl Import for Directory {
    const EXAMPLE_ID: &'static str = "path/to/directory";

    async fn import(path: &str, _: &Context<Local>) -> Result<Option<Self>> {
        Self::find(path.into(), Mode::of(0o755))
    }
}

#[derive(Object)]
pub(crate) struct Location {
    path: String,
}

impl ImportByIdentity for Directory {
    type Identity = Location;

    async fn import_by_identity(location: Location, cx: &Context<Local>) -> Result<Option<Self>> {
        Self::import(&location.path, cx).await
    }
}

/// Finds the directories directly inside another, in order of name. Links are left out.
#[derive(Object)]
pub(crate) struct Subdirectories {
    /// The directory to look in.
    #[tf(default = ".")]
    path: PathBuf,
}

impl List for Subdirectories {
    type Resource = Directory;

    async fn list(
        self,
        results: &mut ListResults<'_, Directory>,
        cx: &Context<Local>,
    ) -> Result<()> {
        let entries = fs::read_dir(&self.path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries
            .map_err(during("list", &self.path))
            .at(Self::fields().path)?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for path in entries
            .iter()
            .filter(|it| it.file_type().is_ok_and(|it| it.is_dir()))
            .map(fs::DirEntry::path)
        {
            let Some(name) = path.strip_prefix(".").unwrap_or(&path).to_str() else {
                cx.warn(format!(
                    "Left out {}, whose name is not UTF-8",
                    path.display()
                ));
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
