//! Puts authors' text into a page without letting it break the page.

use regex_lite::Regex;
use std::iter;
use std::sync::LazyLock;

fn ticks_at(text: &str) -> usize {
    text.len() - text.trim_start_matches('`').len()
}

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

enum Block<'a> {
    Heading(Heading<'a>),
    Paragraph(Vec<&'a str>),
    /// Code, or a blank line.
    Verbatim(String),
}

struct Heading<'a> {
    level: usize,
    text: &'a str,
}

/// Keeps Markdown's emphasis, links, lists and code. HTML and rules become plain text, and an open
/// code block is closed. Headings move together, until the highest is just below `parent_level`.
pub(super) fn prose(text: &str, parent_level: usize) -> String {
    let blocks = blocks(text);
    let levels = blocks.iter().filter_map(|block| match block {
        Block::Heading(heading) => Some(heading.level),
        _ => None,
    });
    let highest = levels.min().unwrap_or_default();
    let write = |block: Block<'_>| match block {
        Block::Heading(Heading { level, text }) => {
            let level = (parent_level + 1 + level - highest).min(MAX_LEVEL);
            format!("{} {}", "#".repeat(level), without_html(text))
        }
        Block::Paragraph(lines) => {
            let lines: Vec<_> = lines.into_iter().map(without_structure).collect();
            without_scripts(&without_html(&lines.join("\n")))
        }
        Block::Verbatim(text) => text,
    };
    blocks.into_iter().map(write).collect::<Vec<_>>().join("\n")
}

/// The first paragraph.
pub(super) fn summary(text: &str) -> String {
    let first = blocks(text).into_iter().find_map(|block| match block {
        Block::Paragraph(lines) => Some(lines.join("\n")),
        _ => None,
    });
    first.unwrap_or_default()
}

/// Without the marks of headings, links, code and emphasis.
pub(super) fn plain(text: &str) -> String {
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[([^\]]*)\]\([^)]*\)").expect("the pattern is valid"));
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?m)^#+ |^```.*\n?|`([^`]+)`|\*\*?(\w[^*\n]*)\*\*?|\\([[:punct:]])";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let unlinked = LINK.replace_all(text, "$1");
    MARKED.replace_all(&unlinked, "$1$2$3").replace("&lt;", "<")
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        blocks.push(if let Some(opening) = fence(line) {
            Block::Verbatim(format!(
                "{line}\n{}",
                rest_of_code_block(opening, &mut lines)
            ))
        } else if let Some(heading) = heading(line) {
            Block::Heading(heading)
        } else if !is_paragraph_line(line) {
            Block::Verbatim(line.to_owned())
        } else if let Some(heading) = lines.peek().and_then(|next| underlined(line, next)) {
            lines.next();
            Block::Heading(heading)
        } else {
            let mut paragraph = vec![line];
            paragraph.extend(iter::from_fn(|| lines.next_if(|it| is_paragraph_line(it))));
            Block::Paragraph(paragraph)
        });
    }
    blocks
}

/// `## Text`
fn heading(line: &str) -> Option<Heading<'_>> {
    let marked = line.trim_start();
    let text = marked.trim_start_matches('#');
    let level = marked.len() - text.len();
    let is_heading = line.len() - marked.len() < 4
        && (1..=MAX_LEVEL).contains(&level)
        && text.starts_with([' ', '\t']);
    is_heading.then(|| Heading {
        level,
        text: text.trim(),
    })
}

/// Text with `===` or `---` below it.
fn underlined<'a>(line: &'a str, next: &str) -> Option<Heading<'a>> {
    let is_all = |mark| next.trim().len() > 1 && next.trim().chars().all(|it| it == mark);
    let level = ['=', '-'].into_iter().position(is_all)? + 1;
    let is_text = !line.starts_with([' ', '-', '*', '>', '|', '=']);
    is_text.then(|| Heading {
        level,
        text: line.trim(),
    })
}

/// The backticks or tildes with which this line opens or closes a code block.
fn fence(line: &str) -> Option<&str> {
    let indent = line.len() - line.trim_start().len();
    let text = line.trim();
    let mark = text.chars().next().filter(|mark| "`~".contains(*mark))?;
    let info = text.trim_start_matches(mark);
    let fence = &text[..text.len() - info.len()];
    (indent < 4 && fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

/// Up to the closing fence, which is added if it is missing.
fn rest_of_code_block<'a>(opening: &'a str, lines: impl Iterator<Item = &'a str>) -> String {
    let mut code = String::new();
    for line in lines {
        code += line;
        if fence(line).is_some_and(|fence| fence == line.trim() && fence.starts_with(opening)) {
            return code;
        }
        code.push('\n');
    }
    code + opening
}

fn is_paragraph_line(line: &str) -> bool {
    !line.trim().is_empty() && fence(line).is_none() && heading(line).is_none()
}

/// Escapes a rule, or what a lenient renderer would take for a heading.
fn without_structure(line: &str) -> String {
    let text = line.trim();
    let is_rule = text.chars().all(|mark| "-=*_ ".contains(mark));
    if is_rule || text.starts_with('#') {
        format!("\\{text}")
    } else {
        line.to_owned()
    }
}

pub(super) fn without_html(paragraph: &str) -> String {
    let mut safe = String::new();
    let mut rest = paragraph;
    while let Some(start) = rest.find(['<', '`', '\\']) {
        safe += &rest[..start];
        rest = &rest[start..];
        let taken = match rest.as_bytes()[0] {
            b'<' => copy_angle_bracket(rest, &mut safe),
            b'`' => copy_code_span(rest, &mut safe),
            _ => copy_escape(rest, &mut safe),
        };
        rest = &rest[taken..];
    }
    safe + rest
}

/// A link that would run code becomes text.
fn without_scripts(paragraph: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\]([(:]\s*(?:javascript|vbscript|data):)").expect("the pattern is valid")
    });
    LINK.replace_all(paragraph, r"]\$1").into_owned()
}

/// Like the two below, this returns how many bytes of `text` it has dealt with.
fn copy_angle_bracket(text: &str, safe: &mut String) -> usize {
    let Some(link) = autolink(text) else {
        safe.push_str("&lt;");
        return 1;
    };
    safe.push_str(link);
    link.len()
}

fn copy_code_span(text: &str, safe: &mut String) -> usize {
    let ticks = ticks_at(text);
    let Some(length) = span_length(text, ticks) else {
        safe.push_str(&r"\`".repeat(ticks));
        return ticks;
    };
    // On one line, so that nothing inside can start a block and end the span early.
    safe.push_str(&text[..length].replace('\n', " "));
    length
}

fn copy_escape(text: &str, safe: &mut String) -> usize {
    let escapes_next = text.as_bytes().get(1).is_some_and(u8::is_ascii_punctuation);
    let length = if escapes_next { 2 } else { 1 };
    safe.push_str(&text[..length]);
    length
}

fn autolink(text: &str) -> Option<&str> {
    let link = &text[..=text.find('>')?];
    let is_web = link.starts_with("<https://") || link.starts_with("<http://");
    (is_web && !link[1..].contains(|letter: char| letter.is_whitespace() || letter == '<'))
        .then_some(link)
}

/// The length of the code span that starts `text` with this many backticks, if it is closed.
fn span_length(text: &str, ticks: usize) -> Option<usize> {
    let mut end = ticks;
    loop {
        end += text[end..].find('`')?;
        let run = ticks_at(&text[end..]);
        end += run;
        if run == ticks {
            return Some(end);
        }
    }
}
