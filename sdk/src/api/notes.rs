use crate::sync::lock;
use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
use std::sync::Mutex;

/// What code that serves many types remembers of one resource instance, beside its struct.
///
/// Notes are kept in private state, also by a create, update or delete that fails.
#[derive(Default)]
pub struct Notes(Mutex<Map<String, Json>>);

impl Notes {
    /// `None` if there is no such note, or if it is no `T`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(lock(&self.0).get(name)?).ok()
    }

    /// Adds or changes a note.
    pub fn set(&self, name: &str, note: impl Serialize) {
        let note = serde_json::to_value(note).unwrap_or_default();
        lock(&self.0).insert(name.to_owned(), note);
    }

    /// Removes a note.
    pub fn remove(&self, name: &str) {
        lock(&self.0).remove(name);
    }

    pub(crate) fn replace_all(&self, notes: Map<String, Json>) {
        *lock(&self.0) = notes;
    }

    pub(crate) fn all(&self) -> Map<String, Json> {
        lock(&self.0).clone()
    }
}
