//! The operation that makes the object at a path.

use super::{likeness, wording};
use crate::openapi::document::Node;
use crate::openapi::naming::singular;
use crate::openapi::operation::{Method, Operation, Operations};
use crate::openapi::path;

pub(super) fn of<'a>(path: &str, operations: &'a Operations<'a>) -> Option<&'a Operation<'a>> {
    // Such as `/pulls/{index}.{type}`, which is another view of an object.
    if path::segments(path).next_back()?.matches('{').count() > 1 {
        return None;
    }
    let own = |method| operations.get(method, path);
    let post = |path: &str| {
        operations
            .get(Method::Post, path)
            .filter(|it| !wording::only_updates(it))
    };
    let in_place = |method| own(method).filter(|it| wording::may_create_in_place(it));
    let parent = path::parent(path);
    // With a parameter at its end, it is the path of the object that this one is inside.
    let is_collection =
        !path::is_of_item(parent) || operations.get(Method::Delete, parent).is_none();
    // Beside a POST and a PUT for one object, that of the collection is for many at once.
    let beside_update = own(Method::Put)
        .and(own(Method::Post))
        .filter(|it| wording::surely_creates(it));
    beside_update
        .or_else(|| post(parent).filter(|_| is_collection))
        .or_else(|| own(Method::Put).and(in_place(Method::Post)))
        .or_else(|| post(path::without_keys(path)))
        .or_else(|| in_place(Method::Put))
        .or_else(|| beside_collection(parent).iter().find_map(|it| post(it)))
        .or_else(|| own(Method::Post).filter(|it| wording::surely_creates(it)))
        .or_else(|| at_another_path(path, operations))
}

fn beside_collection(collection: &str) -> Vec<String> {
    let last = path::segments(collection).next_back().unwrap_or_default();
    let verbs = ["create", "new", "add"].map(|verb| format!("{collection}/{verb}"));
    let numbers =
        [singular(last), format!("{last}s")].map(|it| format!("{}/{it}", path::parent(collection)));
    verbs.into_iter().chain(numbers).collect()
}

/// Such as `POST /orgs/{org}/teams` for `/teams/{id}`. Both must return the same kind of object.
fn at_another_path<'a>(path: &str, operations: &'a Operations<'a>) -> Option<&'a Operation<'a>> {
    let read = operations.get(Method::Get, path)?;
    let parents = path::parameters(path).len() - 1;
    let has_parents = path::without_keys(path).contains('{');
    let is_namesake = |it: &Operation<'_>| {
        !has_parents && path::segments(it.path).next_back() == path::words(path).next_back()
    };
    let is_create = |it: &&Operation<'a>| {
        it.node.spend(1)
            && it.method == Method::Post
            && (is_namesake(it) || linked_key(it, read).is_some())
            && !path::is_of_item(it.path)
            && path::parameters(it.path).len() >= parents
            && !it.node.flag("deprecated")
            && !wording::only_updates(it)
            && !wording::may_only_join(it)
            && !has_objects_of_its_own(it, path, operations)
            && (likeness::return_alike(it, read) || links_to_new_object(it, read))
    };
    let distance = |it: &&Operation<'_>| {
        (
            path::parameters(it.path).len().abs_diff(parents.max(1)),
            it.path.len(),
        )
    };
    operations.iter().filter(is_create).min_by_key(distance)
}

fn has_objects_of_its_own(create: &Operation<'_>, path: &str, operations: &Operations<'_>) -> bool {
    let own = format!("{}/{{}}", path::outline(create.path));
    let deletes = |path| operations.get(Method::Delete, path).is_some();
    operations.get(Method::Get, &own).is_some() || (deletes(&own) && !deletes(path))
}

/// A link may also lead to what the new object refers to, but not by the `id` of a 201.
fn links_to_new_object(create: &Operation<'_>, read: &Operation<'_>) -> bool {
    create.node.get("responses").get("201").exists() && body_pointer(create, read) == Some("id")
}

/// The property that a link of `create` gives to the last parameter of `read`.
pub(super) fn linked_key<'a>(create: &Operation<'a>, read: &Operation<'_>) -> Option<&'a str> {
    body_pointer(create, read)?.rsplit('/').next()
}

fn body_pointer<'a>(create: &Operation<'a>, read: &Operation<'_>) -> Option<&'a str> {
    let replies = create
        .node
        .get("responses")
        .entries()
        .filter(|(status, _)| status.starts_with('2'));
    let links = replies.flat_map(|(_, it)| it.resolved().get("links").entries());
    let link = links
        .map(|(_, it)| it.resolved())
        .find(|it| leads_to(*it, read))?;
    let key = path::parameters(read.path).pop()?;
    let mut given = link.get("parameters").entries();
    let (_, expression) = given.find(|(name, _)| name.trim_start_matches("path.") == key)?;
    expression.json.as_str()?.strip_prefix("$response.body#/")
}

fn leads_to(link: Node<'_>, read: &Operation<'_>) -> bool {
    match link.text("operationId") {
        "" => link
            .at_reference(link.text("operationRef"))
            .is_some_and(|it| it.is(read.node)),
        id => id == read.node.text("operationId"),
    }
}
