//! The entries of a map, or the attributes of an object.

use super::Value;
use smol_str::SmolStr;
use std::fmt;
use std::sync::Arc;

/// Sorted by key, with no key twice.
type Entries = Vec<(SmolStr, Value)>;

/// Up to this many, going through the keys beats a binary search, since most differ in length.
const FEW_ENTRIES: usize = 32;

/// The entries of a map, or the attributes of an object, in order of their keys.
///
/// ```
/// use tfsdk::value::{Map, Value};
///
/// let mut tags = Map::from_iter([("team", Value::from("web"))]);
/// tags.insert("stage", "test".into());
/// assert_eq!(Vec::from_iter(tags.keys()), ["stage", "team"]);
/// ```
///
/// Copies share their entries until one is changed. Inserting or removing moves the entries after
/// that one, so build a large map with `collect` or `extend`.
// A plan holds each object several times, so it is one flat block, with its short keys inline.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Map(Arc<Entries>);

impl Map {
    /// No entries.
    pub fn new() -> Self {
        Self::default()
    }

    fn own_entries(&mut self) -> &mut Entries {
        Arc::make_mut(&mut self.0)
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        if self.len() <= FEW_ENTRIES {
            self.0.iter().position(|(own, _)| own == key)
        } else {
            self.search(key).ok()
        }
    }

    fn search(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(key))
    }

    /// How many entries it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has an entry of that key, which may be null.
    pub fn contains_key(&self, key: &str) -> bool {
        self.index_of(key).is_some()
    }

    /// The value of that key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.get_key_value(key).map(|(_, value)| value)
    }

    /// The key as it is held here, and its value.
    pub(super) fn get_key_value(&self, key: &str) -> Option<(&str, &Value)> {
        let (key, value) = &self.0[self.index_of(key)?];
        Some((key, value))
    }

    /// The value of that key, for changing it.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let index = self.index_of(key)?;
        Some(&mut self.own_entries()[index].1)
    }

    /// Sets the value of that key, and returns the one before.
    pub fn insert(&mut self, key: impl AsRef<str>, value: Value) -> Option<Value> {
        match self.search(key.as_ref()) {
            Ok(index) => Some(std::mem::replace(&mut self.own_entries()[index].1, value)),
            Err(index) => {
                self.own_entries().insert(index, entry((key, value)));
                None
            }
        }
    }

    /// Takes out the entry of that key.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let index = self.index_of(key)?;
        Some(self.own_entries().remove(index).1)
    }

    /// Drops the entries that fail `test`.
    pub fn retain(&mut self, mut test: impl FnMut(&str, &Value) -> bool) {
        self.own_entries().retain(|(key, value)| test(key, value));
    }

    /// Each key and its value.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }

    /// Each key, and its value for changing it.
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (&str, &mut Value)> {
        let entries = self.own_entries().iter_mut();
        entries.map(|(key, value)| (&**key, value))
    }

    /// The keys.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.iter().map(|(key, _)| key)
    }

    /// The values.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    /// The values, for changing them.
    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Value> {
        self.iter_mut().map(|(_, value)| value)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Of two entries with one key, the later stays.
impl<K: AsRef<str>> Extend<(K, Value)> for Map {
    fn extend<I: IntoIterator<Item = (K, Value)>>(&mut self, entries: I) {
        let own = self.own_entries();
        own.extend(entries.into_iter().map(entry));
        put_in_order(own);
    }
}

fn entry((key, value): (impl AsRef<str>, Value)) -> (SmolStr, Value) {
    (SmolStr::new(key), value)
}

fn put_in_order(entries: &mut Entries) {
    if entries.is_sorted_by(|a, b| a.0 < b.0) {
        return;
    }
    // The sort is stable and `dedup` keeps the first, so the latest must come first.
    entries.reverse();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries.dedup_by(|a, b| a.0 == b.0);
}

impl<K: AsRef<str>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries.into_iter().map(entry));
        put_in_order(&mut entries);
        Self(Arc::new(entries))
    }
}

impl<const N: usize> From<[(String, Value); N]> for Map {
    fn from(entries: [(String, Value); N]) -> Self {
        Self::from_iter(entries)
    }
}

impl<'a> IntoIterator for &'a Map {
    type Item = (&'a str, &'a Value);
    type IntoIter = Box<dyn Iterator<Item = Self::Item> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

impl IntoIterator for Map {
    type Item = (String, Value);
    type IntoIter = std::vec::IntoIter<(String, Value)>;

    fn into_iter(self) -> Self::IntoIter {
        let entries = Arc::unwrap_or_clone(self.0).into_iter();
        Vec::from_iter(entries.map(|(key, value)| (key.into(), value))).into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn acts_as_a_btree_map_and_leaves_its_copies_alone() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut map, mut model) = (Map::new(), BTreeMap::new());
        for step in 0..3000 {
            // Short keys and long ones, and at times more than are few.
            let mut any_key = || format!("{}{}", "é".repeat(rng.usize(0..2) * 20), rng.u8(0..40));
            let (key, other, value) = (any_key(), any_key(), Value::from(step));
            let (copy, before) = (map.clone(), model.clone());
            match rng.u8(0..100) {
                0 => {
                    map.retain(|own, _| own < &*key);
                    model.retain(|own, _| *own < key);
                }
                1..30 => assert_eq!(map.remove(&key), model.remove(&key)),
                30..50 => assert_eq!(
                    map.get_mut(&key).map(std::mem::take),
                    model.get_mut(&key).map(std::mem::take)
                ),
                50..70 => {
                    let more = [
                        (key.clone(), Value::Null),
                        (other, true.into()),
                        (key, value),
                    ];
                    map.extend(more.clone());
                    model.extend(more);
                }
                _ => assert_eq!(map.insert(&key, value.clone()), model.insert(key, value)),
            }
            assert!(model.iter().all(|(key, value)| map.get(key) == Some(value)));
            assert_eq!(Vec::from_iter(map.clone()), Vec::from_iter(model.clone()));
            assert_eq!(Vec::from_iter(copy), Vec::from_iter(before));
        }
    }
}
