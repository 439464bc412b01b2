//! Finds the API's own words in a failed reply. There is no standard, so the usual places are tried.

use super::Reply;
use crate::document::{Document, plain};

/// A key that has one of these in it holds a message, or more of them. The headline comes first.
const MESSAGES: [&str; 13] = [
    "title",
    "summary",
    "message",
    "msg",
    "error",
    "description",
    "detail",
    "reason",
    "cause",
    "violation",
    "invalid",
    "issues",
    "fields",
];
/// The keys that name the field at fault.
const FIELDS: [&str; 9] = [
    "field",
    "loc",
    "param",
    "parameter",
    "pointer",
    "source",
    "property",
    "path",
    "name",
];
const LONGEST_MESSAGE: usize = 2000;

#[derive(Default)]
pub(crate) struct Complaint {
    pub(super) lines: Vec<String>,
    pub(super) fields: Vec<String>,
}

impl Complaint {
    pub(super) fn of(reply: &Reply) -> Self {
        let body = reply.document().unwrap_or_default();
        let mut complaint = Self::in_document(&body);
        if reply.is_web_page() {
            complaint.add("", "a web page, not JSON");
        } else if complaint.lines.is_empty() && body != Document::EMPTY {
            complaint.add("", &String::from_utf8_lossy(reply.bytes()));
        }
        complaint
    }

    pub(crate) fn in_document(body: &Document) -> Self {
        let mut complaint = Self::default();
        complaint.gather(body, "", Within::Body);
        complaint
    }

    /// It is cut only after it is redacted, which could otherwise leave half of a secret.
    pub(crate) fn to_message(&self) -> String {
        let redacted = tfsdk::redact(&self.lines.join("; "));
        redacted.chars().take(LONGEST_MESSAGE).collect()
    }

    fn gather(&mut self, part: &Document, field: &str, within: Within) {
        match part {
            Document::String(text) if within != Within::Other => self.add(field, text),
            // As in `{"name": ["is taken"]}`.
            Document::Array(parts) => parts
                .iter()
                .for_each(|part| self.gather(part, field, Within::Message)),
            Document::Object(_) => self.gather_object(part, field, within),
            _ => {}
        }
    }

    fn gather_object(&mut self, object: &Document, field: &str, within: Within) {
        let mut entries =
            Vec::from_iter(object.entries().map(|(key, it)| (rank(key, it), key, it)));
        entries.sort_by_key(|(rank, ..)| rank.unwrap_or(usize::MAX));
        let has_message = entries.iter().any(|(rank, ..)| rank.is_some());
        let code = object.get("code");
        // Beside the headline, a `path` is the request's.
        let named = FIELDS
            .iter()
            .filter(|key| **key != "path" || within != Within::Body)
            .find_map(|key| field_name(object.get(key)));
        let named = named.filter(|_| has_message || !code.is_null());
        let own = named.as_deref().unwrap_or(field);
        if !has_message && !code.is_null() && within == Within::Message {
            return self.gather(code, own, within);
        }
        for (rank, key, entry) in entries {
            let inner = [own, key].join(if own.is_empty() { "" } else { "." });
            match (rank, within) {
                (Some(_), _) => self.gather(entry, own, Within::Message),
                _ if named.is_some() && FIELDS.contains(&key) => {}
                // As in `{"errors": {"name": "is taken"}}`.
                (None, Within::Message) if !has_message => self.gather(entry, &inner, within),
                (None, _) if !plain(key).contains("trace") => {
                    self.gather(entry, &inner, Within::Other)
                }
                (None, _) => {}
            }
        }
    }

    fn add(&mut self, field: &str, text: &str) {
        let text = text.trim();
        let line = if field.is_empty() {
            text.to_owned()
        } else {
            format!("{field}: {text}")
        };
        if text.is_empty() || self.lines.contains(&line) {
            return;
        }
        // Go's validators write `[Name]: Required`.
        let bracketed = text
            .strip_prefix('[')
            .and_then(|rest| Some(rest.split_once("]:")?.0));
        let named = bracketed.or((!field.is_empty()).then_some(field));
        self.fields.extend(named.map(str::to_owned));
        self.lines.push(line);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Body,
    /// Under a key that holds messages, where any text is one.
    Message,
    Other,
}

/// Where the entry comes among the messages; `None` if it is none.
fn rank(key: &str, entry: &Document) -> Option<usize> {
    let key = plain(key);
    // In `{"title": ["is taken"]}` it is the name of a field.
    let is_texts = entry
        .items()
        .first()
        .is_some_and(|it| it.as_str().is_some());
    let is_field =
        is_texts && !key.ends_with('s') && !matches!(&*key, "message" | "error" | "detail");
    let rank = MESSAGES.iter().position(|word| key.contains(word));
    rank.filter(|_| {
        !is_field && !entry.is_blank() && !key.ends_with("id") && !key.ends_with("link")
    })
}

/// From `"name"`, `["body", "name"]`, `"/data/attributes/name"` or `{"pointer": …}`.
fn field_name(place: &Document) -> Option<String> {
    let steps = match place {
        Document::String(text) => text.split('/').collect(),
        Document::Array(steps) => steps.iter().filter_map(Document::as_str).collect(),
        Document::Object(_) => return field_name(place.get("pointer")),
        _ => Vec::new(),
    };
    let is_wrapping = |step: &&str| matches!(*step, "" | "#" | "body" | "data" | "attributes");
    let inner = Vec::from_iter(steps.into_iter().skip_while(is_wrapping));
    (!inner.is_empty()).then(|| inner.join("."))
}
