//! How a list is paged, by the names of its parameters.

use super::operation::Operation;
use super::shape::{Kind, Shape};
use crate::names;
use tfsdk_model::rest::Paging;

const PAGES: [&str; 3] = ["page", "page_number", "page_no"];
const OFFSETS: [&str; 2] = ["offset", "skip"];
const CURSORS: [&str; 9] = [
    "cursor",
    "page_token",
    "next_token",
    "after",
    "marker",
    "continuation_token",
    "next_cursor",
    "next",
    "starting_after",
];
const NEXT_CURSORS: [&str; 10] = [
    "next_cursor",
    "next_page_token",
    "next_token",
    "next_marker",
    "end_cursor",
    "continuation_token",
    "cursor",
    "after",
    "next",
    "next_page",
];
const NEXT_URLS: [&str; 4] = ["next", "next_url", "next_link", "next_page_url"];

/// `None` is the client's default, which also does for a list that has no pages. It fails with a parameter
/// by which the list is paged in a way that cannot be told.
pub(super) fn of(list: &Operation<'_>, reply: &Shape<'_>) -> Result<Option<Paging>, String> {
    let body = list.body_shape();
    let in_query = list.parameters_in("query").map(|it| (it.name, it.shape()));
    let parameters = Vec::from_iter(
        in_query.chain(body.properties.iter().map(|(name, it)| (*name, it.shape()))),
    );
    let find = |names: &[&str]| {
        parameters
            .iter()
            .find(|(name, _)| names.contains(&&*names::snake(name)))
    };

    if let Some((name, shape)) = find(&PAGES).filter(|(_, it)| it.kind != Kind::String) {
        let first = shape
            .keyword("default")
            .or(shape.keyword("minimum"))
            .and_then(|it| it.as_f64());
        return Ok(Some(if first == Some(0.0) {
            Paging::page_from_zero(name)
        } else {
            Paging::page(name)
        }));
    }
    if let Some((name, _)) = find(&OFFSETS) {
        return Ok(Some(Paging::offset(name)));
    }
    let cursor = find(&CURSORS).or(find(&PAGES));
    match (
        cursor,
        place_of(reply, &NEXT_CURSORS),
        place_of(reply, &NEXT_URLS),
    ) {
        (Some((name, _)), Some(place), _) => Ok(Some(Paging::cursor(name, &place))),
        (_, _, Some(place)) => Ok(Some(Paging::next_url(&place))),
        (Some((name, _)), ..) => Err(name.to_string()),
        _ if has_link_header(list) => Ok(None),
        _ => parameters
            .iter()
            .find(|(name, _)| may_page(name))
            .map_or(Ok(None), |(name, _)| Err(name.to_string())),
    }
}

fn has_link_header(list: &Operation<'_>) -> bool {
    let mut replies = list.node.get("responses").resolved().entries();
    replies.any(|(_, it)| {
        it.resolved()
            .get("headers")
            .entries()
            .any(|(name, _)| name.eq_ignore_ascii_case("link"))
    })
}

fn may_page(parameter: &str) -> bool {
    const WORDS: [&str; 22] = [
        "page",
        "pages",
        "paging",
        "pagesize",
        "pagenum",
        "offset",
        "limit",
        "cursor",
        "marker",
        "continue",
        "continuation",
        "skip",
        "top",
        "take",
        "count",
        "rows",
        "results",
        "perpage",
        "maxresults",
        "index",
        "bookmark",
        "batch",
    ];
    const NAMES: [&str; 14] = [
        "first",
        "last",
        "max",
        "size",
        "start",
        "from",
        "since",
        "before",
        "p",
        "n",
        "start_at",
        "start_key",
        "since_id",
        "max_items",
    ];
    let name = names::snake(parameter);
    NAMES.contains(&&*name) || name.split('_').any(|it| WORDS.contains(&it))
}

/// A string of one of these names, in the reply or in an object of it.
fn place_of(reply: &Shape<'_>, wanted: &[&str]) -> Option<String> {
    let directly_in = |shape: &Shape<'_>| {
        let is_text = |name: &&&str| {
            shape
                .property(name)
                .is_some_and(|it| it.kind == Kind::String)
        };
        let named = |wish: &&str| {
            shape
                .properties
                .keys()
                .filter(|it| names::snake(it) == *wish)
                .find(is_text)
        };
        wanted.iter().find_map(named).map(|it| it.to_string())
    };
    let nested = || {
        reply
            .properties
            .iter()
            .find_map(|(name, it)| Some(format!("{name}.{}", directly_in(&it.shape())?)))
    };
    directly_in(reply).or_else(nested)
}
