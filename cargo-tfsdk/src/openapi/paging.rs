//! How a list is paged, by the names of its parameters.

use super::operation::{Method, Operation};
use super::shape::{Kind, Shape};
use crate::names;
use tfsdk_model::rest::{Paging, place};

const PAGES: [&str; 6] = [
    "page",
    "page_number",
    "page_no",
    "page_num",
    "page_index",
    "current_page",
];
const OFFSETS: [&str; 3] = ["offset", "skip", "page_offset"];
/// These may also be a time, or the size of a page.
const OFFSETS_BESIDE_A_SIZE: [&str; 4] = ["first", "start", "start_at", "from"];
const SIZES: [&str; 7] = [
    "max",
    "limit",
    "size",
    "rows",
    "count",
    "max_results",
    "page_size",
];
const CURSORS: [&str; 15] = [
    "continue",
    "page_cursor",
    "page_after",
    "next_page_token",
    "bookmark",
    "start_cursor",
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
const NEXT_CURSORS: [&str; 13] = [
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
    "continue",
    "bookmark",
    "last_id",
];
const NEXT_URLS: [&str; 6] = [
    "next_url",
    "next_link",
    "next_page_url",
    "next_page_uri",
    "odata_next_link",
    "next_href",
];
/// The objects in which a plain `next` is a URL.
const LINKS: [&str; 2] = ["links", "pages"];
const DEEPEST: usize = 3;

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

    // The API's own word on what comes next is right however it counts.
    let cursor = find(&CURSORS).or(find(&PAGES).filter(|(_, it)| it.kind == Kind::String));
    let texts = texts_in(reply, DEEPEST);
    if let Some(place) = next_url(&texts, cursor.is_some()).filter(|_| list.method == Method::Get) {
        return Ok(Some(Paging::next_url(&place)));
    }
    if let Some(((name, _), place)) = cursor.zip(next_cursor(&texts)) {
        return Ok(Some(Paging::cursor(name, &place)));
    }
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
    let counted = find(&OFFSETS_BESIDE_A_SIZE)
        .filter(|(_, it)| it.kind == Kind::Integer && find(&SIZES).is_some());
    if let Some((name, _)) = find(&OFFSETS).or(counted) {
        return Ok(Some(Paging::offset(name)));
    }
    if has_link_header(list) || speaks_of_link_header(list) {
        return Ok(None);
    }
    let unclear = cursor.or_else(|| parameters.iter().find(|(name, _)| may_page(name)));
    unclear.map_or(Ok(None), |(name, _)| Err(name.to_string()))
}

fn speaks_of_link_header(list: &Operation<'_>) -> bool {
    let texts = list.parameters.iter().map(|it| it.doc());
    let mut texts = texts
        .chain([list.node.text("description")])
        .map(names::snake);
    texts.any(|it| {
        ["link_header", "link_response_header", "link_relation"]
            .iter()
            .any(|phrase| it.contains(phrase))
    })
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

/// A string in a reply.
struct Text<'a> {
    steps: Vec<&'a str>,
    /// The last of them, in `snake_case`.
    name: String,
    is_url: bool,
}

/// In the reply and its objects, the outer ones first.
fn texts_in<'a>(object: &Shape<'a>, depth: usize) -> Vec<Text<'a>> {
    let mut texts = Vec::new();
    for (name, schema) in object.properties.iter().filter(|_| depth > 0) {
        let shape = schema.shape();
        if shape.kind == Kind::String {
            let is_url = matches!(shape.text("format"), Some("uri" | "url" | "uri-reference"));
            texts.push(Text {
                steps: vec![name],
                name: names::snake(name),
                is_url,
            });
        }
        for mut inner in texts_in(&shape, depth - 1) {
            inner.steps.insert(0, name);
            texts.push(inner);
        }
    }
    texts.sort_by_key(|it| it.steps.len());
    texts
}

fn next_url(texts: &[Text<'_>], takes_cursor: bool) -> Option<String> {
    let is_next_url = |it: &&Text<'_>| {
        let is_among_links = it
            .steps
            .iter()
            .any(|it| LINKS.contains(&it.trim_start_matches('_')));
        NEXT_URLS.contains(&&*it.name)
            || it.steps.ends_with(&["next", "href"])
            || (it.name == "next"
                && (it.is_url || is_among_links || (!takes_cursor && it.steps.len() == 1)))
            || (it.name == "next_page" && it.is_url)
    };
    texts
        .iter()
        .find(is_next_url)
        .map(|it| place::of(&it.steps))
}

fn next_cursor(texts: &[Text<'_>]) -> Option<String> {
    let found = NEXT_CURSORS
        .iter()
        .find_map(|wish| texts.iter().find(|it| it.name == *wish));
    found.map(|it| place::of(&it.steps))
}
