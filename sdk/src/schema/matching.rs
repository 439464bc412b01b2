//! Gives elements of one collection partners in another, in about linear time. What makes two
//! elements partners is the caller's test; `pairing` says which tests serve which purpose.

use super::digest::Spelling;
use super::{Attribute, Shape};
use crate::value::{Value, hash_of};
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

/// How many pairs may be undone in a row to make room for one more.
const MAX_DISPLACEMENTS: usize = 16;

/// Whether an element on the left and one on the right may be partners.
pub(crate) type Test<'a> = &'a dyn Fn(&Value, &Value) -> bool;

/// `None` leaves the element out of a round.
type Digest<'a> = &'a dyn Fn(&Value, Spelling) -> Option<u64>;

/// Pairs made by one method stand; later methods see only the elements that are left.
pub(super) struct Matching<'a> {
    left: &'a [Value],
    right: &'a [Value],
    right_of: Vec<Option<usize>>,
    left_of: Vec<Option<usize>>,
    /// The elements on the right whose pairs the current round may not undo.
    is_settled: Vec<bool>,
}

/// The elements on the right that share a digest.
#[derive(Default)]
struct Bucket {
    members: Vec<usize>,
    /// How many at the front have partners, and need not be looked at again.
    taken: usize,
}

impl Bucket {
    fn maybe_free(&self) -> &[usize] {
        &self.members[self.taken..]
    }
}

/// One search for a partner.
struct Search<'s> {
    bucket: &'s Bucket,
    test: Test<'s>,
    /// The elements on the right whose partners could not be moved.
    stuck: &'s mut HashSet<usize>,
}

impl<'a> Matching<'a> {
    pub(super) fn new(left: &'a [Value], right: &'a [Value]) -> Self {
        Self {
            left,
            right,
            right_of: vec![None; left.len()],
            left_of: vec![None; right.len()],
            is_settled: Vec::new(),
        }
    }

    /// For each element on the left, the index of its partner.
    pub(super) fn into_partners(self) -> Vec<Option<usize>> {
        self.right_of
    }

    pub(super) fn is_complete(&self) -> bool {
        self.right_of
            .iter()
            .chain(&self.left_of)
            .all(Option::is_some)
    }

    /// Pairs elements that pass `test` and are at the same index.
    pub(super) fn in_place(&mut self, test: Test<'_>) {
        for (index, (left, right)) in self.left.iter().zip(self.right).enumerate() {
            let is_free = self.right_of[index].is_none() && self.left_of[index].is_none();
            if is_free && test(left, right) {
                self.link(index, index);
            }
        }
    }

    /// Pairs elements that pass `test`, which must imply that they are alike as wholes.
    pub(super) fn by_value(&mut self, element: &Shape, test: Test<'_>) {
        self.by_digest(
            &|value, spelling| Some(element.digest(value, spelling)),
            test,
        );
    }

    /// Pairs elements that pass `test`, which must imply that they share `digest`.
    pub(super) fn by_own_digest(&mut self, digest: fn(&Value) -> u64, test: Test<'_>) {
        self.is_settled = self.paired_on_the_right();
        self.match_round(&|value| Some(digest(value)), test);
    }

    /// Pairs objects that pass `test`, which must imply that `attributes` are alike.
    ///
    /// An attribute that is left to the provider matches anything, so a digest cannot cover it.
    /// Objects that have a value for every attribute go first, since they fit the fewest partners.
    pub(super) fn by_attributes(&mut self, attributes: &[&Attribute], test: Test<'_>) {
        let settled_earlier = self.paired_on_the_right();
        let mut digested = attributes.to_vec();
        digested.retain(|attribute| !self.is_unset_on_a_whole_side(attribute));
        self.by_digest_of(&digested, test);

        let first_round = digested.len();
        digested.retain(|attribute| !self.is_unset_anywhere(attribute));
        if digested.len() < first_round {
            self.by_digest_of(&digested, test);
        }

        // The rounds so far could not undo each other's pairs, one of which may be in the way.
        if self.right_of.contains(&None) && self.left_of.contains(&None) {
            self.is_settled = settled_earlier;
            self.match_round(
                &|object| digest_of(&digested, object, Spelling::Ignored),
                test,
            );
        }
    }

    fn is_unset_on_a_whole_side(&self, attribute: &Attribute) -> bool {
        let is_unset_in_all =
            |side: &[Value]| side.iter().all(|object| is_unset(attribute, object));
        is_unset_in_all(self.left) || is_unset_in_all(self.right)
    }

