//! The reads, updates and deletes that are not at the object's own path.

use super::{Routes, likeness};
use crate::openapi::naming::singular;
use crate::openapi::operation::{Method, Operation, Operations};
use crate::openapi::path;

/// Paths that differ only in these words are of one object.
const FILLERS: [&str; 5] = ["admin", "by-id", "by_id", "show", "-"];

/// Finds what the path itself lacks.
pub(super) fn complete<'a>(routes: &mut Routes<'a>, operations: &'a Operations<'a>) {
    let (path, Some(create)) = (routes.path, routes.create) else {
        return;
    };
    let twins = |method| {
        operations
            .iter()
            .filter(move |it| it.node.spend(1) && it.method == method && has_same_keys(it, path))
    };
    let by_verb = |verbs: &[&str]| {
        let mut paths = verbs
            .iter()
            .map(|verb| format!("{}/{verb}", path::outline(path)));
        paths.find_map(|it| operations.get(Method::Post, &it))
    };
    let twin = |method| twins(method).find(|it| telling_words(it.path) == telling_words(path));
    routes.read = routes.read.or_else(|| {
        let mut reads = twins(Method::Get).filter(|it| {
            telling_words(it.path) == telling_words(path) || names_its_reply(it, path)
        });
        reads.find(|it| likeness::return_alike(it, create))
    });
    routes.update = routes.update.or_else(|| {
        let update = by_verb(&["update", "edit"])
            .or_else(|| twin(Method::Patch))
            .or_else(|| twin(Method::Put));
        update.filter(|it| it.takes_object() && path::outline(it.path) != path::outline(path))
    });
    routes.delete = routes.delete.or_else(|| by_verb(&["delete"]));
}

/// By name, since `/groups/{name}` takes no ID.
fn has_same_keys(operation: &Operation<'_>, path: &str) -> bool {
    path::parameters(operation.path) == path::parameters(path)
}

fn telling_words(path: &str) -> Vec<&str> {
    path::words(path)
        .filter(|it| !FILLERS.contains(it))
        .collect()
}

/// Such as `/c/{id}/show`, which returns only a `category`, for `/categories/{id}`.
fn names_its_reply(read: &Operation<'_>, path: &str) -> bool {
    let (own, other) = (telling_words(path), telling_words(read.path));
    let is_short_for = |(word, short): (&&str, &&str)| word.starts_with(short);
    let has_only = |name: &str| {
        read.reply_shape()
            .is_some_and(|it| it.properties.keys().eq([&name]))
    };
    own.len() == other.len()
        && own.iter().zip(&other).all(is_short_for)
        && own.last().is_some_and(|it| has_only(&singular(it)))
}
