//! Permission bits, and making directories with them.

use super::paths::during;
use crate::platform;
use std::path::Path;
use std::{fs, io};

/// Setuid, setgid and sticky. Creating drops them and writing clears them, so they are set last.
pub(super) const SPECIAL: u32 = 0o7000;

/// For the parents of a directory or link, which only the umask limits.
pub(super) const ALL: u32 = 0o777;

/// The permission bits that were asked for, before the umask.
#[derive(Clone, Copy)]
pub(crate) struct Modes {
    pub(crate) file: u32,
    /// For the directories that have to be made.
    pub(crate) parents: u32,
}

/// Changes nothing if the mode is right already, which then needs no ownership. Leaves devices and
/// pipes alone.
pub(super) fn change(path: &Path, to: impl FnOnce(u32) -> u32) -> io::Result<()> {
    let metadata = path.metadata().map_err(during("stat", path))?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Ok(());
    }
    let Some(current) = platform::mode_of(&metadata) else {
        return Ok(());
    };
    let wanted = to(current);
    if wanted == current {
        return Ok(());
    }
    let permissions = platform::permissions(wanted, &metadata);
    fs::set_permissions(path, permissions).map_err(during("chmod", path))
}

/// Like [`change`], to exactly `bits`.
pub(super) fn set(path: &Path, bits: u32) -> io::Result<()> {
    change(path, |_| bits)
}

/// Takes away every bit that was not asked for, and adds the special ones that were.
pub(super) fn tighten(path: &Path, bits: u32) -> io::Result<()> {
    change(path, |mode| (mode | SPECIAL) & bits)
}

/// Makes `path` and its missing parents, each with `bits` less the umask.
pub(super) fn make_directories(path: &Path, bits: u32) -> io::Result<()> {
    let missing: Vec<_> = path
        .ancestors()
        .take_while(|it| !it.as_os_str().is_empty() && !it.is_dir())
        .collect();
    for directory in missing.into_iter().rev() {
        match platform::directory_builder(bits).create(directory) {
            Ok(()) => change(directory, |mode| mode | (bits & SPECIAL))?,
            // Another resource has just made it.
            Err(_) if directory.is_dir() => {}
            Err(error) => return Err(during("mkdir", directory)(error)),
        }
    }
    Ok(())
}