    fn is_unset_anywhere(&self, attribute: &Attribute) -> bool {
        self.left
            .iter()
            .chain(self.right)
            .any(|object| is_unset(attribute, object))
    }

    fn by_digest_of(&mut self, attributes: &[&Attribute], test: Test<'_>) {
        self.by_digest(
            &|object, spelling| digest_of(attributes, object, spelling),
            test,
        );
    }

    fn paired_on_the_right(&self) -> Vec<bool> {
        self.left_of.iter().map(Option::is_some).collect()
    }

    /// Elements that are spelt alike go first: their buckets are small.
    fn by_digest(&mut self, digest: Digest<'_>, test: Test<'_>) {
        for spelling in [Spelling::Counts, Spelling::Ignored] {
            self.is_settled = self.paired_on_the_right();
            self.match_round(&|value| digest(value, spelling), test);
        }
    }

    fn match_round(&mut self, digest: &dyn Fn(&Value) -> Option<u64>, test: Test<'_>) {
        let mut buckets = self.candidates_by(digest);
        // What could not be moved for one element cannot be for the next, until a pair is made.
        let mut stuck = HashSet::new();
        for left in 0..self.left.len() {
            if self.right_of[left].is_some() {
                continue;
            }
            let Some(bucket) = digest(&self.left[left]).and_then(|it| buckets.get_mut(&it)) else {
                continue;
            };
            let mut search = Search {
                bucket,
                test,
                stuck: &mut stuck,
            };
            if self.find_partner(left, &mut search, MAX_DISPLACEMENTS) {
                let front = bucket.maybe_free().iter();
                bucket.taken += front
                    .take_while(|right| self.left_of[**right].is_some())
                    .count();
                stuck.clear();
            }
        }
    }

    fn candidates_by(&self, digest: &dyn Fn(&Value) -> Option<u64>) -> HashMap<u64, Bucket> {
        let mut buckets = HashMap::<u64, Bucket>::new();
        for (right, value) in self.right.iter().enumerate() {
            if !self.is_settled[right]
                && let Some(digest) = digest(value)
            {
                buckets.entry(digest).or_default().members.push(right);
            }
        }
        let is_free = |right: &usize| self.left_of[*right].is_none();
        for bucket in buckets.values_mut() {
            bucket.members.sort_by_key(is_free);
            bucket.taken = bucket.members.partition_point(|right| !is_free(right));
        }
        buckets
    }

    fn find_partner(&mut self, left: usize, search: &mut Search<'_>, displacements: usize) -> bool {
        let found = self
            .free_partner(left, search)
            .or_else(|| self.make_room(left, search, displacements));
        if let Some(right) = found {
            self.link(left, right);
        }
        found.is_some()
    }

    fn free_partner(&self, left: usize, search: &Search<'_>) -> Option<usize> {
        let mut candidates = search.bucket.maybe_free().iter().copied();
        candidates.find(|right| self.left_of[*right].is_none() && self.fits(left, *right, search))
    }

    /// An element that leaves attributes to the provider fits several partners, so it can give its
    /// own up and take another. Returns the one given up.
    fn make_room(
        &mut self,
        left: usize,
        search: &mut Search<'_>,
        displacements: usize,
    ) -> Option<usize> {
        if displacements == 0 || search.bucket.maybe_free().is_empty() {
            return None;
        }
        for &right in &search.bucket.members {
            let Some(holder) = self.left_of[right] else {
                continue;
            };
            if search.stuck.contains(&right) || !self.fits(left, right, search) {
                continue;
            }
            search.stuck.insert(right);
            if self.find_partner(holder, search, displacements - 1) {
                return Some(right);
            }
        }
        None
    }

    fn fits(&self, left: usize, right: usize, search: &Search<'_>) -> bool {
        (search.test)(&self.left[left], &self.right[right])
    }

    fn link(&mut self, left: usize, right: usize) {
        self.right_of[left] = Some(right);
        self.left_of[right] = Some(left);
    }
}

fn is_unset(attribute: &Attribute, object: &Value) -> bool {
    object.get(&attribute.name).is_left_to_provider()
}

/// `None` for an object that leaves one of `attributes` to the provider.
fn digest_of(attributes: &[&Attribute], object: &Value, spelling: Spelling) -> Option<u64> {
    let mut sum = 0;
    for attribute in attributes {
        let value = object.get(&attribute.name);
        if value.is_left_to_provider() {
            return None;
        }
        sum = hash_of((sum, attribute.shape.digest(value, spelling)));
    }
    Some(sum)
}
