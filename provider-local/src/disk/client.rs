//! Every change that is made to the file system.

use super::deleted_files::DeletedFiles;
use super::hashing::Hashes;
use super::ledger::Ledger;
use super::paths::during;
use super::payload::Payload;
use super::permissions::{self, ALL, Modes};
use super::write::{self, StopCheck};
use super::{links, write_once};
use crate::platform;
use std::path::Path;
use std::{fs, io};

/// Takes changes in any order and from any thread: no removal undoes what it has written.
pub(crate) struct Disk {
    umask: u32,
    ledger: Ledger,
    deleted: DeletedFiles,
}

impl Disk {
    pub(crate) fn new() -> Self {
        Self {
            umask: platform::umask(),
            ledger: Ledger::default(),
            deleted: DeletedFiles::default(),
        }
    }

    /// Makes missing parents, and overwrites an existing file in place.
    pub(crate) fn write_file(
        &self,
        path: &Path,
        payload: &dyn Payload,
        modes: Modes,
        check_stop: StopCheck,
    ) -> io::Result<Hashes> {
        let write = || match self.deleted.own_source(path, payload) {
            Some(bytes) => write::write(path, &bytes, modes, check_stop),
            None => write::write(path, payload, modes, check_stop),
        };
        self.ledger.write(path, self.less_umask(modes.file), write)
    }

    pub(crate) fn write_file_if_missing(
        &self,
        path: &Path,
        payload: &dyn Payload,
        modes: Modes,
    ) -> io::Result<()> {
        let write = || write_once::write_if_missing(path, payload, modes);
        self.ledger.claim(path, write)
    }

    /// Does all that writing a file would, but leaves its bytes.
    pub(crate) fn adopt_file(&self, path: &Path, bits: u32) -> io::Result<()> {
        let tighten = || permissions::tighten(path, bits);
        self.ledger.write(path, self.less_umask(bits), tighten)
    }

    /// An empty directory at the path goes too.
    pub(crate) fn remove_file(&self, path: &Path) -> io::Result<()> {
        let remove = || {
            if path.symlink_metadata()?.is_dir() {
                fs::remove_dir(path)
            } else {
                self.deleted.remove_file(path)
            }
        };
        self.remove(path, remove)
    }

    /// Leaves a file where it is. The next write there counts as making a new one.
    pub(crate) fn abandon_file(&self, path: &Path) -> io::Result<()> {
        self.remove(path, || path.symlink_metadata().map(drop))
    }

    /// Takes over one that exists. The umask applies only to its parents.
    pub(crate) fn make_directory(&self, path: &Path, bits: u32) -> io::Result<()> {
        let make = || {
            permissions::make_directories(path.parent().unwrap_or(path), ALL)?;
            permissions::make_directories(path, bits)?;
            permissions::set(path, bits)
        };
        self.ledger.write(path, bits, make)
    }

    /// Fails unless it is empty.
    pub(crate) fn remove_directory(&self, path: &Path) -> io::Result<()> {
        self.remove(path, || fs::remove_dir(path))
    }

    /// Takes over a link that has this target, and fails on anything else.
    pub(crate) fn make_link(&self, path: &Path, target: &Path) -> io::Result<()> {
        self.ledger.claim(path, || links::make(path, target))
    }

    pub(crate) fn repoint_link(&self, path: &Path, target: &Path) -> io::Result<()> {
        links::repoint(path, target).map_err(during("symlink", path))
    }

    /// Leaves anything that is not a link.
    pub(crate) fn remove_link(&self, path: &Path) -> io::Result<()> {
        if !path.is_symlink() {
            return Ok(());
        }
        self.remove(path, || platform::remove_symlink(path))
    }

    /// Sets exactly `bits`.
    pub(crate) fn set_mode(&self, path: &Path, bits: u32) -> io::Result<()> {
        permissions::set(path, bits)
    }

    /// The mode of a file that is created with `bits`.
    pub(crate) fn less_umask(&self, bits: u32) -> u32 {
        bits & !self.umask
    }

    fn remove(&self, path: &Path, remove: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let removal = self.ledger.remove(path, remove);
        removal.map_err(during("remove", path))
    }
}
