//! What the plan of a file adds to the SDK's: early digests, adoption, drift, and sparing the old file.

use super::content::Content;
use super::managed::Managed;
use crate::digests::Digests;
use crate::hashing;
use crate::{Local, paths};
use sha1::Sha1;
use tfsdk::Field;
use tfsdk::prelude::*;

/// The planned content, whichever arguments give it.
pub(super) struct Planned {
    pub(super) content: Known<Option<Content>>,
    pub(super) is_changed: bool,
    pub(super) is_copy: bool,
    pub(super) is_write_only: bool,
}

/// Whether there is nothing to look into, as for most files in most plans.
pub(super) fn is_settled<R: Object>(plan: &Plan<R>, cx: &PlanContext<Local>) -> Result<bool> {
    let is_watched = cx
        .client()
        .is_some_and(|machine| machine.settings.detect_drift);
    Ok(plan.is_destroy()
        || (plan.is_unchanged()
            && !is_watched
            && plan.private(Managed::fields().imported)?.is_none()))
}

pub(super) fn adjust<R: Object>(
    plan: &mut Plan<R>,
    this: Field<R, Managed>,
    prior: Option<Managed>,
    new: Planned,
    cx: &PlanContext<Local>,
) -> Result<()> {
    let (field, settings) = (
        Managed::fields(),
        cx.client().map(|machine| &machine.settings),
    );
    let is_ignored = matches!(new.content, Known::Value(None));
    let content = new.content.known().flatten();
    let Some(prior) = prior else {
        if let Some(content) =
            content.filter(|_| !new.is_copy && settings.is_some_and(|it| it.plan_checksums))
        {
            plan.set_flattened(
                this.then(field.digests),
                &Digests::of(&mut content.open()?)?,
            )?;
        }
        return Ok(());
    };
    let sha1 = || hashing::single::<Sha1>(&mut content.as_ref()?.open().ok()?).ok();
    let has_same_bytes = || sha1().map(|sha1| prior.digests.id.as_option() == Some(&sha1));
    let is_same_path = || {
        plan.get(this.then(field.filename))
            .known()
            .is_some_and(|it| paths::entry(&it) == paths::entry(&prior.filename))
    };
    let adopts = prior.imported.is_some()
        && is_same_path()
        && (is_ignored || has_same_bytes() == Some(true));
    if adopts {
        plan.update_in_place();
        return if new.is_write_only {
            plan.set_flattened(this.then(field.digests), &Digests::default())
        } else {
            Ok(())
        };
    }

    // The SDK would adopt content in place where the state records none, as after `content_wo`.
    let is_stale = new.is_changed || prior.imported.is_some() || prior.has_drifted.is_some();
    let watches_source = new.is_copy && settings.is_some_and(|it| it.detect_drift);
    if !(plan.is_replace() || is_stale || (watches_source && has_same_bytes() == Some(false))) {
        return Ok(());
    }
    // A source that cannot be read yet may never be, or may be this very file.
    let source = content.as_ref().and_then(Content::source);
    let is_needed = source.is_some_and(|source| paths::holds_up(&prior.filename, source))
        || (new.is_copy
            && is_same_path()
            && !source.is_some_and(|it| it.is_file() && std::fs::File::open(it).is_ok()));
    if is_needed || plan.get(this.then(field.keep_on_destroy)) == Known::Value(Some(true)) {
        plan.set_private(field.is_spared, Some(true));
    }
    if !plan.is_replace() {
        plan.force_replace(this.then(field.digests).then(Digests::fields().id));
    }
    Ok(())
}
