//! What the two file resources have in common, and do.

use super::content::Content;
use super::write::{Modes, write};
use crate::digests::Digests;
use crate::hashing;
use crate::mode::{self, Mode};
use crate::paths::{self, during};
use crate::{Local, platform};
use sha1::Sha1;
use sha2::Sha256;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tfsdk::prelude::*;

#[derive(Default, Object)]
pub(crate) struct Managed {
    /// Where to write. Missing parents are made, and an existing file is overwritten.
    #[tf(replace)]
    pub(super) filename: PathBuf,
    /// Leaves the file on disk when the resource is destroyed or replaced.
    pub(super) keep_on_destroy: Option<bool>,
    #[tf(flatten, stable)]
    pub(super) digests: Digests,
    /// Set while only the digests are known, as after an import, until a configuration has adopted the file.
    #[tf(private)]
    pub(super) imported: Option<bool>,
    /// For write-only content: its SHA-256, salted with `id`.
    #[tf(private)]
    seal: Option<String>,
    /// Set while the mode is wrong, which `file_permission` cannot show if it differs only by the umask.
    #[tf(private)]
    pub(super) has_drifted: Option<bool>,
    /// Set by the plan of a replacement whose delete must leave the file.
    #[tf(private)]
    pub(super) is_spared: Option<bool>,
}

/// The arguments whose schema differs between the two types.
pub(super) struct Wanted {
    pub(super) content: Option<Content>,
    pub(super) is_write_only: bool,
    pub(super) modes: Modes,
}

fn seal(salt: &str, bytes: impl Read) -> io::Result<String> {
    hashing::single::<Sha256>(&mut salt.as_bytes().chain(bytes))
}

impl Managed {
    pub(super) fn create(&mut self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        let (machine, path) = (cx.client(), &self.filename);
        let content = wanted.content.as_ref().ok_or("no content was given")?;
        let mode_if_new = wanted.modes.file & !machine.umask;
        self.digests = machine
            .ledger
            .write(path, mode_if_new, || write(path, content, wanted.modes, cx))?;
        if wanted.is_write_only {
            let mut salt = [0; 20];
            getrandom::fill(&mut salt).map_err(|error| error.to_string())?;
            self.digests = Digests::withheld(hex::encode(salt));
            self.seal = Some(seal(self.digests.id.get()?, content.open()?)?);
        }
        self.settle_mode(wanted, cx)
    }

    /// With `detect_drift`, any other mode than a new file's would count as drift.
    fn settle_mode(&self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        if cx.client().settings.detect_drift {
            mode::change(&self.filename, |_| wanted.modes.file & !cx.client().umask)?;
        }
        Ok(())
    }

    /// Whether the file is still there and unedited. Reports a drifted mode through `mode`.
    pub(super) fn refresh(&mut self, mode: &mut Mode, cx: &Context<Local>) -> Result<bool> {
        let (path, id) = (&self.filename, self.digests.id.get()?);
        let is_intact = fs::File::open(path).and_then(|mut file| match &self.seal {
            Some(sealed) => Ok(seal(id, file)? == *sealed),
            None => Ok(hashing::single::<Sha1>(&mut file)? == *id),
        });
        let watched = cx
            .client()
            .settings
            .detect_drift
            .then(|| path.metadata().ok())
            .flatten()
            .filter(fs::Metadata::is_file);
        let drifted = watched
            .as_ref()
            .and_then(platform::mode_of)
            .filter(|actual| *actual != mode.bits & !cx.client().umask);
        self.has_drifted = drifted.map(|_| true);
        if let Some(actual) = drifted.filter(|actual| *actual != mode.bits) {
            *mode = Mode::of(actual);
        }
        Ok(is_intact.unwrap_or_else(|error| {
            let is_gone = error.kind() == io::ErrorKind::NotFound;
            if !is_gone {
                let warning =
                    Error::from(during("read", path)(error)).summary("Cannot check the local file");
                cx.warn(warning.detail("It is taken to be unchanged."));
            }
            !is_gone
        }))
    }

    /// Only the first apply after an import has anything to do on disk.
    pub(super) fn update(&mut self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        if self.imported.is_none() {
            return Ok(());
        }
        self.imported = wanted.content.is_none().then_some(true);
        if wanted.is_write_only {
            return self.create(wanted, cx);
        }
        let (path, bits) = (&self.filename, wanted.modes.file);
        cx.client()
            .ledger
            .write(path, bits & !cx.client().umask, || {
                mode::tighten(path, bits)
            })?;
        self.settle_mode(wanted, cx)
    }

    pub(super) fn delete(&self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        let path = &self.filename;
        let is_own_source = wanted
            .content
            .as_ref()
            .and_then(Content::source)
            .is_some_and(|it| paths::holds_up(path, it));
        let stays = is_own_source || self.keep_on_destroy == Some(true) || self.is_spared.is_some();
        let remove = || match path.symlink_metadata()? {
            _ if stays => Ok(()),
            found if found.is_dir() => fs::remove_dir(path),
            _ => fs::remove_file(path),
        };
        if let Err(error) = cx.client().ledger.remove(path, remove) {
            let warning = Error::from(during("remove", path)(error))
                .summary("The local file was not deleted");
            cx.warn(warning.detail("Terraform no longer manages it."));
        }
        Ok(())
    }

    /// Takes digests only: a plan would print the content.
    pub(super) fn import(path: &Path) -> Result<Option<(Self, Option<Mode>)>> {
        if !fs::exists(path).map_err(during("stat", path))? {
            return Ok(None);
        }
        let digests = fs::File::open(path)
            .and_then(|mut file| Digests::of(&mut file))
            .map_err(during("read", path))?;
        let managed = Self {
            filename: path.into(),
            digests,
            imported: Some(true),
            ..Self::default()
        };
        Ok(Some((
            managed,
            platform::mode_of(&path.metadata()?).map(Mode::of),
        )))
    }
}
