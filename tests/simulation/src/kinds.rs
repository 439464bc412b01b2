//! What each of the [resources](crate::resources) declares of its API. All else is left to the habits.

use crate::habits::{Creation, Paging, Update};

#[derive(Debug)]
pub struct Kind {
    /// Its type is this after `sim_`.
    pub name: &'static str,
    /// The last segment of its collection's path.
    pub collection: &'static str,
    pub key: Key,
    pub arguments: &'static [&'static str],
    pub updates: &'static [Update],
    pub creations: &'static [Creation],
    pub pagings: &'static [Paging],
    pub traits: &'static [Trait],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    /// The API chooses the `id`.
    Assigned,
    /// The user chooses the `name`.
    Chosen,
    Singleton,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    /// It has the argument `zone`.
    InZone,
    Renamable,
    /// Its struct says that updates erase what they leave out.
    DeclaresErasing,
    /// Bodies are in `data`, and in camel case.
    Enveloped,
    OnlyListed,
    NeverUpdated,
    /// It is busy for a while after each write, and stays readable after a delete.
    HasStatus,
    NeverDeleted,
    HasDefaultTag,
    /// It is an entry in the body of one parent.
    Entry,
    /// `note` and `members` have paths of their own.
    InParts,
    /// An update has a mask, and the revision that it is for.
    Masked,
    JsonPatched,
    /// Bodies say that it is gone or that a request has failed, and statuses do not.
    HasSigns,
    /// Others own one of its labels.
    SharesLabels,
}

const BASICS: &[&str] = &["display_name", "note", "labels"];
const FIELDS: &[&str] = &[
    "display_name",
    "note",
    "labels",
    "size",
    "region",
    "locked",
    "host",
    "format",
    "settings",
    "rules",
    "password",
    "key",
];
const MERGING: &[Update] = &[Update::MergesDeeply, Update::MergesTopLevel];
const ERASING: &[Update] = &[Update::Replaces, Update::Replaces, Update::MergesDeeply];

const PLAIN: Kind = Kind {
    name: "plain",
    collection: "plains",
    key: Key::Assigned,
    arguments: BASICS,
    updates: Update::ALL,
    creations: Creation::ALL,
    pagings: Paging::ALL,
    traits: &[],
};

const SINGLETON: Kind = Kind {
    collection: "settings",
    key: Key::Singleton,
    updates: &[Update::Replaces],
    traits: &[Trait::DeclaresErasing, Trait::NeverDeleted],
    ..PLAIN
};

pub const KINDS: &[Kind] = &[
    Kind {
        arguments: FIELDS,
        traits: &[Trait::InZone, Trait::HasDefaultTag],
        ..PLAIN
    },
    Kind {
        name: "named",
        collection: "nameds",
        key: Key::Chosen,
        arguments: FIELDS,
        updates: MERGING,
        traits: &[Trait::Renamable],
        ..PLAIN
    },
    Kind {
        name: "put",
        collection: "puts",
        key: Key::Chosen,
        arguments: FIELDS,
        updates: &[Update::Replaces],
        traits: &[Trait::DeclaresErasing],
        ..PLAIN
    },
    Kind {
        name: "overlaid",
        collection: "overlaids",
        arguments: FIELDS,
        updates: ERASING,
        traits: &[Trait::DeclaresErasing, Trait::Enveloped],
        ..PLAIN
    },
    Kind {
        name: "listed",
        collection: "listeds",
        traits: &[Trait::InZone, Trait::OnlyListed],
        ..PLAIN
    },
    Kind {
        name: "secret",
        collection: "secrets",
        key: Key::Chosen,
        arguments: FIELDS,
        updates: ERASING,
        pagings: &[Paging::Numbered, Paging::NumberedWithTotal],
        traits: &[Trait::DeclaresErasing, Trait::OnlyListed],
        ..PLAIN
    },
    Kind {
        name: "batched",
        collection: "batcheds",
        pagings: &[Paging::Cursor],
        ..PLAIN
    },
    Kind {
        name: "frozen",
        collection: "frozens",
        arguments: &["display_name", "size"],
        traits: &[Trait::InZone, Trait::NeverUpdated],
        ..PLAIN
    },
    Kind {
        name: "waited",
        collection: "waiteds",
        traits: &[Trait::HasStatus],
        ..PLAIN
    },
    Kind {
        name: "queued",
        collection: "queueds",
        creations: &[Creation::Job, Creation::JobInLocation],
        ..PLAIN
    },
    Kind {
        name: "monitored",
        collection: "monitoreds",
        creations: &[Creation::JobInLocation, Creation::JobInHeader],
        ..PLAIN
    },
    Kind {
        name: "formed",
        collection: "formeds",
        key: Key::Chosen,
        updates: MERGING,
        traits: &[Trait::NeverDeleted],
        ..PLAIN
    },
    Kind {
        name: "entry",
        collection: "books",
        key: Key::Chosen,
        updates: MERGING,
        traits: &[Trait::Entry],
        ..PLAIN
    },
    Kind {
        name: "line",
        collection: "pages",
        key: Key::Chosen,
        updates: MERGING,
        traits: &[Trait::Entry, Trait::JsonPatched],
        ..PLAIN
    },
    Kind {
        name: "parted",
        collection: "parteds",
        arguments: &["display_name", "note", "members"],
        updates: MERGING,
        traits: &[Trait::InParts],
        ..PLAIN
    },
    Kind {
        name: "masked",
        collection: "maskeds",
        arguments: FIELDS,
        updates: &[Update::MergesTopLevel],
        traits: &[Trait::Masked],
        ..PLAIN
    },
    Kind {
        name: "patched",
        collection: "patcheds",
        arguments: FIELDS,
        updates: &[Update::MergesDeeply],
        traits: &[Trait::JsonPatched],
        ..PLAIN
    },
    Kind {
        name: "signed",
        collection: "signeds",
        key: Key::Chosen,
        traits: &[Trait::HasSigns],
        ..PLAIN
    },
    Kind {
        name: "scheduled",
        collection: "scheduleds",
        arguments: &["display_name", "labels", "schedule"],
        traits: &[Trait::SharesLabels],
        ..PLAIN
    },
    Kind {
        name: "left",
        arguments: &["display_name"],
        ..SINGLETON
    },
    Kind {
        name: "right",
        arguments: &["note"],
        ..SINGLETON
    },
];

impl Kind {
    pub fn type_name(&self) -> String {
        format!("sim_{}", self.name)
    }

    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn has(&self, argument: &str) -> bool {
        self.arguments.contains(&argument)
    }

    /// The attribute that holds its key.
    pub fn key_name(&self) -> &'static str {
        match self.key {
            Key::Chosen => "name",
            Key::Assigned | Key::Singleton => "id",
        }
    }

    pub fn import_id(&self, key: &str) -> String {
        if self.is(Trait::InZone) && !self.is(Trait::NeverUpdated) {
            format!("z/{key}")
        } else if self.is(Trait::Entry) {
            format!("parent/{key}")
        } else {
            key.to_owned()
        }
    }
}
