//! Just enough of the syntax of a CLI configuration file, HCL 1 or JSON, to merge several.

use regex_lite::{Match, Regex};
use serde_json::Value as Json;
use std::sync::LazyLock;

/// A top-level argument or block.
#[derive(Default)]
pub(super) struct Setting {
    /// Its name, then its labels.
    pub(super) header: Vec<String>,
    /// As written; a block's includes its braces.
    pub(super) value: String,
    /// All of it, with the comments before it.
    pub(super) text: String,
}

impl Setting {
    pub(super) fn name(&self) -> &str {
        self.header.first().map_or("", String::as_str)
    }

    /// What a block has between its braces.
    pub(super) fn body(&self) -> Option<&str> {
        self.value.strip_prefix('{')?.strip_suffix('}')
    }
}

pub(super) fn parse(text: &str) -> Vec<Setting> {
    match serde_json::from_str(text) {
        Ok(json) => split(&as_hcl(&json)),
        Err(_) => split(text),
    }
}

/// Strings, words and punctuation, without the comments.
pub(super) fn tokens(hcl: &str) -> impl Iterator<Item = Match<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"#.*|//.*|(?s:/\*.*?\*/)|"(?:[^"\\]|\\.)*"|[\w.-]+|[{}\[\]=]"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let is_comment = |token: &Match<'_>| token.as_str().starts_with(['#', '/']);
    TOKEN.find_iter(hcl).filter(move |token| !is_comment(token))
}

/// By how much a token changes the depth of nesting.
pub(super) fn nesting(token: &str) -> i32 {
    match token {
        "{" | "[" => 1,
        "}" | "]" => -1,
        _ => 0,
    }
}

/// Whatever is malformed ends up in a last setting with no name, for the CLI to report.
fn split(hcl: &str) -> Vec<Setting> {
    let mut settings = Vec::new();
    let mut tokens = tokens(hcl);
    let mut start = 0;
    let mut header = Vec::new();
    while let Some(token) = tokens.next() {
        let first_of_value = match token.as_str() {
            "=" => tokens.next(),
            "{" => Some(token),
            word => {
                header.push(word.trim_matches('"').to_owned());
                continue;
            }
        };
        let Some(first) = first_of_value else { break };
        let Some(end) = end_of_value(first, &mut tokens) else {
            break;
        };
        settings.push(Setting {
            header: std::mem::take(&mut header),
            value: hcl[first.start()..end].to_owned(),
            text: hcl[start..end].to_owned(),
        });
        start = end;
    }
    settings.push(Setting {
        text: hcl[start..].to_owned(),
        ..Setting::default()
    });
    settings
}

fn end_of_value<'a>(first: Match<'a>, rest: &mut impl Iterator<Item = Match<'a>>) -> Option<usize> {
    let mut last = first;
    let mut depth = nesting(first.as_str());
    while depth > 0 {
        last = rest.next()?;
        depth += nesting(last.as_str());
    }
    Some(last.end())
}

fn as_hcl(settings: &Json) -> String {
    let mut hcl = String::new();
    for (name, value) in settings.as_object().into_iter().flatten() {
        let name = Json::from(name.as_str());
        let block = |body: &Json| format!("{name} {{\n{}}}\n", as_hcl(body));
        match value {
            Json::Object(_) => hcl += &block(value),
            Json::Array(bodies) if bodies.iter().any(Json::is_object) => {
                hcl.extend(bodies.iter().map(block));
            }
            _ => hcl += &format!("{name} = {value}\n"),
        }
    }
    hcl
}
