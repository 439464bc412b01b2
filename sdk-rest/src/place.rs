//! Reading and writing at [a place](tfsdk_model::rest::place) in a document.

use crate::document::Document;
use std::borrow::Cow;
use tfsdk_model::rest::place::EACH;

pub(crate) use tfsdk_model::rest::place::steps;

pub(crate) fn find<'a>(root: &'a Document, place: &str) -> Option<Cow<'a, Document>> {
    follow(root, &steps(place))
}

fn follow<'a>(value: &'a Document, steps: &[Cow<'_, str>]) -> Option<Cow<'a, Document>> {
    let [step, rest @ ..] = steps else {
        return Some(Cow::Borrowed(value));
    };
    match value {
        Document::Array(items) if *step == EACH => {
            let each = items
                .iter()
                .map(|item| Some(follow(item, rest)?.into_owned()));
            Some(Cow::Owned(Document::Array(each.collect::<Option<_>>()?)))
        }
        Document::Array(items) => follow(items.get(step.parse::<usize>().ok()?)?, rest),
        Document::Object(entries) => follow(entries.get(&**step)?, rest),
        _ => None,
    }
}

/// The string, number or boolean there, unless it is empty.
pub(crate) fn text(root: &Document, place: &str) -> Option<String> {
    find(root, place)?
        .text()
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
}

/// Makes the objects and arrays on the way. An object at the root adds to what is there.
pub(crate) fn put(root: &mut Document, place: &str, value: Document) {
    match (place, value) {
        ("", Document::Object(entries)) => root.entries_mut().extend(entries),
        (_, value) => put_at(root, &steps(place), value),
    }
}

/// Where nothing is yet, only one digit makes an array: a longer number is more likely a key, such as a port.
pub(crate) fn index(step: &str) -> Option<usize> {
    step.parse().ok().filter(|_| step.len() == 1)
}

fn put_at(slot: &mut Document, steps: &[Cow<'_, str>], value: Document) {
    match (steps, value) {
        ([], value) => *slot = value,
        ([step, rest @ ..], Document::Array(items)) if step == EACH => {
            *slot = Document::Array(items.into_iter().map(|item| wrapped(rest, item)).collect());
        }
        ([step, ..], other) if step == EACH => *slot = other,
        ([step, rest @ ..], value) if !slot.is_object() && index(step).is_some() => {
            let (mut items, at) = (slot.items().to_vec(), index(step).unwrap_or_default());
            items.resize(items.len().max(at + 1), Document::Null);
            put_at(&mut items[at], rest, value);
            *slot = Document::Array(items);
        }
        ([step, rest @ ..], value) => {
            put_at(
                slot.entries_mut().entry(step.to_string()).or_default(),
                rest,
                value,
            );
        }
    }
}

fn wrapped(steps: &[Cow<'_, str>], value: Document) -> Document {
    let mut outer = Document::Null;
    put_at(&mut outer, steps, value);
    outer
}

/// An array on the way goes as a whole, and so does an object that is left empty.
pub(crate) fn remove(root: &mut Document, steps: &[Cow<'_, str>]) {
    let (Document::Object(entries), [step, rest @ ..]) = (root, steps) else {
        return;
    };
    if let Some(inner) = entries
        .get_mut(&**step)
        .filter(|it| it.is_object() && !rest.is_empty())
    {
        remove(inner, rest);
        if *inner != Document::EMPTY {
            return;
        }
    }
    entries.remove(&**step);
}
