//! What the plan of a file adds to the SDK's, and the facts that it goes by.

use super::managed::{Managed, Record};
use super::{adoption, drift, early_checksums, sparing};
use crate::Local;
use crate::content::Content;
use crate::digests::Digests;
use crate::disk::{Payload, hashing, paths};
use crate::local_path::LocalPath;
use sha1::Sha1;
use tfsdk::prelude::*;
use tfsdk::{Field, FieldPath};

pub(super) fn adjust<R: FileResource>(plan: &mut Plan<R>, cx: &PlanContext<Local>) -> Result<()> {
    if plan.is_destroy() || is_settled(plan, cx)? {
        return Ok(());
    }
    let content = R::planned_content(plan);
    let Some(prior) = plan.prior()? else {
        sparing::plan_create(plan, &content);
        return early_checksums::plan(plan, &content, cx);
    };
    let change = Change {
        prior: prior.into_managed(),
        filename: plan.get(R::managed_field().then(Managed::fields().filename)),
        content,
    };

    if adoption::is_possible(&change) {
        return adoption::plan(plan, &change);
    }
    if !plan.is_replace() && must_be_rewritten(&change, cx) {
        plan.force_replace(digests_field().then(Digests::fields().id));
    }
    if plan.is_replace() {
        sparing::plan(plan, &change);
    }
    Ok(())
}

/// Whether there is nothing to look into, as for most files in most plans. It decodes no object.
fn is_settled<R: FileResource>(plan: &Plan<R>, cx: &PlanContext<Local>) -> Result<bool> {
    if !plan.is_unchanged() || drift::is_watched(cx) {
        return Ok(false);
    }
    let imported = plan.private(Managed::fields().imported)?;
    Ok(!imported.is_set())
}

/// The reasons that the SDK cannot see. Where state records no content, as after `content_wo` or an
/// import that cannot be adopted, it would take new content for an update.
fn must_be_rewritten(change: &Change, cx: &PlanContext<Local>) -> bool {
    change.content.is_changed || change.prior.imported.is_set() || drift::needs_repair(change, cx)
}

/// Where a file type keeps what its plan goes by.
pub(super) trait FileResource: Object {
    fn managed_field() -> Field<Self, Managed>;
    fn into_managed(self) -> Managed;
    fn planned_content(plan: &Plan<Self>) -> PlannedContent;
}

pub(super) fn digests_field<R: FileResource>() -> FieldPath<R, Digests> {
    R::managed_field().then(Managed::fields().digests)
}

/// The planned content, whichever arguments give it.
pub(super) struct PlannedContent {
    pub(super) value: Known<Option<Content>>,
    pub(super) is_changed: bool,
    pub(super) origin: Origin,
    pub(super) record: Record,
}

impl PlannedContent {
    pub(super) fn known(&self) -> Option<&Content> {
        match &self.value {
            Known::Value(content) => content.as_ref(),
            Known::Unknown => None,
        }
    }

    /// It is when `ignore_changes` hides it, or when it is write-only.
    pub(super) fn is_absent(&self) -> bool {
        matches!(self.value, Known::Value(None))
    }
}

/// Where the bytes come from, which is known even when the content is not.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Inline,
    Source,
}

impl Origin {
    pub(super) fn of<R: Object, T>(plan: &Plan<R>, source: FieldPath<R, T>) -> Self {
        if plan.is_configured(source) {
            Self::Source
        } else {
            Self::Inline
        }
    }
}

/// A file in state, beside what is planned for it.
pub(super) struct Change {
    pub(super) prior: Managed,
    filename: Known<LocalPath>,
    pub(super) content: PlannedContent,
}

/// How the planned bytes compare with those that state records.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bytes {
    Same,
    Different,
    /// The content is absent, unknown or unreadable.
    Unknown,
}

impl Change {
    /// Whether both filenames mean one file, however they are spelt.
    pub(super) fn keeps_path(&self) -> bool {
        match &self.filename {
            Known::Value(filename) => paths::entry(filename) == paths::entry(&self.prior.filename),
            Known::Unknown => false,
        }
    }

    /// Reads the whole content, so ask this last.
    pub(super) fn bytes(&self) -> Bytes {
        let Some(content) = self.content.known() else {
            return Bytes::Unknown;
        };
        match content.open().and_then(hashing::single::<Sha1>) {
            Ok(sha1) if self.prior.digests.id.as_option() == Some(&sha1) => Bytes::Same,
            Ok(_) => Bytes::Different,
            Err(_) => Bytes::Unknown,
        }
    }
}
