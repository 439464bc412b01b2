//! Where the API is.

use super::document::Node;

/// The first server's URL, or just its path. A variable in the host stays, unless it has choices.
pub(super) fn server(root: Node<'_>) -> String {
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
