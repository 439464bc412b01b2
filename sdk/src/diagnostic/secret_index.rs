//! Finds any of many secrets in a text, at a cost that hardly depends on their number.

use foldhash::fast::FixedState;
use std::collections::{BTreeMap, HashMap};
use std::ops::{Bound, Range};
use std::sync::Arc;

/// Redacting shorter text would garble messages.
pub(super) const SHORTEST: usize = 4;

pub(super) struct SecretIndex {
    /// Each secret, and how many times it has been inserted.
    secrets: BTreeMap<Arc<[u8]>, usize>,
    /// The same for their first bytes, which rule out most places in a text.
    starts: HashMap<[u8; SHORTEST], usize, FixedState>,
}

impl SecretIndex {
    pub(super) const fn new() -> Self {
        Self {
            secrets: BTreeMap::new(),
            starts: HashMap::with_hasher(FixedState::with_seed(0)),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// One that is too short is left out.
    pub(super) fn insert(&mut self, secret: Arc<[u8]>) {
        if let Some(start) = secret.first_chunk() {
            *self.starts.entry(*start).or_default() += 1;
            *self.secrets.entry(secret).or_default() += 1;
        }
    }

    pub(super) fn remove(&mut self, secret: &[u8]) {
        let Some((start, count)) = secret.first_chunk().zip(self.secrets.get_mut(secret)) else {
            return;
        };
        match count {
            2.. => *count -= 1,
            _ => drop(self.secrets.remove(secret)),
        }
        match self.starts.get_mut(start) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(self.starts.remove(start)),
        }
    }

    /// In order. Secrets that overlap make one range, so that no part of either is left showing.
    pub(super) fn find_in(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for start in 0..text.len() {
            let Some(secret) = self.longest_prefix_of(&text[start..]) else {
                continue;
            };
            let end = start + secret.len();
            match found.last_mut() {
                Some(last) if start < last.end => last.end = last.end.max(end),
                _ => found.push(start..end),
            }
        }
        found
    }

    /// A prefix of `text` is also a prefix of all that sorts between the two.
    fn longest_prefix_of(&self, mut text: &[u8]) -> Option<&[u8]> {
        self.starts.get(text.first_chunk()?)?;
        while !text.is_empty() {
            let up_to_text = (Bound::Unbounded, Bound::Included(text));
            let (nearest, _) = self.secrets.range::<[u8], _>(up_to_text).next_back()?;
            if text.starts_with(nearest) {
                return Some(nearest);
            }
            let shared = nearest.iter().zip(text).take_while(|(a, b)| a == b).count();
            text = &text[..shared];
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covers_what_a_plain_search_covers() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = |lengths: Range<usize>| -> Vec<u8> {
            (0..rng.usize(lengths)).map(|_| rng.u8(0..2)).collect()
        };
        for _ in 0..500 {
            let secrets: Vec<_> = (0..12).map(|_| word(SHORTEST..9)).collect();
            let (dropped, kept) = secrets.split_at(4);
            let mut index = SecretIndex::new();
            for secret in &secrets {
                index.insert(secret[..].into());
            }
            for secret in dropped {
                index.remove(secret);
            }

            let text = word(0..40);
            let mut expected = vec![false; text.len()];
            for start in 0..text.len() {
                for secret in kept.iter().filter(|it| text[start..].starts_with(it)) {
                    expected[start..start + secret.len()].fill(true);
                }
            }
            let mut covered = vec![false; text.len()];
            for range in index.find_in(&text) {
                covered[range].fill(true);
            }
            assert_eq!(covered, expected, "{kept:?} in {text:?}");
        }
    }
}
