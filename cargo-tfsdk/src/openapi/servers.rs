//! Where the API is.

use super::document::Node;
use std::collections::BTreeMap;

/// A server's URL, of which a relative one has no origin.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Server {
    origin: String,
    segments: Vec<String>,
}

impl Server {
    fn parse(url: &str) -> Self {
        let url = url
            .strip_prefix("//")
            .map_or(url.to_owned(), |it| format!("https://{it}"));
        let host = url
            .find("://")
            .map(|at| at + 3)
            .or(url.starts_with('{').then_some(0));
        let end = host.map_or(0, |host| {
            url[host..].find('/').map_or(url.len(), |it| host + it)
        });
        let segments = url[end..].split('/').filter(|it| !matches!(*it, "" | "."));
        Self {
            origin: url[..end].to_owned(),
            segments: segments.map(str::to_owned).collect(),
        }
    }

    /// That of the first of these to name one: an operation, its path, the description.
    pub(super) fn of(nodes: &[Node<'_>]) -> Self {
        let mut urls = nodes.iter().map(|it| server(*it));
        Self::parse(&urls.find(|it| !it.is_empty()).unwrap_or_default())
    }

    /// What the servers at one origin have in common: that of the `endpoint`, or else the most usual.
    pub(super) fn common(all: &[&Self], endpoint: Option<&str>) -> Option<Self> {
        let mut counts = BTreeMap::<_, usize>::new();
        all.iter()
            .for_each(|it| *counts.entry(*it).or_default() += 1);
        let wished = endpoint.map(|it| Self::parse(it).origin);
        let claim =
            |(server, count): &(&Self, usize)| (Some(&server.origin) == wished.as_ref(), *count);
        let mut base = counts.into_iter().max_by_key(claim)?.0.clone();
        for other in all {
            if base.reaches(other) {
                let pairs = base.segments.iter().zip(&other.segments);
                base.segments
                    .truncate(pairs.take_while(|(a, b)| a == b).count());
            }
        }
        Some(base)
    }

    fn reaches(&self, other: &Self) -> bool {
        other.origin.is_empty() || other.origin == self.origin
    }

    /// What follows this in the URL of `other`; `None` if that is on another host.
    pub(super) fn way_to(&self, other: &Self) -> Option<String> {
        let rest = other.segments.get(self.segments.len()..);
        rest.filter(|_| self.reaches(other)).map(as_path)
    }

    pub(super) fn url(&self) -> String {
        self.origin.clone() + &as_path(&self.segments)
    }
}

fn as_path(segments: &[String]) -> String {
    segments.iter().flat_map(|it| ["/", it]).collect()
}

/// The first server's URL, or just its path. A variable in the host stays, unless it has choices.
fn server(root: Node<'_>) -> String {
    if let Some(server) = root.get("servers").items().next() {
        let with_default =
            |url: String, (name, variable): (&str, Node<'_>)| match variable.get("default").json {
                serde_json::Value::String(default) if url.len() < 2_000 => {
                    url.replacen(&format!("{{{name}}}"), default, 1)
                }
                serde_json::Value::Number(default) => {
                    url.replacen(&format!("{{{name}}}"), &default.to_string(), 1)
                }
                _ => url,
            };
        let host = server
            .text("url")
            .splitn(4, '/')
            .take(3)
            .last()
            .filter(|_| !server.text("url").starts_with('/'));
        let is_in_host = |name: &str| {
            server.text("url").starts_with(&format!("{{{name}}}"))
                || host.is_some_and(|it| it.contains(&format!("{{{name}}}")))
        };
        return server
            .get("variables")
            .entries()
            .filter(|(name, it)| !is_in_host(name) || it.get("enum").exists())
            .fold(server.text("url").to_owned(), with_default);
    }
    let schemes = Vec::from_iter(
        root.get("schemes")
            .items()
            .filter_map(|it| it.json.as_str()),
    );
    match (root.text("host"), root.text("basePath")) {
        ("", path) => path.to_owned(),
        (host, path) if schemes == ["http"] => format!("http://{host}{path}"),
        (host, path) => format!("https://{host}{path}"),
    }
}

pub(super) fn is_url(text: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_graphic() && !"{}<>\"`@".contains(it);
    (text.starts_with("https://") || text.starts_with("http://")) && text.chars().all(is_plain)
}

/// Credentials go to a default address unasked, so its host must be no placeholder.
pub(super) fn is_real_url(text: &str) -> bool {
    const PLACEHOLDERS: [&str; 14] = [
        "example",
        "subdomain",
        "tenant",
        "hostname",
        "host",
        "server",
        "domain",
        "instance",
        "company",
        "mycompany",
        "changeme",
        "invalid",
        "xxx",
        "my",
    ];
    let host = text
        .split(['/', '?'])
        .nth(2)
        .unwrap_or_default()
        .to_lowercase();
    let is_placeholder = |word: &str| PLACEHOLDERS.contains(&word) || word.starts_with("your");
    is_url(text) && !host.split(['.', '-', '_', ':']).any(is_placeholder)
}

/// With one slash at its start, so that it stays on the API's server.
pub(super) fn path_of(url: &str) -> String {
    let path = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest.split_once('/').unwrap_or_default().1);
    format!(
        "/{}",
        path.trim_start_matches(|it: char| "/\\".contains(it) || it.is_whitespace())
    )
}
