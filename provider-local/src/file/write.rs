//! Puts bytes into a file without damaging it on bad input, or exposing them on the way.

use super::content::Content;
use crate::digests::{CHUNK, Digests, next_chunk};
use crate::mode::{self, SPECIAL};
use crate::paths::{self, during};
use crate::{Local, platform};
use std::fs;
use std::io::{self, Read, Seek};
use std::path::Path;
use tfsdk::Context;

/// Lets Ctrl-C end a long copy, and names the file in read errors.
struct Input<'a> {
    bytes: Box<dyn Read + 'a>,
    path: &'a Path,
    cx: &'a Context<Local>,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cx
            .check_interrupted()
            .map_err(|error| io::Error::other(error.to_string()))?;
        self.bytes.read(buffer).map_err(during("read", self.path))
    }
}

/// Takes away every bit that was not asked for, and adds the special ones that were.
pub(super) fn tighten(path: &Path, bits: u32) -> io::Result<()> {
    mode::change(path, |mode| (mode | SPECIAL) & bits)
}

pub(super) fn write(
    path: &Path,
    content: &Content,
    [bits, directory_bits]: [u32; 2],
    cx: &Context<Local>,
) -> io::Result<Digests> {
    let mut input = Input {
        bytes: content.open()?,
        path: content.source().unwrap_or(path),
        cx,
    };
    // Nothing is touched until the content has proved readable.
    let head = next_chunk(&mut input)?;
    let may_yet_fail = content.source().is_some() && head.len() == CHUNK;
    let mut input = head.as_slice().chain(input);
    let parent = paths::lexical_parent(path);
    mode::make_directories(&parent, directory_bits)?;

    let digests = if content
        .source()
        .is_some_and(|source| platform::is_same_file(source, path))
    {
        Digests::of(&mut input)?
    } else if may_yet_fail && path.is_file() {
        let mut staged =
            tempfile::tempfile_in(Path::new(".").join(parent)).or_else(|_| tempfile::tempfile())?;
        let digests =
            Digests::while_copying(&mut input, &mut staged).map_err(during("stage", path))?;
        staged.rewind()?;
        fill(path, bits, |file| {
            io::copy(&mut staged, file).map(|_| digests)
        })?
    } else {
        fill(path, bits, |file| Digests::while_copying(&mut input, file))?
    };
    tighten(path, bits).map(|()| digests)
}

/// Writes in place, so that an existing file keeps its links and owner.
fn fill(
    path: &Path,
    bits: u32,
    write: impl FnOnce(&mut fs::File) -> io::Result<Digests>,
) -> io::Result<Digests> {
    let existing = path.metadata().ok();
    let open = || {
        platform::creating(bits & !SPECIAL)
            .0
            .write(true)
            .create(true)
            .open(path)
    };
    let mode_before = existing
        .as_ref()
        .filter(|it| it.is_file())
        .and_then(platform::mode_of);
    let mut file = match (open(), mode_before) {
        (Err(denied), Some(mode)) if denied.kind() == io::ErrorKind::PermissionDenied => {
            mode::change(path, |_| mode | 0o200)
                .map_err(|_| denied)
                .and_then(|()| {
                    let opened = open();
                    mode::change(path, |_| mode).and(opened)
                })
        }
        (opened, _) => opened,
    }
    .map_err(during("open", path))?;
    if existing.as_ref().is_some_and(fs::Metadata::is_file) {
        mode::change(path, |mode| mode & bits)?;
        file.set_len(0).map_err(during("truncate", path))?;
    }
    write(&mut file)
        .map_err(during("write", path))
        .inspect_err(|_| {
            if existing.is_none() {
                let _ = path.canonicalize().and_then(fs::remove_file);
            }
        })
}
