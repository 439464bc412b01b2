//! What a path refers to, and errors that name it.

use path_clean::clean;
use std::io::ErrorKind;
use std::path::{Path, PathBuf, is_separator};
use std::{env, io, iter};

/// The most symbolic links that Linux follows.
const MAX_LINKS: usize = 40;

/// Adds the operation and path to an error: `open a/b: Permission denied`.
pub(crate) fn during<'a>(
    operation: &'a str,
    path: &'a Path,
) -> impl Fn(io::Error) -> io::Error + 'a {
    move |error| {
        let message = format!("{operation} {}: {error}", path.display());
        io::Error::new(error.kind(), message)
    }
}

pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Resolves `.` and `..` by their spelling alone, without following links.
pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(clean(env::current_dir()?.join(path)))
}

/// Everything before the last separator, so that the parent of `d/` is `d`, and that of `f` is `.`.
pub(super) fn lexical_parent(path: &Path) -> PathBuf {
    let path = path.to_string_lossy();
    clean(path.trim_end_matches(|letter| !is_separator(letter)))
}

/// One spelling for the directory entry at `path`, which may itself be a link.
pub(crate) fn entry(path: &Path) -> Option<PathBuf> {
    if !path.is_symlink() {
        return path.canonicalize().ok();
    }
    in_real_parent(path)
}

/// One spelling for the file that writing to `path` would make or change.
pub(super) fn destination(path: &Path) -> Option<PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = iter::successors(Some(path.to_owned()), target);
    in_real_parent(&chain.take(MAX_LINKS).last()?)
}

fn in_real_parent(path: &Path) -> Option<PathBuf> {
    let parent = Path::new(".").join(path.parent()?);
    let parent = parent.canonicalize().ok()?;
    Some(parent.join(path.file_name()?))
}

/// The entry at `path`, and every entry that links lead through from there.
pub(super) fn entries_behind(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    iter::successors(entry(path), |link| follow(link)).take(MAX_LINKS)
}

/// The entry that `link` points to, if it is a link.
fn follow(link: &Path) -> Option<PathBuf> {
    let target = link.read_link().ok()?;
    entry(&link.parent()?.join(target))
}

/// Whether removing `path` would take `other` away too.
pub(crate) fn holds_up(path: &Path, other: &Path) -> bool {
    entry(path).is_some_and(|removed| entries_behind(other).any(|needed| needed == removed))
}
