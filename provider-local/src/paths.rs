//! What a path refers to, and errors that name it.

use std::io;
use std::path::{Component, Path, PathBuf, is_separator};

/// The most symbolic links that Linux follows.
const MAX_LINKS: usize = 40;

/// Adds the operation and path to an error: `open a/b: Permission denied`.
pub(crate) fn during<'a>(
    operation: &'a str,
    path: &'a Path,
) -> impl Fn(io::Error) -> io::Error + 'a {
    move |error| {
        io::Error::new(
            error.kind(),
            format!("{operation} {}: {error}", path.display()),
        )
    }
}

/// Resolves `.` and `..` by their spelling alone.
pub(crate) fn clean(path: &Path) -> PathBuf {
    let mut cleaned = PathBuf::new();
    for component in path.components() {
        match (component, cleaned.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) => drop(cleaned.pop()),
            (Component::ParentDir, Some(Component::RootDir)) | (Component::CurDir, _) => {}
            _ => cleaned.push(component),
        }
    }
    cleaned
}

pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(clean(&std::env::current_dir()?.join(path)))
}

/// Everything before the last separator, so that the parent of `d/` is `d`.
pub(crate) fn lexical_parent(path: &Path) -> PathBuf {
    clean(Path::new(
        path.to_string_lossy()
            .trim_end_matches(|letter| !is_separator(letter)),
    ))
}

/// One spelling for the directory entry at `path`, which may itself be a link.
pub(crate) fn entry(path: &Path) -> Option<PathBuf> {
    if !path.is_symlink() {
        return path.canonicalize().ok();
    }
    Some(
        Path::new(".")
            .join(path.parent()?)
            .canonicalize()
            .ok()?
            .join(path.file_name()?),
    )
}

/// The entry at `path`, and every entry that links lead through from there.
pub(crate) fn entries_behind(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::iter::successors(entry(path), |link| {
        entry(&link.parent()?.join(link.read_link().ok()?))
    })
    .take(MAX_LINKS)
}

/// Whether removing `path` would take `other` away too.
pub(crate) fn holds_up(path: &Path, other: &Path) -> bool {
    entry(path).is_some_and(|removed| entries_behind(other).any(|needed| needed == removed))
}
