//! What the two file resources have in common, and do.

use super::mark::Mark;
use super::seal::{Seal, random_salt};
use crate::content::Content;
use crate::digests::Digests;
use crate::disk::paths::{self, during};
use crate::disk::{Modes, Payload, hashing, inspect};
use crate::local_path::LocalPath;
use crate::mode::Mode;
use crate::{Local, Machine};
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
    pub(super) fn imported(filename: LocalPath, digests: Digests) -> Self {
        Self {
            filename,
            digests,
            imported: Mark::Set,
            ..Self::default()
        }
    }

    pub(super) fn create(&mut self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        let disk = &cx.client().disk;
        let content = wanted.content.as_ref().ok_or("no content was given")?;
        let check_stop = || check_interrupted(cx);
        let hashes = disk.write_file(&self.filename, content, wanted.modes, &check_stop)?;
        self.digests = hashes.into();
        if wanted.record == Record::Seal {
            self.replace_digests_with_seal(content)?;
        }
        self.settle_mode(wanted.modes.file, cx.client())
    }

    /// Marks a file whose mode is wrong, and puts that mode in `permission` for the plan to show.
    pub(super) fn note_drift(&mut self, permission: &mut Mode, machine: &Machine) {
        let Some(actual) = self.wrong_mode(permission.bits, machine) else {
            self.has_drifted = Mark::Clear;
            return;
        };
        self.has_drifted = Mark::Set;
        // The same bits keep their spelling.
        if actual != permission.bits {
            *permission = Mode::of(actual);
        }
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
        if !self.imported.is_set() {
            return Ok(());
        }
        // While `ignore_changes` hides the content, it is still to be adopted.
        if wanted.content.is_some() {
            self.imported = Mark::Clear;
        }
        match wanted.record {
            // The plan could not compare write-only content with the file.
            Record::Seal => self.create(wanted, cx),
            Record::Digests => self.adopt(wanted.modes.file, cx.client()),
        }
    }

    /// A failure is only a warning, since `hashicorp/local` lets such a destroy succeed.
    pub(super) fn delete(&self, wanted: &Wanted, cx: &Context<Local>) {
        let disk = &cx.client().disk;
        let removal = if self.outlives_delete(wanted) {
            disk.abandon_file(&self.filename)
        } else {
            disk.remove_file(&self.filename)
        };
        if let Err(error) = removal {
            let warning = Error::from(error)
                .summary("The local file was not deleted")
                .detail("Terraform no longer manages it.");
            cx.warn(warning);
        }
    }

    /// Whether removing this file would take away the source of `content`.
    pub(super) fn is_source_of(&self, content: Option<&Content>) -> bool {
        let source = content.and_then(Content::source);
        source.is_some_and(|source| paths::holds_up(&self.filename, source))
    }

    fn replace_digests_with_seal(&mut self, content: &Content) -> Result<()> {
        let salt = random_salt()?;
        self.digests = Digests::withheld(salt.clone());
        self.seal = Some(Seal::of(&salt, content.open()?)?);
        Ok(())
    }

    fn has_recorded_bytes(&self, id: &str) -> io::Result<bool> {
        let file = fs::File::open(&*self.filename)?;
        match &self.seal {
            Some(seal) => Ok(Seal::of(id, file)? == *seal),
            None => Ok(hashing::single::<Sha1>(file)? == id),
        }
    }

    fn adopt(&self, bits: u32, machine: &Machine) -> Result<()> {
        machine.disk.adopt_file(&self.filename, bits)?;
        self.settle_mode(bits, machine)
    }

    /// Gives the file exactly the mode of a new one, where any other would count as drift.
    fn settle_mode(&self, bits: u32, machine: &Machine) -> Result<()> {
        let disk = &machine.disk;
        if machine.settings.detect_drift {
            disk.set_mode(&self.filename, disk.less_umask(bits))?;
        }
        Ok(())
    }

    fn wrong_mode(&self, bits: u32, machine: &Machine) -> Option<u32> {
        if !machine.settings.detect_drift {
            return None;
        }
        let expected = machine.disk.less_umask(bits);
        inspect::file_mode(&self.filename).filter(|actual| *actual != expected)
    }

    fn outlives_delete(&self, wanted: &Wanted) -> bool {
        self.keep_on_destroy == Some(true)
            || self.is_spared.is_set()
            || self.is_source_of(wanted.content.as_ref())
            || self.is_needed_by_replacement()
    }

    fn is_needed_by_replacement(&self) -> bool {
        let mut needed = self.needed_paths.iter().flatten();
        needed.any(|path| paths::holds_up(&self.filename, path))
    }
}

/// Lets Ctrl-C end a long copy.
fn check_interrupted(cx: &Context<Local>) -> io::Result<()> {
    let checked = cx.check_interrupted();
    checked.map_err(|interruption| io::Error::other(interruption.to_string()))
}
