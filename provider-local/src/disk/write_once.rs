//! Writes a file only while nothing is at its path.

use super::inspect;
use super::paths::{self, during};
use super::payload::Payload;
use super::permissions::{self, Modes, SPECIAL};
use crate::platform;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

pub(super) fn write_if_missing(path: &Path, payload: &dyn Payload, modes: Modes) -> io::Result<()> {
    if inspect::has_file_or_link(path)? {
        return Ok(());
    }
    let mut bytes = payload.open()?;
    let parent = paths::lexical_parent(path);
    permissions::make_directories(&parent, modes.parents)?;
    if path.is_dir() {
        return Err(during("write", path)(ErrorKind::IsADirectory.into()));
    }
    match write_whole(path, &parent, modes.file, &mut bytes) {
        // Something else has just written it.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        written => written.map_err(during("write", path)),
    }
}

/// The file appears whole or not at all, since a part would be kept for ever.
fn write_whole(path: &Path, parent: &Path, bits: u32, bytes: &mut dyn Read) -> io::Result<()> {
    let mut options = platform::file_options(bits & !SPECIAL);
    options.write(true).create_new(true);
    let mut staged = tempfile::Builder::new().make_in(parent, |staged| options.open(staged))?;
    io::copy(bytes, staged.as_file_mut())?;
    permissions::tighten(staged.path(), bits)?;
    staged.persist_noclobber(path)?;
    Ok(())
}
