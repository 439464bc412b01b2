//! Hashes that values which are alike share, so that matching need not try every pair.

use super::{Attribute, Kind, Place, Shape};
use crate::value::unicode::nfc;
use crate::value::{Value, hash_of};

/// Whether a digest covers values whose type has its own equality.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Counts,
    Ignored,
}

/// The digest of null, and of everything that may be taken for it.
const NOTHING: u64 = 0;

impl Shape {
    /// Values that are alike in any way share this, provided that they are spelt alike or spelling
    /// is ignored. So it leaves out computed and write-only attributes.
    pub(super) fn digest(&self, value: &Value, spelling: Spelling) -> u64 {
        let is_ignored = self.equality.is_some() && spelling == Spelling::Ignored;
        if value.is_null() || self.is_empty(value) || is_ignored {
            return NOTHING;
        }
        match value {
            _ if matches!(self.kind, Kind::Dynamic) => 1,
            Value::String(text) => hash_of(nfc(text)),
            Value::List(_) | Value::Set(_) | Value::Map(_) => self.digest_children(value, spelling),
            _ => hash_of(value),
        }
    }

    fn digest_children(&self, value: &Value, spelling: Spelling) -> u64 {
        let is_left_out =
            |attribute: &Attribute| attribute.shape.computed || attribute.shape.write_only;
        let mut sum: u64 = 1;
        for child in self.children(value) {
            if child.place.attribute().is_some_and(is_left_out) {
                continue;
            }
            let digest = child.shape.digest(child.value, spelling);
            // Addition where the order of the children means nothing.
            sum = match child.place {
                Place::Attribute(_) | Place::Index(_) => hash_of((sum, digest)),
                Place::Key(key) => sum.wrapping_add(hash_of((nfc(key), digest))),
                Place::Member(_) => sum.wrapping_add(digest),
            };
        }
        sum
    }
}
