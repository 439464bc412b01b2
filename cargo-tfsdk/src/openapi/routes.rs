//! Which operations belong together as a resource, and what to call it.

use super::operation::{Method, Operation, Operations, Reply};
use super::path;
use super::shape::Kind;
use crate::names;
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
}

impl<'a> Routes<'a> {
    pub(super) fn at(path: &'a str, operations: &'a Operations<'a>) -> Self {
        let own = |method| operations.get(method, path);
        let create = path::is_of_item(path)
            .then(|| create_of(path, operations))
            .flatten();
        let is_not_create =
            |it: &&Operation<'_>| create.is_some_and(|create| !std::ptr::eq(create, *it));
        let updates = [
            own(Method::Patch),
            own(Method::Put),
            own(Method::Post).filter(is_not_create),
        ];
        Self {
            path,
            create,
            read: own(Method::Get),
            update: widest(updates.into_iter().flatten()),
            delete: own(Method::Delete),
            list: create.and_then(|create| list_of(path, create, operations)),
        }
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

fn create_of<'a>(path: &str, operations: &'a Operations<'a>) -> Option<&'a Operation<'a>> {
    let own = |method| operations.get(method, path);
    // Such as `/pulls/{index}.{format}`, which is another view of an object.
    if path::segments(path).next_back()?.matches('{').count() > 1 {
        return None;
    }
    let in_place = |method| own(method).filter(|it| may_create_in_place(it));
    let beside_put = own(Method::Put).and(in_place(Method::Post));
    let parent = path::parent(path);
    let elsewhere = ["create", "new", "add"]
        .map(|verb| format!("{parent}/{verb}"))
        .into_iter();
    let mut elsewhere = elsewhere
        .chain([singular_path(parent)])
        .filter_map(|it| operations.get(Method::Post, &it));
    operations
        .get(Method::Post, path::parent(path))
        .or(beside_put)
        .or_else(|| operations.get(Method::Post, path::without_keys(path)))
        .or_else(|| in_place(Method::Put))
        .or_else(|| elsewhere.next())
        .or_else(|| create_below_parent(path, operations))
}

fn singular_path(collection: &str) -> String {
    let last = path::segments(collection).next_back().unwrap_or_default();
    format!("{}/{}", path::parent(collection), singular(last))
}

/// To take an update for a create would have a destroy delete an object that was there before.
pub(super) fn may_create_in_place(operation: &Operation<'_>) -> bool {
    const CREATES: [&str; 9] = [
        "create", "creates", "upsert", "upserts", "add", "adds", "insert", "register", "new",
    ];
    const UPDATES: [&str; 10] = [
        "update", "updates", "edit", "edits", "modify", "modifies", "change", "changes", "rename",
        "replace",
    ];
    let words = |keys: &[&str]| {
        names::snake(&String::from_iter(
            keys.iter()
                .map(|it| format!("{:.300} ", operation.node.text(it))),
        ))
    };
    let says = |text: &str, verbs: &[&str]| text.split('_').any(|it| verbs.contains(&it));
    let (title, description) = (words(&["operationId", "summary"]), words(&["description"]));
    let key = path::parameters(operation.path)
        .pop()
        .map(names::snake)
        .unwrap_or_default();
    let is_assigned = key.rsplit('_').next() == Some("id");
    if operation.node.get("responses").get("201").exists() || says(&title, &CREATES) {
        true
    } else if says(&title, &UPDATES) {
        [
            "create_or_update",
            "creates_or_updates",
            "does_not_exist_it",
            "upsert",
        ]
        .iter()
        .any(|it| description.contains(it))
    } else {
        says(&description, &CREATES) || !(is_assigned || says(&description, &UPDATES))
    }
}

/// Such as `POST /orgs/{org}/teams` for `/teams/{id}`. Both must return the very same schema.
fn create_below_parent<'a>(
    path: &str,
    operations: &'a Operations<'a>,
) -> Option<&'a Operation<'a>> {
    let schema_of = |operation: &Operation<'a>| match &operation.reply {
        Reply::Json(schema) => Some(schema.origin().resolved()).filter(|it| it.exists()),
        _ => None,
    };
    let object = schema_of(operations.get(Method::Get, path)?)?;
    let collection = path::words(path).next_back();
    let is_create = |it: &&Operation<'a>| {
        it.node.spend(1)
            && it.method == Method::Post
            && path::segments(it.path).next_back() == collection
            && path::parameters(it.path).len() == 1
            && it.node.json["deprecated"] != true
            && schema_of(it).is_some_and(|it| it.is(object))
    };
    let has_items_there = |it: &&Operation<'a>| {
        operations
            .get(Method::Get, &format!("{}/{{}}", path::outline(it.path)))
            .is_some()
    };
    let candidates = operations
        .iter()
        .filter(is_create)
        .filter(|it| !has_items_there(it));
    candidates
        .min_by_key(|it| it.path.len())
        .filter(|_| path::words(path).filter(|it| !is_prefix(it)).count() == 1)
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

/// `zone_record` for `/v2/zones/{zone}/records/{id}`, and if that is taken `v2_zone_record`.
pub(super) fn names_for(path: &str) -> [String; 2] {
    let name = |words: Vec<&str>| {
        let last = words.len().saturating_sub(1);
        let keeps_plural = |index| index == last && !path::is_of_item(path);
        let words = words.iter().enumerate().map(|(index, word)| {
            if keeps_plural(index) {
                names::snake(word)
            } else {
                singular(word)
            }
        });
        // A file's name has the provider's too.
        names::snake(&format!("{:.100}", Vec::from_iter(words).join("_")))
    };
    let all = Vec::from_iter(path::words(path));
    let telling = Vec::from_iter(all.iter().copied().skip_while(|it| is_prefix(it)));
    [name(telling), name(all)]
}

/// Such as `api`, `v2` or `2024-01`.
fn is_prefix(word: &str) -> bool {
    let is_version = word
        .trim_start_matches('v')
        .starts_with(|it: char| it.is_ascii_digit());
    is_version || matches!(word, "api" | "apis" | "rest")
}

pub(super) fn singular(word: &str) -> String {
    const ENDINGS: [(&str, &str); 14] = [
        ("series", "series"),
        ("caches", "cache"),
        ("aliases", "alias"),
        ("statuses", "status"),
        ("ies", "y"),
        ("sses", "ss"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("ss", "ss"),
        ("us", "us"),
        ("dns", "dns"),
        ("kubernetes", "kubernetes"),
        ("s", ""),
    ];
    let word = names::snake(word);
    let replaced =
        |(plural, singular): &(&str, &str)| Some(word.strip_suffix(plural)?.to_owned() + singular);
    ENDINGS
        .iter()
        .find_map(replaced)
        .filter(|it| !it.is_empty())
        .unwrap_or(word)
}
