//! The bytes of the files that this process has deleted, for a write that turns out to need them.
//!
//! When a file changes hands, the removal and the write come in any order, and neither is told of
//! the other. If the new file is its own source and the removal comes first, only the bytes kept
//! here can bring it back.

use super::paths;
use super::payload::Payload;
use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most that is kept of all files together. It is in memory, since they may be secret.
const CAPACITY: u64 = 64 << 20;

#[derive(Default)]
pub(super) struct DeletedFiles(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    files: HashMap<PathBuf, Vec<u8>>,
    size: u64,
}

impl DeletedFiles {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Removes a file, even if its bytes cannot be kept.
    pub(super) fn remove_file(&self, path: &Path) -> io::Result<()> {
        let mut kept = self.kept();
        if let Some(bytes) = read_at_most(path, CAPACITY - kept.size)
            && let Some(place) = paths::destination(path)
        {
            kept.size += bytes.len() as u64;
            kept.files.insert(place, bytes);
        }
        fs::remove_file(path)
    }

    /// What to write in place of `payload`, if that is the file at `path` itself, and it was deleted.
    pub(super) fn own_source(&self, path: &Path, payload: &dyn Payload) -> Option<Vec<u8>> {
        let source = payload.source().filter(|source| !source.exists())?;
        let place = paths::destination(source)?;
        if paths::destination(path)? != place {
            return None;
        }
        self.kept().files.get(&place).cloned()
    }
}

/// `None` unless `path` is a plain file that can be read and is no larger than `limit`.
fn read_at_most(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let found = path.symlink_metadata().ok()?;
    if !found.is_file() || found.len() > limit {
        return None;
    }
    let mut bytes = Vec::with_capacity(found.len().try_into().ok()?);
    let file = fs::File::open(path).ok()?;
    file.take(found.len()).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
