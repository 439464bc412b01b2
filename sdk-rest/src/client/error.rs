//! Finds the API's own words in a failed reply. There is no standard, so the usual places are tried.

use super::Reply;
use super::auth::Auth;
use reqwest::{Method, StatusCode};
use serde_json::Value as Json;
use std::fmt;
use tfsdk::Error;

/// The keys under which a message, or more of them, may be.
const MESSAGES: [&str; 14] = [
    "title",
    "message",
    "msg",
    "errorMessage",
    "exception_message",
    "error",
    "error_description",
    "description",
    "detail",
    "details",
    "errors",
    "exception_detail",
    "fields",
    "messages",
];
/// The keys that name the field at fault.
const FIELDS: [&str; 7] = [
    "field",
    "loc",
    "param",
    "parameter",
    "pointer",
    "source",
    "name",
];
const LONGEST_MESSAGE: usize = 2000;

/// A request that the API has refused. Find it with [`Error::cause`].
#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    request: String,
    message: String,
    /// As the API spells them, likeliest first.
    pub(crate) fields: Vec<String>,
}

impl ApiError {
    /// The reply's status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// What the API said.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.message.is_empty() { "" } else { ": " };
        write!(
            f,
            "{} answered {}{separator}{}",
            self.request, self.status, self.message
        )
    }
}

impl std::error::Error for ApiError {}

pub(super) fn refused(method: &Method, reply: &Reply, auth: &Auth) -> Error {
    let Complaint { lines, fields } = Complaint::of(reply);
    // Only now is it cut, which could otherwise leave half of a secret.
    let message = auth
        .redact(&lines.join("; "))
        .chars()
        .take(LONGEST_MESSAGE)
        .collect();
    let request = format!("{method} {}", reply.url.path());
    ApiError {
        status: reply.status(),
        request,
        message,
        fields,
    }
    .into()
}

#[derive(Default)]
pub(super) struct Complaint {
    pub(super) lines: Vec<String>,
    fields: Vec<String>,
}

impl Complaint {
    pub(super) fn of(reply: &Reply) -> Self {
        let mut complaint = Self::default();
        match reply.parsed() {
            Some(body) => complaint.gather(&body, ""),
            None if reply.is_web_page() => complaint.add("", "a web page, not JSON"),
            None => complaint.add("", &String::from_utf8_lossy(reply.bytes())),
        }
        complaint
    }

    fn gather(&mut self, part: &Json, field: &str) {
        match part {
            Json::String(text) => self.add(field, text),
            Json::Array(parts) => parts.iter().for_each(|part| self.gather(part, field)),
            Json::Object(entries)
                if MESSAGES.iter().any(|key| entries.contains_key(*key)) && !is_by_field(part) =>
            {
                let named = FIELDS.iter().find_map(|key| field_name(&part[key]));
                for key in MESSAGES {
                    self.gather(&part[key], named.as_deref().unwrap_or(field));
                }
            }
            Json::Object(entries) if is_by_field(part) => {
                entries
                    .iter()
                    .for_each(|(field, part)| self.gather(part, field));
            }
            // Only a code says what is wrong.
            Json::Object(_) => {
                let named = FIELDS.iter().find_map(|key| field_name(&part[key]));
                self.gather(&part["code"], named.as_deref().unwrap_or(field));
            }
            _ => {}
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
        self.fields.extend(
            bracketed
                .or((!field.is_empty()).then_some(field))
                .map(str::to_owned),
        );
        self.lines.push(line);
    }
}

/// As in `{"name": ["is taken"]}`.
fn is_by_field(part: &Json) -> bool {
    let is_texts = |it: &Json| {
        it.as_array()
            .is_some_and(|all| all.iter().all(Json::is_string))
    };
    let entries = part.as_object().into_iter().flatten();
    entries
        .clone()
        .all(|(key, it)| is_texts(it) && !matches!(&**key, "errors" | "messages" | "details"))
}

/// From `"name"`, `["body", "name"]`, `"/data/attributes/name"` or `{"pointer": …}`.
fn field_name(place: &Json) -> Option<String> {
    let steps = match place {
        Json::String(text) => text.split('/').map(str::to_owned).collect(),
        Json::Array(steps) => steps
            .iter()
            .filter_map(Json::as_str)
            .map(str::to_owned)
            .collect(),
        Json::Object(_) => return field_name(&place["pointer"]),
        _ => Vec::new(),
    };
    let is_wrapping = |step: &String| matches!(&**step, "" | "#" | "body" | "data" | "attributes");
    let inner = Vec::from_iter(steps.into_iter().skip_while(is_wrapping));
    (!inner.is_empty()).then(|| inner.join("."))
}
