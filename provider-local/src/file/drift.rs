//! The provider's `detect_drift`: a file is replaced when its mode, or its `source`, has changed.

use super::managed::Managed;
use super::mark::Mark;
use super::plan::{Bytes, Change, Origin};
use crate::disk::permissions;
use crate::mode::Mode;
use crate::{Local, Machine, platform};
use std::path::Path;
use tfsdk::prelude::*;

/// It is not while the provider's settings are unknown.
pub(super) fn is_watched(cx: &PlanContext<Local>) -> bool {
    let machine = cx.client();
    machine.is_some_and(|machine| machine.settings.detect_drift)
}

/// Gives a file exactly the mode of a new one, since any other would count as drift.
pub(super) fn settle_mode(path: &Path, mode_if_new: u32, machine: &Machine) -> Result<()> {
    if machine.settings.detect_drift {
        permissions::set(path, mode_if_new)?;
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
    let metadata = path.metadata().ok()?;
    let actual = platform::mode_of(&metadata)?;
    let is_wrong = metadata.is_file() && actual != machine.less_umask(permission.bits);
    is_wrong.then_some(actual)
}

pub(super) fn needs_repair(change: &Change, cx: &PlanContext<Local>) -> bool {
    change.prior.has_drifted.is_set() || has_source_changed(change, cx)
}

fn has_source_changed(change: &Change, cx: &PlanContext<Local>) -> bool {
    is_watched(cx) && change.content.origin == Origin::Source && change.bytes() == Bytes::Different
}
