//! The entries of a map, or the attributes of an object.

use super::Value;
use super::unicode::nfc;
use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};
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
#[derive(Clone, Default)]
pub struct Map(Arc<Shared>);

#[derive(Clone, Default)]
struct Shared {
    entries: Entries,
    unnormalised: Unnormalised,
}

/// Each key that came in another form than NFC, after that form. It may have been removed since.
#[derive(Clone, Default)]
struct Unnormalised(BTreeSet<(String, SmolStr)>);

impl Unnormalised {
    fn noting(&mut self, key: &str) -> SmolStr {
        if !key.is_ascii() && nfc(key) != key {
            self.0.insert((nfc(key).into_owned(), key.into()));
        }
        key.into()
    }

    fn spellings_of(&self, form: &str) -> impl Iterator<Item = &str> {
        let from_here = self.0.range((form.to_owned(), SmolStr::default())..);
        let same = from_here.take_while(move |(own, _)| own == form);
        same.map(|(_, key)| &**key)
    }
}

impl Map {
    /// No entries.
    pub fn new() -> Self {
        Self::default()
    }

    fn own_entries(&mut self) -> &mut Entries {
        &mut Arc::make_mut(&mut self.0).entries
    }

    fn entries(&self) -> &[(SmolStr, Value)] {
        &self.0.entries
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        if self.len() <= FEW_ENTRIES {
            self.entries().iter().position(|(own, _)| own == key)
        } else {
            self.search(key).ok()
        }
    }

    fn search(&self, key: &str) -> Result<usize, usize> {
        self.entries()
            .binary_search_by(|(own, _)| own.as_str().cmp(key))
    }

    /// How many entries it has.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    /// Whether it has an entry of that key, which may be null.
    pub fn contains_key(&self, key: &str) -> bool {
        self.index_of(key).is_some()
    }

    /// The value of that key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(&self.entries()[self.index_of(key)?].1)
    }

    /// The entry whose key is `key`, once both are normalised.
    pub(crate) fn find_entry(&self, key: &str) -> Option<(&str, &Value)> {
        let index = match self.index_of(key) {
            None if !key.is_ascii() => self.index_of_normal_form(&nfc(key)),
            exact => exact,
        };
        let (key, value) = &self.entries()[index?];
        Some((key, value))
    }

    fn index_of_normal_form(&self, form: &str) -> Option<usize> {
        let mut spellings = std::iter::once(form).chain(self.0.unnormalised.spellings_of(form));
        spellings.find_map(|key| self.index_of(key))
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
                let own = Arc::make_mut(&mut self.0);
                let key = own.unnormalised.noting(key.as_ref());
                own.entries.insert(index, (key, value));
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
        self.entries().iter().map(|(key, value)| (&**key, value))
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

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.entries() == other.entries()
    }
}

impl Eq for Map {}

impl Hash for Map {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entries().hash(state);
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
        let own = Arc::make_mut(&mut self.0);
        let last_old = own.entries.len().saturating_sub(1);
        let entry = |(key, value): (K, _)| (own.unnormalised.noting(key.as_ref()), value);
        own.entries.extend(entries.into_iter().map(entry));
        if !own.entries[last_old..].is_sorted_by(|a, b| a.0 < b.0) {
            put_in_order(&mut own.entries);
        }
    }
}

fn put_in_order(entries: &mut Entries) {
    // The sort is stable and `dedup` keeps the first, so the latest must come first.
    entries.reverse();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries.dedup_by(|a, b| a.0 == b.0);
}

impl<K: AsRef<str>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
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
        let entries = Arc::unwrap_or_clone(self.0).entries.into_iter();
        Vec::from_iter(entries.map(|(key, value)| (key.into(), value))).into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn an_entry_is_found_by_either_form_of_its_key_also_after_a_change() {
        let (composed, decomposed) = ("\u{e9}", "e\u{301}");
        for (held, asked) in [(composed, decomposed), (decomposed, composed)] {
            let mut map = Map::from_iter([("o\u{308}", Value::Null)]);
            assert_eq!(map.find_entry(asked), None);
            map.insert(held, true.into());
            assert_eq!(map.find_entry(asked), Some((held, &true.into())));
            assert_eq!(map.find_entry("\u{f6}"), Some(("o\u{308}", &Value::Null)));
        }
    }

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
