//! Hashes that values which are alike share, so that matching need not try every pair.

use super::untyped::untyped_digest;
use super::{Attribute, Kind, Place, Shape};
use crate::value::unicode::{nfc, normalised};
use crate::value::{Value, hash_of};
use std::collections::{HashMap, HashSet};

/// Whether a digest covers how a value is written, where its type has its own equality.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Counts,
    Ignored,
}

/// The digest of null, and of everything that may be taken for it.
const NOTHING: u64 = 0;

/// Values of one shape, by what they mean.
pub(crate) struct Index<'a> {
    shape: &'a Shape,
    buckets: HashMap<u64, Vec<&'a Value>>,
}

impl<'a> Index<'a> {
    /// All that are like `value` in any way, and perhaps others.
    pub(crate) fn candidates(&self, value: &Value) -> &[&'a Value] {
        let digest = self.shape.digest_of(value);
        self.buckets.get(&digest).map_or(&[], Vec::as_slice)
    }
}

impl Shape {
    pub(crate) fn index_by_meaning<'a>(
        &'a self,
        values: impl IntoIterator<Item = &'a Value>,
    ) -> Index<'a> {
        let mut buckets = HashMap::<u64, Vec<_>>::new();
        for value in values {
            buckets
                .entry(self.digest_of(value))
                .or_default()
                .push(value);
        }
        Index {
            shape: self,
            buckets,
        }
    }

    /// A number that known values share if they [mean the same](Self::means_same), by which to index them.
    /// Others may share it too. It differs between releases, so do not store it.
    pub fn digest_of(&self, value: &Value) -> u64 {
        self.digest(value, Spelling::Ignored)
    }

    /// For each of `values`, the index of the first of `others` that [means the same](Self::means_same).
    pub fn positions_in(&self, values: &[Value], others: &[Value]) -> Vec<Option<usize>> {
        // An unknown may be like anything.
        let are_known = values.iter().chain(others).all(Value::is_wholly_known);
        let digest = |value| are_known.then(|| self.digest_of(value));
        let mut buckets = HashMap::<_, Vec<_>>::new();
        for (index, other) in others.iter().enumerate() {
            buckets.entry(digest(other)).or_default().push(index);
        }
        let position = |value| {
            let mut candidates = buckets.get(&digest(value))?.iter().copied();
            candidates.find(|index| self.means_same(value, &others[*index]))
        };
        values.iter().map(position).collect()
    }

    /// Values that are alike in any way share this, provided that they are spelt alike or spelling
    /// is ignored. So it leaves out computed and write-only attributes.
    pub(super) fn digest(&self, value: &Value, spelling: Spelling) -> u64 {
        if value.is_null() || self.is_empty(value) || self.is_unset_zero(value) {
            return NOTHING;
        }
        if self.equality.is_some() && spelling == Spelling::Ignored {
            return self.digest_meaning(value);
        }
        match value {
            _ if matches!(self.kind, Kind::Dynamic) => untyped_digest(value),
            Value::String(text) => hash_of(nfc(text)),
            Value::List(_) | Value::Set(_) | Value::Map(_) => self.digest_children(value, spelling),
            _ => hash_of(value),
        }
    }

    /// An author's own equality tells nothing about a value but by comparing it.
    fn digest_meaning(&self, value: &Value) -> u64 {
        let form = self.canonical_form.as_ref().filter(|_| self.is_primitive());
        let canonical = form.and_then(|form| form(&normalised(value)));
        canonical.map_or(NOTHING, hash_of)
    }

    fn digest_children(&self, value: &Value, spelling: Spelling) -> u64 {
        let is_left_out =
            |attribute: &Attribute| attribute.shape.computed || attribute.shape.write_only;
        let mut sum: u64 = 1;
        let mut members = HashSet::new();
        for child in self.children(value) {
            if child.place.attribute().is_some_and(is_left_out) || self.drops_entry(child.value) {
                continue;
            }
            let digest = child.shape.digest(child.value, spelling);
            // Addition where the order of the children means nothing.
            sum = match child.place {
                Place::Index(_) if self.unordered => sum.wrapping_add(digest),
                Place::Attribute(_) | Place::Index(_) => hash_of((sum, digest)),
                Place::Key(key) => sum.wrapping_add(hash_of((nfc(key), digest))),
                Place::Member(_) if members.insert(digest) => sum.wrapping_add(digest),
                Place::Member(_) => sum,
            };
        }
        sum
    }
}
