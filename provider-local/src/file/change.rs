//! The facts that the plan of a file goes by, whichever of the two types it has.

use super::managed::{Managed, Record};
use crate::content::Content;
use crate::digests::Digests;
use crate::disk::{Payload, hashing, paths};
use crate::local_path::LocalPath;
use sha1::Sha1;
use tfsdk::prelude::*;
use tfsdk::{Field, FieldPath};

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
    pub(super) filename: Known<LocalPath>,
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
