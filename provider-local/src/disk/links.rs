//! Making symbolic links.

use super::paths::during;
use super::permissions::{self, ALL};
use crate::platform;
use std::io::{self, ErrorKind};
use std::path::Path;

pub(super) fn make(path: &Path, target: &Path) -> io::Result<()> {
    permissions::make_directories(directory_of(path), ALL)?;
    match platform::symlink(target, path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => take_over(path, target),
        made => made.map_err(during("symlink", path)),
    }
}

fn take_over(path: &Path, target: &Path) -> io::Result<()> {
    let obstacle = match path.read_link() {
        Ok(found) if found.as_os_str() == target.as_os_str() => return Ok(()),
        Ok(_) => "a link to something else is there; import or remove it",
        Err(_) => "a file or directory is there; move it away first",
    };
    Err(during("symlink", path)(io::Error::other(obstacle)))
}

/// In one step, so that whoever follows the link never finds it missing.
pub(super) fn repoint(path: &Path, target: &Path) -> io::Result<()> {
    let link = |staged: &Path| platform::symlink(target, staged);
    let staged = tempfile::Builder::new().make_in(directory_of(path), link)?;
    Ok(staged.persist(path)?)
}

fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
