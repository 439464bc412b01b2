//! What a page says of the pages after it, in any of the usual ways.

use super::Reply;
use crate::document::{Document, plain};

const TOTALS: [&str; 12] = [
    "total",
    "count",
    "totalcount",
    "totalitems",
    "totalresults",
    "totalelements",
    "totalsize",
    "totalentries",
    "totalrecords",
    "odatacount",
    "xtotalcount",
    "xtotal",
];
const PAGE_COUNTS: [&str; 5] = [
    "totalpages",
    "pagecount",
    "pages",
    "lastpage",
    "xtotalpages",
];
const FLAGS: [&str; 7] = [
    "hasmore",
    "more",
    "hasnext",
    "hasnextpage",
    "morepages",
    "istruncated",
    "truncated",
];
/// A name that has one of these in it holds what to ask for next.
const CURSORS: [&str; 7] = [
    "next",
    "cursor",
    "continu",
    "marker",
    "after",
    "pagetoken",
    "lastevaluated",
];
const BACKWARDS: [&str; 5] = ["prev", "before", "start", "current", "retry"];
/// As in `meta.pagination.links.next.href`.
const DEEPEST: usize = 5;

/// All that a page has beside its items, by names in which case and punctuation do not count.
pub(super) struct Hints {
    values: Vec<(String, String)>,
    link: Option<String>,
}

impl Hints {
    pub(super) fn of(reply: &Reply, body: &Document) -> Self {
        let mut hints = Self {
            values: Vec::new(),
            link: reply.all_headers("link").find_map(next_link),
        };
        for name in [
            "x-total-count",
            "x-total",
            "total-count",
            "x-total-pages",
            "x-next-page",
            "x-next-cursor",
        ] {
            hints
                .values
                .extend(reply.header(name).map(|it| (plain(name), it.into())));
        }
        let range = reply
            .header("content-range")
            .and_then(|it| it.rsplit_once('/'));
        hints
            .values
            .extend(range.map(|(_, total)| ("total".into(), total.into())));
        hints.gather("", body, 0);
        hints
    }

    fn gather(&mut self, name: &str, part: &Document, depth: usize) {
        self.values
            .extend(part.text().map(|text| (name.to_owned(), text.to_owned())));
        for (key, inner) in part.entries().filter(|_| depth < DEEPEST) {
            // All that is inside a cursor is part of it.
            let inner_name = if is_cursor(name) && name != "cursors" {
                format!("{name}{}", plain(key))
            } else {
                plain(key)
            };
            self.gather(&inner_name, inner, depth + 1);
        }
    }

    fn named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let found = self
            .values
            .iter()
            .filter(|(name, _)| names.contains(&&**name));
        found.map(|(_, value)| &**value)
    }

    fn greatest(&self, names: &[&str]) -> Option<u64> {
        self.named(names)
            .filter_map(|it| it.trim().parse().ok())
            .max()
    }

    /// How many items the whole list has. Some APIs count only those of the page.
    pub(super) fn total(&self) -> Option<u64> {
        self.greatest(&TOTALS)
    }

    fn says_last(&self) -> bool {
        self.named(&FLAGS).any(|it| it == "false")
            || self.named(&["islast", "last"]).any(|it| it == "true")
    }

    pub(super) fn next_url(&self) -> Option<&str> {
        let is_url = |text: &str| {
            ["http://", "https://", "/", "?"]
                .iter()
                .any(|it| text.starts_with(it))
        };
        let mut urls = self
            .values
            .iter()
            .filter(|(name, value)| name.contains("next") && is_url(value));
        let in_body = urls
            .next()
            .filter(|_| !self.says_last())
            .map(|(_, url)| &**url);
        self.link.as_deref().or(in_body)
    }

    /// Whether it says that there is a page after this one, which is the last of `pages`.
    pub(super) fn has_another_page(&self, pages: u64) -> bool {
        let is_given = |value: &str| !matches!(value, "" | "false" | "0" | "-1");
        let has_cursor = self
            .values
            .iter()
            .any(|(name, value)| is_cursor(name) && is_given(value));
        self.link.is_some()
            || self.named(&FLAGS).any(|it| it == "true")
            || self.named(&["islast", "last"]).any(|it| it == "false")
            || self
                .greatest(&PAGE_COUNTS)
                .is_some_and(|count| count > pages)
            || (has_cursor && !self.says_last())
    }
}

fn is_cursor(name: &str) -> bool {
    let has = |word: &&str| name.contains(word);
    CURSORS.iter().any(has) && !BACKWARDS.iter().any(has)
}

/// From `<https://…>; rel="prev", <https://…>; rel="next"`. A URL may itself have commas.
fn next_link(header: &str) -> Option<String> {
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    let is_next = |parameter: &str| {
        let (name, relations) = parameter.split_once('=').unwrap_or_default();
        plain(name) == "rel" && relations.split([' ', ',']).any(|it| plain(it) == "next")
    };
    let next = links.find(|(_, parameters)| parameters.split(';').any(is_next));
    next.map(|(url, _)| url.to_owned())
}
