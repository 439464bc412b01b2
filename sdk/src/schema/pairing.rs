//! Decides which element of one collection is which element of another, in about linear time.

use super::compare::{Likeness, Spelling};
use super::{Attribute, Shape};
use crate::value::{Value, hash_of};
use std::collections::{HashMap, HashSet};

/// How many pairs may be undone in a row to make room for one more.
const MAX_REARRANGEMENTS: usize = 16;

type Test<'a> = &'a dyn Fn(&Value, &Value) -> bool;

/// Pairs made by one method stand; later methods see only what is left.
pub(crate) struct Pairing<'a> {
    element: &'a Shape,
    left: &'a [Value],
    right: &'a [Value],
    right_of: Vec<Option<usize>>,
    left_of: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    pub(crate) fn new(element: &'a Shape, left: &'a [Value], right: &'a [Value]) -> Self {
        Self {
            element,
            left,
            right,
            right_of: vec![None; left.len()],
            left_of: vec![None; right.len()],
        }
    }

    /// Pairs the objects of a collection before and after a handler may have changed them.
    pub(crate) fn of_same_objects(
        element: &'a Shape,
        left: &'a [Value],
        right: &'a [Value],
    ) -> Self {
        let pairing = Self::new(element, left, right).by_key();
        pairing
            .by_likeness(Likeness::Lenient)
            .in_place(Likeness::Arguments)
            .by_likeness(Likeness::Arguments)
    }

    /// For each element on the left, the index of its partner.
    pub(crate) fn into_partners(self) -> Vec<Option<usize>> {
        self.right_of
    }

    /// Each element with its partner, or with null: those on the left, then the rest on the right.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&'a Value, &'a Value)> {
        let partner =
            |right: &Option<usize>| right.map_or(&Value::Null, |right| &self.right[right]);
        let unpaired = self
            .right
            .iter()
            .zip(&self.left_of)
            .filter(|(_, left)| left.is_none());
        self.left
            .iter()
            .zip(self.right_of.iter().map(partner))
            .chain(unpaired.map(|(right, _)| (&Value::Null, right)))
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.right_of
            .iter()
            .chain(&self.left_of)
            .all(Option::is_some)
    }

    /// Pairs elements that are alike and at the same index.
    pub(crate) fn in_place(mut self, likeness: Likeness) -> Self {
        for (index, (left, right)) in self.left.iter().zip(self.right).enumerate() {
            let is_free = self.right_of[index].is_none() && self.left_of[index].is_none();
            if is_free && likeness.holds(self.element, left, right) {
                self.link(index, index);
            }
        }
        self
    }

    /// Pairs elements whose `key` attributes agree.
    pub(crate) fn by_key(self) -> Self {
        let keys: Vec<_> = self
            .element
            .attributes()
            .iter()
            .filter(|attribute| attribute.key)
            .collect();
        if keys.is_empty() {
            return self;
        }
        let agree = |a: &Value, b: &Value| {
            let is_object = |value| matches!(value, &Value::Map(_));
            let holds = |key: &&Attribute| {
                Likeness::Lenient.holds(&key.shape, a.get(&key.name), b.get(&key.name))
            };
            is_object(a) && is_object(b) && keys.iter().all(holds)
        };
        self.by_attributes(&keys, &agree)
    }

    /// Pairs elements that are alike, wherever they are.
    pub(crate) fn by_likeness(self, likeness: Likeness) -> Self {
        let element = self.element;
        let alike = |a: &Value, b: &Value| likeness.holds(element, a, b);
        if element.as_object().is_none() || element.equality.is_some() {
            return self.by_digest(
                &|value, spelling| Some(element.digest(value, spelling)),
                &alike,
            );
        }
        let seen: Vec<_> = element
            .attributes()
            .iter()
            .filter(|attribute| likeness.sees(attribute))
            .collect();
        self.by_attributes(&seen, &alike)
    }

    /// Pairs objects that pass `test`, which must imply that `attributes` are alike.
    pub(crate) fn by_attributes(mut self, attributes: &[&Attribute], test: Test<'_>) -> Self {
        let sides = [self.left, self.right];
        let is_left_to_provider =
            |attribute: &Attribute, value: &Value| value.get(&attribute.name).is_left_to_provider();
        let mut telling = attributes.to_vec();
        telling.retain(|it| {
            !sides
                .iter()
                .any(|side| side.iter().all(|value| is_left_to_provider(it, value)))
        });
        // First the elements that leave none of these open, then the rest by what none leaves open.
        loop {
            let digest = |value: &Value, spelling| {
                let add = |sum, it: &&Attribute| {
                    hash_of((sum, it.shape.digest(value.get(&it.name), spelling)))
                };
                (!telling.iter().any(|it| is_left_to_provider(it, value)))
                    .then(|| telling.iter().fold(0, add))
            };
            self = self.by_digest(&digest, test);
            let count = telling.len();
            telling.retain(|it| {
                !sides
                    .iter()
                    .copied()
                    .flatten()
                    .any(|value| is_left_to_provider(it, value))
            });
            if telling.len() == count {
                return self;
            }
        }
    }

    /// Passes over elements that have no digest.
    fn by_digest(
        mut self,
        digest: &dyn Fn(&Value, Spelling) -> Option<u64>,
        test: Test<'_>,
    ) -> Self {
        for spelling in [Spelling::Counts, Spelling::Ignored] {
            // For each digest, the elements that have it, and how many at the front are taken.
            let mut buckets = HashMap::<u64, (Vec<usize>, usize)>::new();
            for right in (0..self.right.len()).filter(|right| self.left_of[*right].is_none()) {
                digest(&self.right[right], spelling)
                    .into_iter()
                    .for_each(|it| buckets.entry(it).or_default().0.push(right));
            }
            // What could not be rearranged for one element cannot be for the next.
            let mut tried = HashSet::new();
            for left in 0..self.left.len() {
                if self.right_of[left].is_none()
                    && let Some((all, taken)) =
                        digest(&self.left[left], spelling).and_then(|it| buckets.get_mut(&it))
                    && self.seat(
                        left,
                        (all, &all[*taken..]),
                        test,
                        &mut tried,
                        MAX_REARRANGEMENTS,
                    )
                {
                    *taken += all[*taken..]
                        .iter()
                        .take_while(|right| self.left_of[**right].is_some())
                        .count();
                    tried.clear();
                }
            }
        }
        self
    }

    /// An element that leaves attributes open fits several partners, so it may have to give one up.
    fn seat(
        &mut self,
        left: usize,
        (candidates, maybe_free): (&[usize], &[usize]),
        test: Test<'_>,
        tried: &mut HashSet<usize>,
        moves: usize,
    ) -> bool {
        let (value, rights) = (&self.left[left], self.right);
        let free = maybe_free
            .iter()
            .find(|right| self.left_of[**right].is_none() && test(value, &rights[**right]));
        if let Some(&right) = free {
            self.link(left, right);
            return true;
        }
        if moves == 0 || maybe_free.is_empty() {
            return false;
        }
        for &right in candidates {
            if let Some(holder) = self.left_of[right]
                && !tried.contains(&right)
                && test(value, &rights[right])
                && tried.insert(right)
                && self.seat(holder, (candidates, maybe_free), test, tried, moves - 1)
            {
                self.link(left, right);
                return true;
            }
        }
        false
    }

    fn link(&mut self, left: usize, right: usize) {
        self.right_of[left] = Some(right);
        self.left_of[right] = Some(left);
    }
}
