//! Puts authors' text into a page without letting it break the page.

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
    let (fence, padding) = (
        "`".repeat(longest_ticks(text) + 1),
        if text.contains('`') { " " } else { "" },
    );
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

/// Keeps Markdown's emphasis, links, lists and code. HTML, headings and rules become plain text, and
/// an open code block is closed.
pub(super) fn prose(text: &str) -> String {
    let (mut lines, mut open_fence) = (Vec::<String>::new(), None::<&str>);
    let mut paragraph = Vec::new();
    for line in text.lines().chain([""]) {
        let trimmed = line.trim();
        let marks = trimmed.chars().next().filter(|mark| "`~".contains(*mark));
        let fence = marks.map_or("", |mark| {
            &trimmed[..trimmed.len() - trimmed.trim_start_matches(mark).len()]
        });
        let is_fence = fence.len() >= 3
            && !trimmed[fence.len()..].contains('`')
            && line.len() - line.trim_start().len() < 4;
        if open_fence.is_none() && !is_fence && !trimmed.is_empty() {
            let is_structure =
                trimmed.starts_with('#') || trimmed.chars().all(|mark| "-=*_ ".contains(mark));
            paragraph.push(if is_structure {
                format!("\\{trimmed}")
            } else {
                line.to_owned()
            });
            continue;
        }
        lines.extend(
            (!paragraph.is_empty())
                .then(|| without_html(&std::mem::take(&mut paragraph).join("\n"))),
        );
        lines.push(line.to_owned());
        open_fence = match open_fence {
            Some(open) if is_fence && fence == trimmed && fence.starts_with(open) => None,
            None if is_fence => Some(fence),
            unchanged => unchanged,
        };
    }
    lines.pop();
    lines.extend(open_fence.map(str::to_owned));
    lines.join("\n")
}

fn without_html(paragraph: &str) -> String {
    let (mut safe, mut rest) = (String::new(), paragraph);
    while let Some(start) = rest.find(['<', '`', '\\']) {
        let (before, from) = rest.split_at(start);
        let (text, length) = match ticks_at(from) {
            0 if from.starts_with('<') => {
                autolink(from).map_or(("&lt;".into(), 1), |link| (link.to_owned(), link.len()))
            }
            0 => {
                let length = 1 + from[1..]
                    .chars()
                    .next()
                    .filter(char::is_ascii_punctuation)
                    .map_or(0, char::len_utf8);
                (from[..length].to_owned(), length)
            }
            ticks => match span_length(from, ticks) {
                // On one line, so that nothing inside can start a block and end the span early.
                Some(length) => (from[..length].replace('\n', " "), length),
                None => (r"\`".repeat(ticks), ticks),
            },
        };
        safe.extend([before, &text]);
        rest = &from[length..];
    }
    safe + rest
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
