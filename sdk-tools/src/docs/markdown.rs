//! Puts authors' text into a page without letting it break the page.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};
use std::ops::Range;

fn longest_ticks(text: &str) -> usize {
    text.split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

pub(super) fn code(text: &str) -> String {
    let fence = "`".repeat(longest_ticks(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub(super) fn code_block(language: &str, text: &str) -> String {
    let fence = "`".repeat((longest_ticks(text) + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// One line of YAML, which no parser can take for the end of the front matter.
pub(super) fn yaml_string(text: &str) -> String {
    let line = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty());
    serde_json::Value::from(line.collect::<Vec<_>>().join(" "))
        .to_string()
        .replace("---", r"-\u002d-")
}

/// The deepest heading that Markdown has.
const MAX_LEVEL: usize = 6;

/// A part of the text, and what takes its place.
type Edit = (Range<usize>, String);

/// Keeps Markdown's emphasis, links, lists and code. HTML and rules become plain text, and an open
/// code block is closed. Headings move together, until the highest is just below `parent_level`.
pub(super) fn prose(text: &str, parent_level: usize) -> String {
    let text = without_html(text.trim_end());
    let text = edited(&text, nested_headings(&text, parent_level));
    match open_fence(&text) {
        Some(fence) => format!("{text}\n{fence}"),
        None => text,
    }
}

/// The first paragraph, or list.
pub(super) fn summary(text: &str) -> String {
    let is_text = |event: &Event<'_>| {
        matches!(
            event,
            Event::Start(Tag::Paragraph | Tag::List(_) | Tag::HtmlBlock)
        )
    };
    let first = events(text).find(|(event, _)| is_text(event));
    first
        .map_or("", |(_, range)| text[range].trim_end())
        .to_owned()
}

/// Without the marks of headings, links, code and emphasis.
pub(super) fn plain(text: &str) -> String {
    let mut plain = String::new();
    for (event, _) in events(text) {
        match event {
            Event::Text(it) | Event::Code(it) | Event::Html(it) | Event::InlineHtml(it) => {
                plain += &it
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Item) => plain += "\n",
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => plain += "\n\n",
            _ => {}
        }
    }
    plain.trim_end().to_owned()
}

/// Also without rules, and without links that would run code.
pub(super) fn without_html(text: &str) -> String {
    let mut text = text.to_owned();
    // An escape changes how the rest is read, which can bring more to light.
    loop {
        let escapes = escapes(&text);
        if escapes.is_empty() {
            return text;
        }
        text = edited(&text, escapes);
    }
}

fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new(text).into_offset_iter()
}

fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup();
    let mut text = text.to_owned();
    for (range, replacement) in edits.into_iter().rev() {
        text.replace_range(range, &replacement);
    }
    text
}

fn escapes(text: &str) -> Vec<Edit> {
    let mut escapes = script_definitions(text);
    let mut is_in_code = false;
    for (event, range) in events(text) {
        let source = &text[range.clone()];
        let offset = match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_in_code = !is_in_code;
                None
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => source.find('<'),
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                dest_url,
                ..
            }) => (!dest_url.starts_with("http")).then_some(0),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if is_script(&dest_url) =>
            {
                source.rfind("](").map(|it| it + 1)
            }
            Event::Rule => source.find(['-', '*', '_']),
            Event::Text(_) if !is_in_code => range.clone().position(|at| is_stray_mark(text, at)),
            _ => None,
        };
        escapes.extend(offset.map(|it| escape(text, range.start + it)));
    }
    escapes
}

fn escape(text: &str, at: usize) -> Edit {
    match text.as_bytes()[at] {
        b'<' => (at..at + 1, "&lt;".to_owned()),
        _ => (at..at, "\\".to_owned()),
    }
}

/// What is text here, but not to a lenient renderer, or once more text follows it.
fn is_stray_mark(text: &str, at: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(at);
    match after[0] {
        b'<' | b'`' => before.last() != Some(&b'\\'),
        b'#' => matches!(before.last(), None | Some(b'\n')),
        _ => false,
    }
}

fn is_script(address: &str) -> bool {
    let address = address
        .replace(char::is_whitespace, "")
        .to_ascii_lowercase();
    ["javascript:", "vbscript:", "data:"]
        .iter()
        .any(|it| address.starts_with(it))
}

/// Of links that are written as `[name]: address`.
fn script_definitions(text: &str) -> Vec<Edit> {
    let parser = Parser::new(text);
    let scripts = parser
        .reference_definitions()
        .iter()
        .filter(|(_, it)| is_script(&it.dest));
    scripts.map(|(_, it)| escape(text, it.span.start)).collect()
}

fn nested_headings(text: &str, parent_level: usize) -> Vec<Edit> {
    let headings = Vec::from_iter(events(text).filter_map(|(event, range)| match event {
        Event::Start(Tag::Heading { level, .. }) => Some((level as usize, range)),
        _ => None,
    }));
    let highest = headings
        .iter()
        .map(|(level, _)| *level)
        .min()
        .unwrap_or_default();
    let nested = |(level, range): (usize, Range<usize>)| {
        let source = text[range.clone()].trim_end();
        let level = (parent_level + 1 + level - highest).min(MAX_LEVEL);
        let heading = format!("{} {}", "#".repeat(level), title(source));
        (range.start..range.start + source.len(), heading)
    };
    headings.into_iter().map(nested).collect()
}

/// Of a heading that has marks before it, or a line below it.
fn title(heading: &str) -> String {
    match heading.rsplit_once('\n') {
        Some((title, _underline)) => title.replace('\n', " "),
        None => heading.trim_start_matches(['#', ' ', '\t']).to_owned(),
    }
}

/// The marks that opened a code block, if it would take in whatever follows the text.
fn open_fence(text: &str) -> Option<String> {
    let continued = format!("{text}\n\nmore");
    let (_, block) = events(&continued).find(|(event, range)| {
        matches!(
            event,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        ) && range.end == continued.len()
    })?;
    let opening = continued[block].trim_start();
    let marks = opening.chars().take_while(|it| opening.starts_with(*it));
    Some(marks.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_cannot_break_its_page() {
        for (text, expected) in [
            (
                "<div>\n<b>x</b> `<i>`\n</div>",
                "&lt;div>\n&lt;b>x&lt;/b> `<i>`\n&lt;/div>",
            ),
            (
                "a < b, \\< c, <https://a.test>",
                "a &lt; b, \\< c, <https://a.test>",
            ),
            (
                "[a](java&#115;cript:x) <javascript:x>",
                "[a]\\(java&#115;cript:x) &lt;javascript:x>",
            ),
            ("[a]\n\n[a]: data:x", "[a]\n\n\\[a]: data:x"),
            ("a ``b\n\n***", "a \\`\\`b\n\n\\***"),
            ("~~~~sh\n<a>", "~~~~sh\n<a>\n~~~~"),
            ("Title\n---\n\n### Part", "## Title\n\n### Part"),
        ] {
            assert_eq!(prose(text, 1), expected);
        }
    }
}
