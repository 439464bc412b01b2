//! What the plan of a file adds to the SDK's.

use super::change::{Bytes, Change, FileResource, Origin, PlannedContent, digests_field};
use super::managed::{Managed, Record};
use super::mark::Mark;
use crate::Local;
use crate::content::Content;
use crate::digests::Digests;
use crate::disk::Payload;
use crate::disk::inspect::is_readable_file;
use std::path::Path;
use tfsdk::prelude::*;

pub(super) fn adjust<R: FileResource>(plan: &mut Plan<R>, cx: &PlanContext<Local>) -> Result<()> {
    if plan.is_destroy() || is_settled(plan, cx)? {
        return Ok(());
    }
    let content = R::planned_content(plan);
    let Some(prior) = plan.prior()? else {
        note_needed_paths(plan, &content);
        return plan_checksums(plan, &content, cx);
    };
    let change = Change {
        prior: prior.into_managed(),
        filename: plan.get(R::managed_field().then(Managed::fields().filename)),
        content,
    };

    if can_be_adopted(&change) {
        return plan_adoption(plan, &change);
    }
    if !plan.is_replace() && must_be_rewritten(&change, cx) {
        plan.force_replace(digests_field().then(Digests::fields().id));
    }
    if plan.is_replace() && must_spare_old_file(plan, &change) {
        // The delete of a replacement sees only the old arguments.
        plan.set_private(Managed::fields().is_spared, Mark::Set);
    }
    Ok(())
}

/// Whether there is nothing to look into, as for most files in most plans. It decodes no object.
fn is_settled<R: FileResource>(plan: &Plan<R>, cx: &PlanContext<Local>) -> Result<bool> {
    if !plan.is_unchanged() || detects_drift(cx) {
        return Ok(false);
    }
    let imported = plan.private(Managed::fields().imported)?;
    Ok(!imported.is_set())
}

/// The reasons that the SDK cannot see. Where state records no content, as after `content_wo` or an
/// import that cannot be adopted, it would take new content for an update.
fn must_be_rewritten(change: &Change, cx: &PlanContext<Local>) -> bool {
    change.content.is_changed
        || change.prior.imported.is_set()
        || change.prior.has_drifted.is_set()
        || has_source_changed(change, cx)
}

fn has_source_changed(change: &Change, cx: &PlanContext<Local>) -> bool {
    detects_drift(cx)
        && change.content.origin == Origin::Source
        && change.bytes() == Bytes::Different
}

/// It does not while the provider's settings are unknown.
fn detects_drift(cx: &PlanContext<Local>) -> bool {
    let machine = cx.client();
    machine.is_some_and(|machine| machine.settings.detect_drift)
}

/// An import stores a file's digests but not its content, which a plan would print. If the
/// configuration describes the same bytes, the first apply takes over its arguments in place.
fn can_be_adopted(change: &Change) -> bool {
    change.prior.imported.is_set()
        && change.keeps_path()
        && (change.content.is_absent() || change.bytes() == Bytes::Same)
}

fn plan_adoption<R: FileResource>(plan: &mut Plan<R>, change: &Change) -> Result<()> {
    plan.update_in_place();
    if change.content.record == Record::Seal {
        // The imported digests are about to be withdrawn, so they become unknown.
        plan.set_flattened(digests_field(), &Digests::default())?;
    }
    Ok(())
}

/// The old file stays if the new arguments ask for that, or still need it.
fn must_spare_old_file<R: FileResource>(plan: &Plan<R>, change: &Change) -> bool {
    let keep_on_destroy = R::managed_field().then(Managed::fields().keep_on_destroy);
    plan.get(keep_on_destroy) == Known::Value(Some(true))
        || change.prior.is_source_of(change.content.known())
        || has_doubtful_source(change)
}

/// A source that cannot be read yet may never be, or may be this very file. So the old file is
/// overwritten in place, and not deleted first.
fn has_doubtful_source(change: &Change) -> bool {
    let source = change.content.known().and_then(Content::source);
    change.content.origin == Origin::Source
        && change.keeps_path()
        && !source.is_some_and(is_readable_file)
}

/// The replacement of a tainted file is planned as a create, which is not shown the old file. So
/// its note names the paths that it needs, for the delete to compare.
fn note_needed_paths<R: FileResource>(plan: &mut Plan<R>, content: &PlannedContent) {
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

/// The provider's `plan_checksums`: the digests of a new file are known at plan.
fn plan_checksums<R: FileResource>(
    plan: &mut Plan<R>,
    content: &PlannedContent,
    cx: &PlanContext<Local>,
) -> Result<()> {
    let machine = cx.client();
    let is_enabled = machine.is_some_and(|machine| machine.settings.plan_checksums);
    // A source may change between plan and apply.
    if !is_enabled || content.origin == Origin::Source {
        return Ok(());
    }
    let Some(content) = content.known() else {
        return Ok(());
    };
    let digests = Digests::of(&mut content.open()?)?;
    plan.set_flattened(digests_field(), &digests)
}
