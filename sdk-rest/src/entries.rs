//! The entries of a JSON object, which can stay text until they are looked at.

use crate::document::Document;
use std::collections::{BTreeMap, btree_map};
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

type Map = BTreeMap<String, Document>;

#[derive(Clone, Debug)]
pub(crate) enum Entries {
    Open(Map),
    /// The text, which is known to parse, and its entries once they are needed. Those take some ten times the room.
    Packed(Arc<str>, OnceLock<Box<Entries>>),
}

impl Entries {
    pub(crate) fn packed(text: &str) -> Self {
        Self::Packed(text.into(), OnceLock::new())
    }

    /// A copy to look into, which leaves this one packed. `None` if it is not packed.
    pub(crate) fn unpacked(&self) -> Option<Self> {
        let Self::Packed(text, _) = self else {
            return None;
        };
        match Document::parse(text.as_bytes()) {
            Ok(Document::Object(entries)) => Some(entries),
            _ => unreachable!("it has been parsed before"),
        }
    }
}

impl Deref for Entries {
    type Target = Map;

    fn deref(&self) -> &Map {
        match self {
            Self::Open(map) => map,
            Self::Packed(_, open) => {
                open.get_or_init(|| self.unpacked().expect("it is packed").into())
            }
        }
    }
}

impl DerefMut for Entries {
    fn deref_mut(&mut self) -> &mut Map {
        if let Some(open) = self.unpacked() {
            *self = open;
        }
        match self {
            Self::Open(map) => map,
            Self::Packed(..) => unreachable!("it is open now"),
        }
    }
}

impl PartialEq for Entries {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Entries {}

impl Hash for Entries {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Map::hash(self.unpacked().as_ref().unwrap_or(self), state);
    }
}

impl FromIterator<(String, Document)> for Entries {
    fn from_iter<I: IntoIterator<Item = (String, Document)>>(entries: I) -> Self {
        Self::Open(Map::from_iter(entries))
    }
}

impl IntoIterator for Entries {
    type Item = (String, Document);
    type IntoIter = btree_map::IntoIter<String, Document>;

    fn into_iter(mut self) -> Self::IntoIter {
        std::mem::take(&mut *self).into_iter()
    }
}
