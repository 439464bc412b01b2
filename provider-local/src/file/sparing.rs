//! Sparing the old file. A delete leaves it if the user asks for that, or if it is still needed.
//!
//! The delete of a replacement sees only the old arguments, so the plan leaves it a note.

use super::managed::{Managed, Wanted};
use super::mark::Mark;
use super::plan::{Change, FileResource, Origin, PlannedContent};
use crate::content::Content;
use crate::disk::inspect::is_readable_file;
use crate::disk::{Payload, paths};
use std::path::Path;
use tfsdk::prelude::*;

/// Leaves the note, if the new arguments of a replacement call for it.
pub(super) fn plan<R: FileResource>(plan: &mut Plan<R>, change: &Change) {
    let field = Managed::fields();
    let keep_on_destroy = plan.get(R::managed_field().then(field.keep_on_destroy));
    if keep_on_destroy == Known::Value(Some(true))
        || is_source_of(&change.prior, change.content.known())
        || has_doubtful_source(change)
    {
        plan.set_private(field.is_spared, Mark::Set);
    }
}

/// The replacement of a tainted file is planned as a create, which is not shown the old file. So
/// its note names the paths that it needs, for the delete to compare.
pub(super) fn plan_create<R: FileResource>(plan: &mut Plan<R>, content: &PlannedContent) {
    if content.origin != Origin::Source {
        return;
    }
    let field = Managed::fields();
    let source = content.known().and_then(Content::source);
    let mut needed = Vec::from_iter(source.map(Path::to_owned));
    if !source.is_some_and(is_readable_file) {
        let filename = plan.get(R::managed_field().then(field.filename));
        needed.extend(filename.known().as_deref().map(Path::to_owned));
    }
    plan.set_private(field.needed_paths, Some(needed));
}

pub(super) fn file_stays(file: &Managed, wanted: &Wanted) -> bool {
    file.keep_on_destroy == Some(true)
        || file.is_spared.is_set()
        || is_source_of(file, wanted.content.as_ref())
        || is_needed_by_replacement(file)
}

fn is_needed_by_replacement(file: &Managed) -> bool {
    let mut needed = file.needed_paths.iter().flatten();
    needed.any(|path| paths::holds_up(&file.filename, path))
}

fn is_source_of(file: &Managed, content: Option<&Content>) -> bool {
    let source = content.and_then(Content::source);
    source.is_some_and(|source| paths::holds_up(&file.filename, source))
}

/// A source that cannot be read yet may never be, or may be this very file. So the old file is
/// overwritten in place, and not deleted first.
fn has_doubtful_source(change: &Change) -> bool {
    let source = change.content.known().and_then(Content::source);
    change.content.origin == Origin::Source
        && change.keeps_path()
        && !source.is_some_and(is_readable_file)
}
