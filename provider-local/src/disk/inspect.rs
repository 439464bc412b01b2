//! What is at a path. A mode is `None` where the platform has none.

use super::hashing::Hashes;
use super::paths::{during, is_absent};
use crate::platform;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) struct FoundFile {
    pub(crate) hashes: Hashes,
    pub(crate) mode: Option<u32>,
}

pub(crate) struct FoundDirectory {
    pub(crate) mode: Option<u32>,
}

/// Reads the whole file.
pub(crate) fn file(path: &Path) -> io::Result<Option<FoundFile>> {
    if !fs::exists(path).map_err(during("stat", path))? {
        return Ok(None);
    }
    let mut file = fs::File::open(path).map_err(during("read", path))?;
    let hashes = Hashes::of(&mut file).map_err(during("read", path))?;
    let mode = platform::mode_of(&path.metadata()?);
    Ok(Some(FoundFile { hashes, mode }))
}

/// `None` for anything but a plain file.
pub(crate) fn file_mode(path: &Path) -> Option<u32> {
    let metadata = path.metadata().ok().filter(Metadata::is_file)?;
    platform::mode_of(&metadata)
}

pub(crate) fn is_readable_file(path: &Path) -> bool {
    path.is_file() && fs::File::open(path).is_ok()
}

/// A link counts even if it dangles, but not if it leads to a directory.
pub(crate) fn has_file_or_link(path: &Path) -> io::Result<bool> {
    let entry = unless_absent(path.symlink_metadata(), path)?;
    Ok(entry.is_some() && !path.is_dir())
}

pub(crate) fn directory(path: &Path) -> io::Result<Option<FoundDirectory>> {
    let metadata = unless_absent(path.metadata(), path)?.filter(Metadata::is_dir);
    Ok(metadata.map(|metadata| FoundDirectory {
        mode: platform::mode_of(&metadata),
    }))
}

/// In order of name, and without links.
pub(crate) fn subdirectories(parent: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(parent)? {
        let entry = entry?;
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// `None` unless there is a link.
pub(crate) fn link_target(path: &Path) -> io::Result<Option<PathBuf>> {
    let entry = unless_absent(path.symlink_metadata(), path)?;
    if !entry.is_some_and(|entry| entry.is_symlink()) {
        return Ok(None);
    }
    path.read_link().map(Some).map_err(during("readlink", path))
}

fn unless_absent(found: io::Result<Metadata>, path: &Path) -> io::Result<Option<Metadata>> {
    match found {
        Err(error) if is_absent(&error) => Ok(None),
        other => other.map(Some).map_err(during("stat", path)),
    }
}
