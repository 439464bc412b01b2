//! What the two file resources have in common, and do.

use super::mark::Mark;
use super::seal::{self, Seal};
use super::{adoption, drift, sparing};
use crate::Local;
use crate::content::Content;
use crate::digests::Digests;
use crate::disk::paths::during;
use crate::disk::{Modes, hashing};
use crate::local_path::LocalPath;
use sha1::Sha1;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use tfsdk::prelude::*;

#[derive(Default, Object)]
pub(crate) struct Managed {
    /// Where to write. Missing parents are made, and an existing file is overwritten.
    #[tf(replace)]
    pub(super) filename: LocalPath,
    /// Leaves the file on disk when the resource is destroyed or replaced.
    #[tf(unreadable)]
    pub(super) keep_on_destroy: Option<bool>,
    #[tf(flatten, stable)]
    pub(super) digests: Digests,
    /// Set while only the digests are known, as after an import, until a configuration has adopted the file.
    #[tf(private)]
    pub(super) imported: Mark,
    /// Stands in for the digests of write-only content.
    #[tf(private)]
    pub(super) seal: Option<Seal>,
    /// Set while the mode is wrong, which `file_permission` cannot show if it differs only by the umask.
    #[tf(private)]
    pub(super) has_drifted: Mark,
    /// Set by the plan of a replacement whose delete must leave the file.
    #[tf(private)]
    pub(super) is_spared: Mark,
    /// Set by the plan of a create, for the delete of a tainted file that it may be replacing.
    #[tf(private)]
    pub(super) needed_paths: Option<Vec<PathBuf>>,
}

/// The arguments whose schema differs between the two types.
pub(super) struct Wanted {
    /// `None` if `ignore_changes` hides it after an import, and in a delete if it was write-only.
    pub(super) content: Option<Content>,
    pub(super) record: Record,
    pub(super) modes: Modes,
}

/// What state keeps of the content, to notice an edit by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Record {
    Digests,
    /// For write-only content.
    Seal,
}

impl Managed {
    pub(super) fn create(&mut self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        let machine = cx.client();
        let path = &*self.filename;
        let content = wanted.content.as_ref().ok_or("no content was given")?;
        let check_stop = || {
            let checked = cx.check_interrupted();
            checked.map_err(|interruption| io::Error::other(interruption.to_string()))
        };
        let hashes = machine
            .disk
            .write_file(path, content, wanted.modes, &check_stop)?;
        self.digests = hashes.into();
        if wanted.record == Record::Seal {
            seal::replace_digests(self, content)?;
        }
        drift::settle_mode(&self.filename, wanted.modes.file, machine)
    }

    /// Whether the file is still there and unedited.
    pub(super) fn is_intact(&self, cx: &Context<Local>) -> Result<bool> {
        match self.has_recorded_bytes(self.digests.id.get()?) {
            Ok(is_unedited) => Ok(is_unedited),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => {
                let warning = Error::from(during("read", &self.filename)(error))
                    .summary("Cannot check the local file")
                    .detail("It is taken to be unchanged.");
                cx.warn(warning);
                Ok(true)
            }
        }
    }

    /// Only the first apply after an import has anything to do on disk.
    pub(super) fn update(&mut self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        if self.imported.is_set() {
            adoption::apply(self, wanted, cx)?;
        }
        Ok(())
    }

    /// A failure is only a warning, since `hashicorp/local` lets such a destroy succeed.
    pub(super) fn delete(&self, wanted: &Wanted, cx: &Context<Local>) {
        let path = &*self.filename;
        let disk = &cx.client().disk;
        let removal = if sparing::file_stays(self, wanted) {
            disk.abandon_file(path)
        } else {
            disk.remove_file(path)
        };
        if let Err(error) = removal {
            let warning = Error::from(error)
                .summary("The local file was not deleted")
                .detail("Terraform no longer manages it.");
            cx.warn(warning);
        }
    }

    fn has_recorded_bytes(&self, id: &str) -> io::Result<bool> {
        let file = fs::File::open(&*self.filename)?;
        match &self.seal {
            Some(seal) => Ok(Seal::of(id, file)? == *seal),
            None => Ok(hashing::single::<Sha1>(file)? == id),
        }
    }
}
