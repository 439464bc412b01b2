//! Matching and pairing, beside an oracle that tries every assignment.

use super::samples::{LIKENESSES, Sampler, caseless, keyed, rule};
use crate::schema::matching::{Matching, Test};
use crate::schema::{Likeness, Pairing, Place, Shape};
use crate::value::Value;
use std::collections::HashSet;

const CASES: u64 = 1000;
const MOST_ELEMENTS: usize = 5;

#[derive(Debug)]
struct Case {
    left: Vec<Value>,
    right: Vec<Value>,
}

impl Case {
    /// The left leaves attributes to the provider, as a plan does beside a state.
    fn unrelated(element: &Shape, seed: u64) -> Self {
        let mut sampler = Sampler::new(seed);
        let right = sampler.values(element, MOST_ELEMENTS);
        sampler.unset_percent = 40;
        let left = sampler.values(element, MOST_ELEMENTS);
        Self { left, right }
    }

    /// Both sides leave attributes to the provider.
    fn both_unset(element: &Shape, seed: u64) -> Self {
        let mut sampler = Sampler::new(seed);
        sampler.unset_percent = 40;
        Self {
            left: sampler.values(element, MOST_ELEMENTS),
            right: sampler.values(element, MOST_ELEMENTS),
        }
    }

    /// Every element has a partner, if the right ones are chosen.
    fn unchanged(element: &Shape, seed: u64) -> Self {
        let mut sampler = Sampler::new(seed);
        let right = sampler.values(element, MOST_ELEMENTS);
        let left = sampler.plan_of(element, &right);
        Self { left, right }
    }

    fn matched(&self, likeness: Likeness, element: &Shape) -> Vec<Option<usize>> {
        let mut matching = Matching::new(&self.left, &self.right);
        likeness.match_anywhere(element, &mut matching);
        matching.into_partners()
    }

    fn paired(&self, pairing: Pairing<'_>, collection: &Shape) -> Vec<Option<usize>> {
        let left = Value::List(self.left.clone());
        let right = Value::List(self.right.clone());
        let counterparts = pairing.counterparts(collection, &left, &right);
        let index_of = |found: &Value| right.items().iter().position(|it| std::ptr::eq(it, found));
        (0..self.left.len())
            .map(|index| counterparts.of(Place::Index(index)).and_then(index_of))
            .collect()
    }

    fn left_over(&self, partners: &[Option<usize>]) -> Self {
        let left = (0..self.left.len()).filter(|index| partners[*index].is_none());
        let right = (0..self.right.len()).filter(|index| !partners.contains(&Some(*index)));
        Self {
            left: left.map(|index| self.left[index].clone()).collect(),
            right: right.map(|index| self.right[index].clone()).collect(),
        }
    }

    /// The oracle: how many pairs the best assignment has.
    fn most_pairs(&self, test: Test<'_>) -> usize {
        let fits_of = |left| self.right.iter().map(|right| test(left, right)).collect();
        let fits: Vec<Vec<bool>> = self.left.iter().map(fits_of).collect();
        most_pairs(&fits, &mut vec![false; self.right.len()])
    }

    /// Counts the pairs, each of which must pass the test and have its elements to itself.
    #[track_caller]
    fn count_sound_pairs(&self, partners: &[Option<usize>], test: Test<'_>) -> usize {
        let mut taken = HashSet::new();
        for (left, partner) in self.left.iter().zip(partners) {
            if let Some(right) = *partner {
                assert!(test(left, &self.right[right]), "{partners:?} {self:?}");
                assert!(taken.insert(right), "{partners:?} {self:?}");
            }
        }
        taken.len()
    }

    #[track_caller]
    fn assert_best(&self, partners: &[Option<usize>], test: Test<'_>) {
        let pairs = self.count_sound_pairs(partners, test);
        assert_eq!(pairs, self.most_pairs(test), "{partners:?} {self:?}");
    }
}

fn most_pairs(fits: &[Vec<bool>], is_taken: &mut [bool]) -> usize {
    let Some((first, rest)) = fits.split_first() else {
        return 0;
    };
    let mut most = most_pairs(rest, is_taken);
    for right in 0..first.len() {
        if first[right] && !is_taken[right] {
            is_taken[right] = true;
            most = most.max(1 + most_pairs(rest, is_taken));
            is_taken[right] = false;
        }
    }
    most
}

