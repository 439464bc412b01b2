//! Which operations belong together as a resource.

mod creates;
mod elsewhere;
mod likeness;
mod singletons;
mod wording;

use super::operation::{Method, Operation, Operations};
use super::path;
use super::shape::Kind;
use std::collections::BTreeMap;

/// Where APIs that list with a POST have it, below the collection.
const SEARCHES: [&str; 4] = ["filter", "search", "query", "list"];

#[derive(Clone, Copy)]
pub(super) struct Routes<'a> {
    /// Of one object.
    pub(super) path: &'a str,
    pub(super) create: Option<&'a Operation<'a>>,
    pub(super) read: Option<&'a Operation<'a>>,
    pub(super) update: Option<&'a Operation<'a>>,
    pub(super) delete: Option<&'a Operation<'a>>,
    pub(super) list: Option<&'a Operation<'a>>,
    /// The property that the create's `links` give for the path's last parameter.
    pub(super) linked_key: Option<&'a str>,
}

impl<'a> Routes<'a> {
    pub(super) fn at(path: &'a str, operations: &'a Operations<'a>) -> Self {
        let own = |method| operations.get(method, path);
        let create = path::is_of_item(path)
            .then(|| creates::of(path, operations))
            .flatten();
        let is_update = |post: &&Operation<'_>| {
            create.is_some_and(|create| !std::ptr::eq(create, *post) || wording::also_updates(post))
        };
        let updates = [
            own(Method::Patch),
            own(Method::Put),
            own(Method::Post).filter(is_update),
        ];
        let mut routes = Self {
            path,
            create,
            read: own(Method::Get),
            update: widest(updates.into_iter().flatten())
                .or(own(Method::Patch).filter(|it| create.is_some() && it.takes_json_patch())),
            delete: own(Method::Delete),
            list: create.and_then(|create| list_of(path, create, operations)),
            linked_key: create
                .zip(own(Method::Get))
                .and_then(|(create, read)| creates::linked_key(create, read)),
        };
        elsewhere::complete(&mut routes, operations);
        routes
    }

    pub(super) fn operations(&self) -> impl Iterator<Item = &'a Operation<'a>> {
        [self.create, self.read, self.update, self.delete, self.list]
            .into_iter()
            .flatten()
    }

    /// There is one such object, which is only ever updated.
    pub(super) fn is_singleton(&self) -> bool {
        self.create.is_none() && self.update.is_some()
    }

    /// Whether the user names the object, in the path of its create.
    pub(super) fn is_created_in_place(&self) -> bool {
        self.create
            .is_none_or(|it| path::outline(it.path) == path::outline(self.path))
    }

    /// Whether it only looks like a singleton.
    pub(super) fn is_doubtful(&self, operations: &Operations<'_>) -> bool {
        self.is_singleton() && singletons::is_something_else(self, operations)
    }

    fn is_resource(&self) -> bool {
        let is_object = |read: &Operation<'_>| read.reply_shape().is_some_and(|it| it.is_record());
        let is_setting = |update: &Operation<'_>| update.method != Method::Post;
        match self.create {
            Some(_) => self.read.is_some() || (self.list.is_some() && self.delete.is_some()),
            None => {
                !path::is_of_item(self.path)
                    && self.update.is_some_and(is_setting)
                    && self.read.is_some_and(is_object)
            }
        }
    }
}

/// What no update takes would replace the object, so a PATCH of a few properties gives way to a PUT of all.
fn widest<'a>(
    updates: impl DoubleEndedIterator<Item = &'a Operation<'a>>,
) -> Option<&'a Operation<'a>> {
    let writable = |update: &Operation<'_>| {
        let properties = update.body_shape().properties.into_iter();
        properties
            .filter(|(name, it)| *name != "id" && !it.shape().is("readOnly"))
            .count()
    };
    updates
        .rev()
        .filter(|it| it.takes_object())
        .max_by_key(|it| writable(it))
}

fn list_of<'a>(
    path: &str,
    create: &Operation<'_>,
    operations: &'a Operations<'a>,
) -> Option<&'a Operation<'a>> {
    let collection = if path::is_of_item(create.path) {
        path::parent(path)
    } else {
        create.path.trim_end_matches('/')
    };
    let searches = SEARCHES
        .iter()
        .filter_map(|it| operations.get(Method::Post, &format!("{collection}/{it}")));
    let has_many = |it: &&Operation<'_>| {
        it.reply_shape()
            .is_some_and(|it| matches!(it.kind, Kind::List | Kind::Object))
    };
    operations
        .get(Method::Get, collection)
        .into_iter()
        .chain(searches)
        .find(has_many)
}

/// Shortest paths first, since they get the shortest names.
pub(super) fn discover<'a>(operations: &'a Operations<'a>) -> Vec<Routes<'a>> {
    let mut paths = BTreeMap::new();
    for operation in operations.iter() {
        paths
            .entry(path::outline(operation.path))
            .or_insert(operation.path);
    }
    let mut found = Vec::from_iter(paths.into_values().map(|path| Routes::at(path, operations)));
    found.retain(Routes::is_resource);
    found.sort_by_key(|it| path::segments(it.path).count());
    found
}
