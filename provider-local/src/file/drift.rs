//! The provider's `detect_drift`: a file is replaced when its mode, or its `source`, has changed.

use super::managed::Managed;
use super::mark::Mark;
use super::plan::{Bytes, Change, Origin};
use crate::disk::inspect;
use crate::mode::Mode;
use crate::{Local, Machine};
use std::path::Path;
use tfsdk::prelude::*;

/// It is not while the provider's settings are unknown.
pub(super) fn is_watched(cx: &PlanContext<Local>) -> bool {
    let machine = cx.client();
    machine.is_some_and(|machine| machine.settings.detect_drift)
}

/// Gives a file exactly the mode of a new one, since any other would count as drift.
pub(super) fn settle_mode(path: &Path, bits: u32, machine: &Machine) -> Result<()> {
    if machine.settings.detect_drift {
        let disk = &machine.disk;
        disk.set_mode(path, disk.less_umask(bits))?;
    }
    Ok(())
}

/// Marks a file whose mode is wrong, and puts that mode in `permission` for the plan to show.
pub(super) fn note_mode(file: &mut Managed, permission: &mut Mode, machine: &Machine) {
    let Some(actual) = wrong_mode(&file.filename, permission, machine) else {
        file.has_drifted = Mark::Clear;
        return;
    };
    file.has_drifted = Mark::Set;
    // The same bits keep their spelling.
    if actual != permission.bits {
        *permission = Mode::of(actual);
    }
}

fn wrong_mode(path: &Path, permission: &Mode, machine: &Machine) -> Option<u32> {
    if !machine.settings.detect_drift {
        return None;
    }
    let expected = machine.disk.less_umask(permission.bits);
    inspect::file_mode(path).filter(|actual| *actual != expected)
}

pub(super) fn needs_repair(change: &Change, cx: &PlanContext<Local>) -> bool {
    change.prior.has_drifted.is_set() || has_source_changed(change, cx)
}

fn has_source_changed(change: &Change, cx: &PlanContext<Local>) -> bool {
    is_watched(cx) && change.content.origin == Origin::Source && change.bytes() == Bytes::Different
}
