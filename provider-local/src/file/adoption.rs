//! Adoption. An import stores a file's digests but not its content, which a plan would print. If
//! the configuration describes the same bytes, the first apply takes over its arguments in place.

use super::File;
use super::drift;
use super::managed::{Managed, Record, Wanted};
use super::mark::Mark;
use super::plan::{Bytes, Change, FileResource, digests_field};
use crate::Local;
use crate::digests::Digests;
use crate::disk::inspect;
use crate::mode::Mode;
use std::path::Path;
use tfsdk::prelude::*;

/// The default of both of `local_file`'s modes.
const DEFAULT_MODE: u32 = 0o777;

pub(super) fn import(path: &Path) -> Result<Option<File>> {
    let Some(found) = inspect::file(path)? else {
        return Ok(None);
    };
    Ok(Some(File {
        managed: Managed {
            filename: path.into(),
            digests: found.hashes.into(),
            imported: Mark::Set,
            ..Managed::default()
        },
        content: None,
        file_permission: Mode::of(found.mode.unwrap_or(DEFAULT_MODE)),
        directory_permission: Mode::of(DEFAULT_MODE),
    }))
}

pub(super) fn is_possible(change: &Change) -> bool {
    change.prior.imported.is_set()
        && change.keeps_path()
        && (change.content.is_absent() || change.bytes() == Bytes::Same)
}

pub(super) fn plan<R: FileResource>(plan: &mut Plan<R>, change: &Change) -> Result<()> {
    plan.update_in_place();
    if change.content.record == Record::Seal {
        // The imported digests are about to be withdrawn, so they become unknown.
        plan.set_flattened(digests_field(), &Digests::default())?;
    }
    Ok(())
}

pub(super) fn apply(file: &mut Managed, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
    // While `ignore_changes` hides the content, it is still to be adopted.
    if wanted.content.is_some() {
        file.imported = Mark::Clear;
    }
    match wanted.record {
        // The plan could not compare write-only content with the file.
        Record::Seal => file.create(wanted, cx),
        Record::Digests => adopt_mode(&file.filename, wanted.modes.file, cx),
    }
}

fn adopt_mode(path: &Path, bits: u32, cx: &Context<Local>) -> Result<()> {
    let machine = cx.client();
    machine.disk.adopt_file(path, bits)?;
    drift::settle_mode(path, bits, machine)
}
