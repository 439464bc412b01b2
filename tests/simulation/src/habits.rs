//! The ways in which one collection of an API may behave, none of which its struct declares.

use crate::kinds::{Key, Kind, Trait};
use fastrand::Rng;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    pub update: Update,
    pub creation: Creation,
    pub paging: Paging,
    pub missing: Missing,
    pub mask: Mask,
    /// How long reads take to show a write.
    pub lag: Duration,
    quirks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Update {
    /// As in RFC 7396.
    MergesDeeply,
    /// A nested object or map is replaced whole, and a map may not hold null.
    MergesTopLevel,
    Replaces,
}

/// How it answers a create.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Creation {
    Object,
    OnlyId,
    /// With no object around it.
    BareId,
    OnlyLocation,
    SeeOther,
    Found,
    /// 202, with the object.
    Accepted,
    /// 202, with the ID of a job. Jobs are numbered as objects are.
    Job,
    JobInLocation,
    JobInHeader,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paging {
    None,
    LinkHeader,
    /// Even the last page links to another.
    EndlessLinks,
    NextUrl,
    /// Nothing in a page says that there are more.
    Numbered,
    NumberedWithTotal,
    Cursor,
}

/// How it words the 404 for an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missing {
    OwnWords,
    WordsWithKey,
    /// As for any wrong path.
    Generic,
    Blank,
}

/// What replies have for a secret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mask {
    Omitted,
    Null,
    Empty,
    Stars,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    /// IDs are JSON numbers of 21 digits.
    LongIds,
    /// A create overwrites an object that has its name, and so does a rename.
    Upserts,
    /// An object's old name redirects to it.
    RedirectsOldNames,
    /// It gives ETags, and honours `If-Match` and `If-None-Match`.
    Conditional,
    UpdateAnswersNothing,
    /// An update gives the object a new ID.
    Versions,
    /// An update accepts `note`, and does nothing with it.
    IgnoresNote,
    /// Replies never have the `zone`, nor the `size` of what cannot be updated.
    Reticent,
    /// `revision` is no number.
    OddRevision,
    /// It refuses a body that has a field which cannot be written.
    Strict,
    /// A page after the last is a 404.
    NoPageAfterLast,
    /// A job answers 202 until it is done, and has no status.
    SilentJobs,
    /// The parent has its entries in a map, not an array.
    EntriesInMap,
}

impl Update {
    pub const ALL: &[Self] = &[Self::MergesDeeply, Self::MergesTopLevel, Self::Replaces];
}

impl Creation {
    pub const ALL: &[Self] = &[
        Self::Object,
        Self::Object,
        Self::Object,
        Self::OnlyId,
        Self::BareId,
        Self::OnlyLocation,
        Self::SeeOther,
        Self::Found,
        Self::Accepted,
        Self::Job,
        Self::JobInLocation,
        Self::JobInHeader,
    ];
}

impl Paging {
    pub const ALL: &[Self] = &[
        Self::None,
        Self::LinkHeader,
        Self::EndlessLinks,
        Self::NextUrl,
        Self::Numbered,
        Self::NumberedWithTotal,
        Self::Cursor,
    ];
}

impl Quirk {
    pub const ALL: &[Self] = &[
        Self::LongIds,
        Self::Upserts,
        Self::RedirectsOldNames,
        Self::Conditional,
        Self::UpdateAnswersNothing,
        Self::Versions,
        Self::IgnoresNote,
        Self::Reticent,
        Self::OddRevision,
        Self::Strict,
        Self::NoPageAfterLast,
        Self::SilentJobs,
        Self::EntriesInMap,
    ];

    fn suits(self, kind: &Kind) -> bool {
        match self {
            Self::Versions => kind.key == Key::Assigned,
            Self::EntriesInMap => kind.is(Trait::Entry),
            // Its updates need the revision.
            Self::OddRevision => !kind.is(Trait::Masked),
            // Whoever writes `overlay` says that the API takes back what it gives.
            Self::Strict => !kind.is(Trait::Enveloped) && kind.key != Key::Singleton,
            _ => true,
        }
    }
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Habits {
    pub fn plainest(kind: &Kind) -> Self {
        Self {
            update: kind.updates[0],
            creation: kind.creations[0],
            paging: kind.pagings[0],
            missing: Missing::OwnWords,
            mask: Mask::Omitted,
            lag: Duration::ZERO,
            quirks: 0,
        }
    }

    pub fn random(kind: &Kind, rng: &mut Rng) -> Self {
        use {Mask::*, Missing::*};
        let habits = Self {
            update: pick(rng, kind.updates),
            creation: pick(rng, kind.creations),
            paging: pick(rng, kind.pagings),
            missing: pick(rng, &[OwnWords, WordsWithKey, Generic, Blank]),
            mask: pick(rng, &[Omitted, Null, Empty, Stars]),
            lag: Duration::from_millis(pick(rng, &[0, 0, 300, 2000])),
            quirks: 0,
        };
        let quirks = Quirk::ALL.iter().filter(|it| it.suits(kind));
        quirks
            .filter(|_| rng.u8(..4) == 0)
            .fold(habits, |habits, quirk| habits.with(*quirk))
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks & (1 << quirk as u32) != 0
    }

    #[must_use]
    pub fn with(mut self, quirk: Quirk) -> Self {
        self.quirks |= 1 << quirk as u32;
        self
    }

    /// Each way to make one habit plainer.
    pub(crate) fn plainer(self, kind: &Kind) -> Vec<Self> {
        let plainest = Self::plainest(kind);
        let mut all = vec![self; 6];
        all[0].update = plainest.update;
        all[1].creation = plainest.creation;
        all[2].paging = plainest.paging;
        all[3].missing = plainest.missing;
        all[4].mask = plainest.mask;
        all[5].lag = plainest.lag;
        all.extend(Quirk::ALL.iter().map(|quirk| Self {
            quirks: self.quirks & !(1 << *quirk as u32),
            ..self
        }));
        all.retain(|it| *it != self);
        all
    }
}

impl std::fmt::Display for Habits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quirks = Vec::from_iter(Quirk::ALL.iter().filter(|it| self.has(**it)));
        write!(
            f,
            "{:?}, create {:?}, paging {:?}, 404 {:?}, mask {:?}, lag {:?}, {quirks:?}",
            self.update, self.creation, self.paging, self.missing, self.mask, self.lag
        )
    }
}
