//! Puts bytes into a file without damaging it on bad input, or exposing them on the way.

use super::hashing::{CHUNK, Hashes, next_chunk};
use super::paths::{self, during};
use super::payload::Payload;
use super::permissions::{self, Modes, SPECIAL};
use crate::platform;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;

const OWNER_WRITE: u32 = 0o200;

/// Asked before each read. Its error ends the write.
pub(super) type StopCheck<'a> = &'a dyn Fn() -> io::Result<()>;

pub(super) fn write(
    path: &Path,
    payload: &dyn Payload,
    modes: Modes,
    check_stop: StopCheck,
) -> io::Result<Hashes> {
    let source = payload.source();
    let mut input = Input {
        bytes: payload.open()?,
        path: source.unwrap_or(path),
        check_stop,
    };
    // Nothing is touched until the content has proved readable.
    let head = next_chunk(&mut input)?;
    let may_yet_fail = source.is_some() && head.len() == CHUNK;
    let mut input = head.as_slice().chain(input);

    permissions::make_directories(&paths::lexical_parent(path), modes.parents)?;
    let is_own_source = source.is_some_and(|source| platform::is_same_file(source, path));
    let hashes = if is_own_source {
        Hashes::of(&mut input)?
    } else if may_yet_fail && path.is_file() {
        write_staged(path, modes.file, &mut input)?
    } else {
        write_directly(path, modes.file, &mut input)?
    };
    permissions::tighten(path, modes.file)?;
    Ok(hashes)
}

/// Lets the caller end a long copy, and names the file in read errors.
struct Input<'a> {
    bytes: Box<dyn Read + 'a>,
    path: &'a Path,
    check_stop: StopCheck<'a>,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.check_stop)()?;
        self.bytes.read(buffer).map_err(during("read", self.path))
    }
}

fn write_directly(path: &Path, bits: u32, input: &mut dyn Read) -> io::Result<Hashes> {
    fill(path, bits, |file| Hashes::while_copying(input, file))
}

/// Takes in the whole input first, so that a failure to read it leaves the file as it was.
fn write_staged(path: &Path, bits: u32, input: &mut dyn Read) -> io::Result<Hashes> {
    let parent = paths::lexical_parent(path);
    let mut staged = tempfile::tempfile_in(parent).or_else(|_| tempfile::tempfile())?;
    let hashes = Hashes::while_copying(input, &mut staged).map_err(during("stage", path))?;
    staged.rewind()?;
    fill(path, bits, |file| io::copy(&mut staged, file))?;
    Ok(hashes)
}

/// Writes in place, so that an existing file keeps its links and owner. A new one is removed again
/// if `write` fails.
fn fill<T>(
    path: &Path,
    bits: u32,
    write: impl FnOnce(&mut fs::File) -> io::Result<T>,
) -> io::Result<T> {
    let existing = path.metadata().ok();
    let mut file = match &existing {
        Some(metadata) if metadata.is_file() => open_emptied(path, bits, metadata)?,
        _ => open(path, bits).map_err(during("open", path))?,
    };
    let written = write(&mut file).map_err(during("write", path));
    if written.is_err() && existing.is_none() {
        // The write's error is the one to report.
        let _ = path.canonicalize().and_then(fs::remove_file);
    }
    written
}

fn open(path: &Path, bits: u32) -> io::Result<fs::File> {
    let mut options = platform::file_options(bits & !SPECIAL);
    options.write(true).create(true).open(path)
}

/// The mode is narrowed first: if that is not allowed, the old content is still there.
fn open_emptied(path: &Path, bits: u32, existing: &Metadata) -> io::Result<fs::File> {
    let file = open_even_if_read_only(path, bits, existing).map_err(during("open", path))?;
    permissions::change(path, |mode| mode & bits)?;
    file.set_len(0).map_err(during("truncate", path))?;
    Ok(file)
}

/// A read-only file is made writable for just as long as it takes to open it.
fn open_even_if_read_only(path: &Path, bits: u32, existing: &Metadata) -> io::Result<fs::File> {
    let denied = match open(path, bits) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => error,
        other => return other,
    };
    let Some(mode_before) = platform::mode_of(existing) else {
        return Err(denied);
    };
    if permissions::set(path, mode_before | OWNER_WRITE).is_err() {
        return Err(denied);
    }
    let opened = open(path, bits);
    permissions::set(path, mode_before)?;
    opened
}
