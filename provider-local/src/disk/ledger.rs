//! What this process has written, so that no removal undoes a write. When a file changes hands, the
//! old owner's removal may come before the new owner's write, or after it.

use super::{paths, permissions};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

#[derive(Clone, Copy)]
enum Fate {
    /// Created or overwritten.
    Written { mode_if_new: u32 },
    /// Made or taken over with no mode to set.
    Claimed,
    /// Given up, but left on disk.
    Kept,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// Writes share it; a delete waits until it has it alone.
    gate: RwLock<()>,
    fates: Mutex<HashMap<PathBuf, Fate>>,
}

impl Ledger {
    fn fates(&self) -> MutexGuard<'_, HashMap<PathBuf, Fate>> {
        self.fates.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fate(&self, entry: &Path) -> Option<Fate> {
        self.fates().get(entry).copied()
    }

    /// Runs `write`. A file that an earlier delete has left behind then counts as new.
    pub(super) fn write<T>(
        &self,
        path: &Path,
        mode_if_new: u32,
        write: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        let _writing = self.gate.read();
        let written = write()?;
        for entry in paths::entries_behind(path) {
            let mut fates = self.fates();
            let earlier = fates.insert(entry, Fate::Written { mode_if_new });
            if let Some(Fate::Kept) = earlier {
                permissions::set(path, mode_if_new)?;
            }
        }
        Ok(written)
    }

    /// Runs `make`, and shields the entry at `path` from deletes, but not what it may link to.
    pub(super) fn claim(
        &self,
        path: &Path,
        make: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let _writing = self.gate.read();
        make()?;
        if let Some(entry) = paths::entry(path) {
            self.fates().insert(entry, Fate::Claimed);
        }
        Ok(())
    }

    /// Runs `remove`, unless the path has been written since: that then counts as its new file.
    pub(super) fn remove(
        &self,
        path: &Path,
        remove: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let _alone = self.gate.write();
        let Some(entry) = paths::entry(path) else {
            return unless_gone(remove());
        };
        match self.fate(&entry) {
            Some(Fate::Written { mode_if_new }) => return permissions::set(path, mode_if_new),
            Some(Fate::Claimed) => return Ok(()),
            Some(Fate::Kept) | None => remove()?,
        }
        if path.exists() {
            self.fates().insert(entry, Fate::Kept);
        }
        Ok(())
    }
}

/// It is no failure to remove what is gone already.
fn unless_gone(removal: io::Result<()>) -> io::Result<()> {
    match removal {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
