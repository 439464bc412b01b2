//! Recordings of format 1, which lack the reads that now come before and after a write.
//!
//! So a read gets what the API held then: one of the replies between the same two writes.

use super::recording::{Asked, Exchange, Header, Reply};
use serde::Deserialize;

#[derive(Deserialize)]
struct Entry {
    when: When,
    then: Reply,
}

#[derive(Deserialize)]
struct When {
    method: String,
    path: String,
    /// Its value is the digest and the count.
    header: [Header; 1],
}

/// `None` if the text is not of this format.
pub(super) fn exchanges(text: &str) -> Option<Vec<Exchange>> {
    let entries: Vec<Entry> = serde_saphyr::from_multiple(text).ok()?;
    entries.into_iter().map(exchange).collect()
}

fn exchange(Entry { when, then }: Entry) -> Option<Exchange> {
    let (digest, count) = when.header[0].value.split_once('-')?;
    let request = Asked {
        method: when.method,
        path: when.path,
        digest: digest.to_owned(),
        count: count.parse().ok()?,
    };
    Some(Exchange {
        request,
        reply: then,
    })
}

pub(super) fn answer(
    recorded: &[Exchange],
    asked: &Asked,
    replayed: &[Exchange],
) -> Option<Exchange> {
    if is_read(asked) {
        let reply = read(recorded, asked, replayed);
        return Some(Exchange {
            request: asked.clone(),
            reply,
        });
    }
    let mut waiting = recorded.iter().filter(|it| !is_among(it, replayed));
    let same = waiting.clone().find(|it| it.request.digest == asked.digest);
    // An update may now send less than it did.
    let alike = || {
        waiting.find(|it| (&it.request.method, &it.request.path) == (&asked.method, &asked.path))
    };
    same.or_else(alike).cloned()
}

fn read(recorded: &[Exchange], asked: &Asked, replayed: &[Exchange]) -> Reply {
    let create = recorded.iter().find(|it| creates(it, &asked.path));
    let is_change = |it: &Exchange| {
        changes(&it.request, &asked.path)
            || create.is_some_and(|create| create.request == it.request)
    };
    let is_same = |it: &&Exchange| it.request.digest == asked.digest;
    let last_change = recorded
        .iter()
        .rposition(|it| is_change(it) && is_among(it, replayed));
    let after = recorded[last_change.map_or(0, |it| it + 1)..].iter();
    let since_change = replayed.iter().rev().take_while(|it| !is_change(it));
    let reads = since_change.filter(is_same).count() + 1;
    let found = after
        .take_while(|it| !is_change(it))
        .filter(is_same)
        .take(reads)
        .last();
    match (found, last_change.map(|it| &recorded[it])) {
        (Some(read), _) => read.reply.clone(),
        (None, Some(write)) if write.request.method != "DELETE" => Reply {
            status: 200,
            ..write.reply.clone()
        },
        _ => not_found(),
    }
}

fn is_read(asked: &Asked) -> bool {
    asked.method == "GET"
}

fn is_among(exchange: &Exchange, others: &[Exchange]) -> bool {
    others.iter().any(|it| it.request == exchange.request)
}

fn changes(request: &Asked, path: &str) -> bool {
    let below = request.path.strip_prefix(path.trim_end_matches('/'));
    !is_read(request) && below.is_some_and(|it| it.is_empty() || it.starts_with('/'))
}

/// A POST to the collection, whose reply names the object.
fn creates(Exchange { request, reply }: &Exchange, path: &str) -> bool {
    let Some((collection, key)) = path.trim_end_matches('/').rsplit_once('/') else {
        return false;
    };
    let mut texts = reply.header.iter().map(|it| &it.value).chain(&reply.body);
    let has_key = |text: &String| {
        text.split(['"', ':', ',', '/', '}', ' ', '\n'])
            .any(|it| it == key)
    };
    request.method == "POST"
        && request.path.trim_end_matches('/') == collection
        && texts.any(has_key)
}

fn not_found() -> Reply {
    Reply {
        status: 404,
        header: vec![Header {
            name: "content-type".to_owned(),
            value: "application/json".to_owned(),
        }],
        body: Some(r#"{"message":"not found"}"#.to_owned()),
        body_base64: None,
    }
}
