use super::retry::Failure;
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Response, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use std::fmt;
use tfsdk::{Error, Result};

/// What the API has answered.
pub struct Reply {
    /// Of the request.
    pub(super) url: Url,
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Reply {
    pub(super) async fn receive(
        mut response: Response,
        url: Url,
        limit: usize,
    ) -> Result<Self, Failure> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            if body.len() + chunk.len() > limit {
                let detail = format!("The reply to {} has more than {limit} bytes.", url.path());
                return Err(Failure::Final(
                    Error::new("The API's reply is too large").detail(detail),
                ));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Self {
            url,
            status: response.status(),
            headers: response.headers().clone(),
            body,
        })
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

    /// The body.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as JSON. No body is `null`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let body = self
            .body
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.body);
        let body = if body.trim_ascii().is_empty() {
            b"null"
        } else {
            body
        };
        // serde's own message may quote the body.
        serde_json::from_slice(body).map_err(|error| {
            Error::new("The API's reply is not what the provider expects").detail(format!(
                "The reply to {} cannot be read as that JSON, at line {}, column {}. Check the API's address.",
                self.url.path(),
                error.line(),
                error.column()
            ))
        })
    }

    /// `None` unless the body is a JSON object or array.
    pub(super) fn parsed(&self) -> Option<Json> {
        self.json()
            .ok()
            .filter(|it: &Json| it.is_object() || it.is_array())
    }

    pub(super) fn is_web_page(&self) -> bool {
        let says_so = self
            .header(CONTENT_TYPE.as_str())
            .is_some_and(|it| it.starts_with("text/html"));
        says_so && self.body.trim_ascii_start().starts_with(b"<")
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
