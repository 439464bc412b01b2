//! What this apply has written, so that no delete in it undoes a create. Terraform orders the two
//! only within one resource, and with `create_before_destroy` it puts the delete last.

use crate::{mode, paths};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

#[derive(Clone, Copy)]
enum Fate {
    /// Created or overwritten; with the mode that it would have if it were new.
    Written(u32),
    /// Destroyed as a resource, but left on disk.
    Kept,
}

#[derive(Default)]
pub(crate) struct Ledger {
    /// Writes share it; a delete waits until it has it alone.
    gate: RwLock<()>,
    fates: Mutex<HashMap<PathBuf, Fate>>,
}

impl Ledger {
    fn fates(&self) -> MutexGuard<'_, HashMap<PathBuf, Fate>> {
        self.fates.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write<T>(
        &self,
        path: &Path,
        mode_if_new: u32,
        write: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        let _writing = self.gate.read();
        let written = write()?;
        for entry in paths::entries_behind(path) {
            if let Some(Fate::Kept) = self.fates().insert(entry, Fate::Written(mode_if_new)) {
                mode::change(path, |_| mode_if_new)?;
            }
        }
        Ok(written)
    }

    /// Runs `remove`, unless the path has been written since: that then counts as its new file.
    pub(crate) fn remove(
        &self,
        path: &Path,
        remove: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let _alone = self.gate.write();
        let Some(entry) = paths::entry(path) else {
            return remove().or_else(|error| {
                if error.kind() == io::ErrorKind::NotFound {
                    Ok(())
                } else {
                    Err(error)
                }
            });
        };
        if let Some(Fate::Written(mode_if_new)) = self.fates().get(&entry) {
            return mode::change(path, |_| *mode_if_new);
        }
        remove()?;
        if path.exists() {
            self.fates().insert(entry, Fate::Kept);
        }
        Ok(())
    }
}
