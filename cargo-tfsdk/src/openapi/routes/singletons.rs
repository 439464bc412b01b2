//! Paths that have a GET and an update, and yet are no object of their own.

use super::{Routes, likeness, wording};
use crate::openapi::operation::{Method, Operations};
use crate::openapi::{bodies, path};

const OF_PAGES: [&str; 8] = [
    "count",
    "total",
    "total_count",
    "totalCount",
    "next",
    "has_more",
    "pagination",
    "page",
];

pub(super) fn is_something_else(routes: &Routes<'_>, operations: &Operations<'_>) -> bool {
    routes.update.is_some_and(wording::only_adds)
        || is_collection(routes, operations)
        || is_view_of_parent(routes, operations)
}

/// Its update changes many objects at once, and its delete would delete them all.
fn is_collection(routes: &Routes<'_>, operations: &Operations<'_>) -> bool {
    let Some(read) = routes.read else {
        return false;
    };
    let has_objects = operations.has(&format!("{}/{{}}", path::outline(routes.path)));
    let returns_items =
        bodies::items_of(read, routes).is_some_and(|(place, _)| !place.contains('.'));
    let reply = read.reply_shape().unwrap_or_default();
    let is_page = OF_PAGES.iter().any(|it| reply.properties.contains_key(it));
    let is_added_to = operations.get(Method::Post, routes.path).is_some();
    (has_objects && is_added_to) || (returns_items && (has_objects || is_page))
}

/// Such as `/things/{id}/status`, which returns the thing.
fn is_view_of_parent(routes: &Routes<'_>, operations: &Operations<'_>) -> bool {
    let parent = operations.get(Method::Get, path::parent(routes.path));
    let both = parent
        .filter(|it| path::is_of_item(it.path))
        .zip(routes.read);
    both.is_some_and(|(parent, read)| likeness::return_same_schema(parent, read))
}
