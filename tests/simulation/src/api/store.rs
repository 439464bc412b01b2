//! The objects that the API holds, whose they are, and what they were a moment ago.

use crate::case::NAMES;
use crate::habits::{Habits, Quirk};
use crate::kinds::{Key, Kind, Trait};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use tokio::time::Instant;

/// What no struct has: a value that is lost to an `f64`.
pub(super) const LONG_NUMBER: &str = "#98765432109876543210123";

pub struct Collection {
    pub kind: &'static Kind,
    pub habits: Habits,
    /// All that there have ever been.
    pub objects: Vec<Object>,
    /// From an old name, to the index of an object.
    pub redirects: BTreeMap<String, usize>,
    /// The objects that requests have written in this step, and whose they were then.
    pub written: Vec<(usize, Owner)>,
    /// Whose create each request of this step has carried out.
    pub created: Vec<Owner>,
    last_id: u128,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Stranger,
    Slot(usize),
}

#[derive(Clone, Debug)]
pub struct Object {
    pub owner: Owner,
    /// What strangers last put in the field that no struct has.
    pub unmanaged: Json,
    /// Oldest first. A deleted object's body is null.
    versions: Vec<Version>,
}

#[derive(Clone, Debug)]
pub(super) struct Version {
    pub(super) visible_from: Instant,
    pub(super) key: String,
    pub(super) body: Json,
}

impl Object {
    pub(super) fn latest(&self) -> &Version {
        &self.versions[self.versions.len() - 1]
    }

    /// As a read sees it, with the number of that version.
    pub(super) fn visible(&self) -> Option<(usize, &Version)> {
        let mut versions = self.versions.iter().enumerate().rev();
        let visible = versions.find(|(_, it)| it.visible_from <= Instant::now());
        visible.filter(|(_, it)| !it.body.is_null())
    }

    pub(super) fn visible_versions(&self) -> usize {
        self.versions
            .iter()
            .filter(|it| it.visible_from <= Instant::now())
            .count()
    }

    pub(super) fn revision(&self) -> usize {
        self.versions.len() - 1
    }

    pub fn key(&self) -> &str {
        &self.latest().key
    }

    pub fn body(&self) -> &Json {
        &self.latest().body
    }

    pub fn exists(&self) -> bool {
        !self.body().is_null() && self.body()["status"] != "deleted"
    }

    pub fn has_had_key(&self, key: &str) -> bool {
        self.versions.iter().any(|it| it.key == key)
    }

    /// No client could tell its own object from a stranger's twin, so the stranger gives it another name.
    pub fn abandon(&mut self) {
        self.owner = Owner::Stranger;
        for version in self.versions.iter_mut().filter(|it| !it.body.is_null()) {
            version.body["display_name"] = "abandoned".into();
        }
    }

    /// A change that every read sees at once.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Json)) {
        let mut version = self.latest().clone();
        edit(&mut version.body);
        self.versions.push(version);
    }
}

impl Collection {
    pub(super) fn new(kind: &'static Kind, habits: Habits) -> Self {
        let mut collection = Self {
            kind,
            habits,
            objects: Vec::new(),
            redirects: BTreeMap::new(),
            written: Vec::new(),
            created: Vec::new(),
            last_id: if habits.has(Quirk::LongIds) {
                10u128.pow(20)
            } else {
                0
            },
        };
        for _ in 0..if kind.key == Key::Singleton { 1 } else { 5 } {
            collection.add_strangers();
        }
        collection
    }

    /// Returns its index.
    pub fn add_strangers(&mut self) -> usize {
        let index = self.objects.len();
        let key = match self.kind.key {
            Key::Assigned => self.new_id(),
            Key::Chosen => NAMES[..2]
                .get(index)
                .map_or(format!("n{index}"), |it| it.to_string()),
            Key::Singleton => String::new(),
        };
        let mut body = json!({"display_name": format!("stranger-{index}"), "note": "theirs"});
        for (argument, value) in [
            ("size", json!(1000)),
            ("region", json!("north")),
            ("password", json!("their password")),
        ] {
            if self.kind.has(argument) {
                body[argument] = value;
            }
        }
        self.add(Owner::Stranger, key, body, Instant::now())
    }

    pub(super) fn new_id(&mut self) -> String {
        self.last_id += 1;
        self.last_id.to_string()
    }

    /// Gives the object what the API fills in.
    pub(super) fn add(&mut self, owner: Owner, key: String, mut body: Json, at: Instant) -> usize {
        let index = self.objects.len();
        let unmanaged = json!(format!("unmanaged-{index}"));
        body["unmanaged"] = unmanaged.clone();
        body["quota"] = LONG_NUMBER.into();
        self.add_others_label(&mut body);
        if !self.kind.is(Trait::Entry) {
            body["token"] = format!("hush issued/{index}").into();
        }
        if body["settings"].is_object() {
            body["settings"]["unmanaged"] = true.into();
        }
        for rule in body
            .get_mut("rules")
            .and_then(Json::as_array_mut)
            .into_iter()
            .flatten()
        {
            rule["unmanaged"] = rule["port"].clone();
        }
        self.redirects.remove(&key);
        self.objects.push(Object {
            owner,
            unmanaged,
            versions: vec![Version {
                visible_from: at,
                key,
                body,
            }],
        });
        index
    }

    /// When reads will show what is written now.
    pub(super) fn after_lag(&self) -> Instant {
        Instant::now() + self.habits.lag
    }

    /// A request's change.
    pub(super) fn write(&mut self, index: usize, key: String, body: Json) {
        let visible_from = self.after_lag();
        let object = &mut self.objects[index];
        self.written.push((index, object.owner));
        object.versions.push(Version {
            visible_from,
            key,
            body,
        });
    }

    pub fn find(&self, key: &str) -> Option<usize> {
        let mut objects = self.objects.iter();
        objects.position(|it| it.exists() && it.key() == key)
    }

    /// What is left of an object's body when it is deleted.
    pub fn remains(&self, index: usize) -> Json {
        let mut body = self.objects[index].body().clone();
        if !self.kind.is(Trait::HasStatus) {
            return Json::Null;
        }
        body["status"] = "deleted".into();
        body
    }
}
