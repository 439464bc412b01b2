use super::signs::Verdict;
use crate::document::Document;
use reqwest::header::{CONTENT_TYPE, HeaderMap, LOCATION};
use reqwest::{Method, StatusCode, Url};
use serde::de::DeserializeOwned;
use std::fmt;
use tfsdk::{Error, Result};

/// What the API has answered.
pub struct Reply {
    /// Of the last request, if there were redirects.
    pub(crate) url: Url,
    pub(super) method: Method,
    pub(crate) was_redirected: bool,
    /// What the resource's signs make of it.
    pub(super) verdict: Option<Verdict>,
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
    /// The limit that the body was over, so that it was dropped.
    exceeded: Option<usize>,
}

impl Reply {
    pub(super) fn new(
        method: Method,
        url: Url,
        response: http::Response<Vec<u8>>,
        limit: usize,
    ) -> Self {
        let (head, body) = response.into_parts();
        let exceeded = (body.len() > limit).then_some(limit);
        Self {
            url,
            method,
            was_redirected: false,
            verdict: None,
            status: head.status,
            headers: head.headers,
            body: if exceeded.is_some() { Vec::new() } else { body },
            exceeded,
        }
    }

    /// For the answer to a write of a parent, which says only that the write of its entry was taken.
    pub(crate) fn without_content(mut self) -> Self {
        if self.status != StatusCode::ACCEPTED {
            self.status = StatusCode::OK;
            self.headers.remove(LOCATION);
        }
        (self.body, self.exceeded) = Default::default();
        self
    }

    /// The status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// A header, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub(super) fn all_headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers
            .get_all(name)
            .into_iter()
            .filter_map(|it| it.to_str().ok())
    }

    pub(crate) fn location(&self) -> Option<&str> {
        self.header(LOCATION.as_str())
    }

    /// The body.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as JSON. No body is `null`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.json_text()?).map_err(|error| self.unreadable(&error))
    }

    pub(crate) fn document(&self) -> Result<Document> {
        Document::parse(self.json_text()?).map_err(|error| self.unreadable(&error))
    }

    fn json_text(&self) -> Result<&[u8]> {
        self.check_size()?;
        let body = self
            .body
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.body);
        Ok(if self.has_no_body() { b"null" } else { body })
    }

    pub(super) fn has_no_body(&self) -> bool {
        self.body.trim_ascii().is_empty()
    }

    pub(super) fn check_size(&self) -> Result<()> {
        let Some(limit) = self.exceeded else {
            return Ok(());
        };
        let detail = format!(
            "The reply to {} has more than {limit} bytes.",
            self.url.path()
        );
        Err(Error::new("The API's reply is too large").detail(detail))
    }

    /// serde's own message may quote the body.
    fn unreadable(&self, error: &serde_json::Error) -> Error {
        Error::new("The API's reply is not what the provider expects").detail(format!(
            "The reply to {} cannot be read as that JSON, at line {}, column {}. Check the API's address.",
            self.url.path(),
            error.line(),
            error.column()
        ))
    }

    pub(super) fn is_web_page(&self) -> bool {
        let says_so = self
            .header(CONTENT_TYPE.as_str())
            .is_some_and(|it| it.starts_with("text/html"));
        says_so && self.body.trim_ascii_start().starts_with(b"<")
    }

    pub(super) fn is_success(&self) -> bool {
        self.status.is_success() && !self.is_web_page() && self.verdict.is_none()
    }

    pub(super) fn into_success(self) -> Result<Self> {
        if !self.is_success() {
            return Err(self.refusal());
        }
        self.check_size().map(|()| self)
    }
}

/// Leaves out the body and headers, which may be secret.
impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply")
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}
