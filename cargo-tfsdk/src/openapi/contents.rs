//! What a schema holds inside it, for values that get no fields of their own.

use super::shape::Shape;
use std::collections::VecDeque;

/// Schemas refer to each other without end, so only the nearest parts are looked at.
const MAX_PARTS: usize = 200;
const MAX_DEPTH: usize = 3;

/// Whether `test` holds for a property, element or variant at some depth. Only a property has a name.
pub(super) fn has_part(whole: &Shape<'_>, test: impl Fn(&str, &Shape<'_>) -> bool) -> bool {
    let mut waiting = VecDeque::from([(0, whole.clone())]);
    let mut left = MAX_PARTS;
    while let Some((depth, outer)) = waiting.pop_front() {
        let variants = outer.variants.iter().map(|it| (depth, "", it.clone()));
        let element = outer.element.iter().map(|it| (depth, "", it.shape()));
        let properties = outer.properties.iter();
        let properties = properties.map(|(name, it)| (depth + 1, *name, it.shape()));
        for (depth, name, part) in variants.chain(element).chain(properties).take(left) {
            if test(name, &part) {
                return true;
            }
            left -= 1;
            if depth < MAX_DEPTH {
                waiting.push_back((depth, part));
            }
        }
    }
    false
}