#[test]
fn the_oracle_does_better_than_first_come_first_served() {
    let fits = [vec![true, true], vec![true, false], vec![true, false]];
    assert_eq!(most_pairs(&fits, &mut [false; 2]), 2);
    assert_eq!(most_pairs(&fits[1..], &mut [false; 2]), 1);
}

#[test]
fn known_values_get_the_most_pairs() {
    let elements = [
        Shape::string(),
        Shape::set(Shape::string()).nullable(),
        caseless(),
        rule(caseless()),
    ];
    for element in &elements {
        for seed in 0..CASES {
            let mut sampler = Sampler::new(seed);
            let case = Case {
                left: sampler.values(element, MOST_ELEMENTS),
                right: sampler.values(element, MOST_ELEMENTS),
            };
            for likeness in LIKENESSES {
                let alike = |a: &Value, b: &Value| likeness.holds(element, a, b);
                case.assert_best(&case.matched(likeness, element), &alike);
            }
        }
    }
}

/// Pairs of an earlier round stand, such as those that are spelt alike, so there may be fewer than the
/// most. But no two elements that fit are both left over.
#[test]
fn with_attributes_left_to_the_provider_no_pair_is_wrong_or_could_be_added() {
    for element in &[rule(Shape::string()), rule(caseless())] {
        let alike = |a: &Value, b: &Value| Likeness::Lenient.holds(element, a, b);
        for seed in 0..CASES {
            for case in [
                Case::unrelated(element, seed),
                Case::both_unset(element, seed),
            ] {
                let partners = case.matched(Likeness::Lenient, element);
                case.count_sound_pairs(&partners, &alike);
                let left_over = case.left_over(&partners);
                assert_eq!(left_over.most_pairs(&alike), 0, "{case:?}");
            }
        }
    }
}

#[test]
fn a_plan_beside_a_state_gets_the_most_pairs() {
    let element = &rule(Shape::string());
    let set = Shape::set(element.clone());
    let alike = |a: &Value, b: &Value| Likeness::Lenient.holds(element, a, b);
    for seed in 0..CASES {
        for case in [
            Case::unchanged(element, seed),
            Case::unrelated(element, seed),
        ] {
            case.assert_best(&case.paired(Pairing::Plan, &set), &alike);
        }
    }
}

#[test]
fn keys_alone_decide_a_plan_and_a_replacement() {
    let never = |_: &Value, _: &Value| false;
    for name in [Shape::string(), Shape::bool().nullable()] {
        let element = keyed(name.clone());
        let same_key =
            |a: &Value, b: &Value| Likeness::Lenient.holds(&name, a.get("name"), b.get("name"));
        for seed in 0..CASES {
            let case = Case::unrelated(&element, seed);
            for collection in [Shape::list(element.clone()), Shape::set(element.clone())] {
                for pairing in [Pairing::Plan, Pairing::Replacement(&never)] {
                    case.assert_best(&case.paired(pairing, &collection), &same_key);
                }
            }
        }
    }
}

#[test]
fn the_same_objects_are_found_by_their_arguments_at_last() {
    let element = rule(Shape::string());
    let list = Shape::list(element.clone());
    let alike = |a: &Value, b: &Value| Likeness::Arguments.holds(&element, a, b);
    for seed in 0..CASES {
        let case = Case::both_unset(&element, seed);
        case.assert_best(&case.paired(Pairing::SameObjects, &list), &alike);
    }
}

#[test]
fn an_outcome_pairs_lists_by_index_even_with_keys() {
    let element = keyed(Shape::string());
    let list = Shape::list(element.clone());
    for seed in 0..100 {
        let case = Case::unchanged(&element, seed);
        let by_index: Vec<_> = (0..case.left.len()).map(Some).collect();
        assert_eq!(case.paired(Pairing::Outcome, &list), by_index);
        assert_eq!(case.paired(Pairing::Position, &list), by_index);
    }
}

#[test]
fn a_planned_list_follows_a_move_only_when_the_host_has_no_unknown() {
    let list = Shape::list(Shape::string());
    let paired_after = |first: Value| {
        let case = Case {
            left: vec![first, "a".into(), "c".into()],
            right: vec!["a".into(), "b".into(), "c".into()],
        };
        case.paired(Pairing::Plan, &list)
    };
    assert_eq!(paired_after("z".into()), [None, Some(0), Some(2)]);
    assert_eq!(
        paired_after(Value::host_unknown(&[])),
        [None, None, Some(2)]
    );
}
