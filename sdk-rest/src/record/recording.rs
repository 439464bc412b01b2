//! The file that a recorder saves.

use super::first_format;
use crate::document::Document;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};
use std::path::Path;
use tfsdk::{Result, Secrets};

const VERSION: u32 = 2;
pub(super) const MASK: &str = "REDACTED";
/// Any other header of a reply may be a credential, as a cookie is.
const KEPT_HEADERS: [&str; 8] = [
    "azure-asyncoperation",
    "etag",
    "content-type",
    "link",
    "location",
    "operation-location",
    "retry-after",
    "x-total-count",
];

#[derive(Serialize, Deserialize)]
pub(super) struct Recording {
    version: u32,
    pub(super) exchanges: Vec<Exchange>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Exchange {
    pub(super) request: Asked,
    pub(super) reply: Reply,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Asked {
    pub(super) method: String,
    pub(super) path: String,
    /// Of the method, path, query and body.
    pub(super) digest: String,
    /// How often the same has been asked, since an API answers otherwise after a change.
    pub(super) count: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) status: u16,
    #[serde(default)]
    pub(super) header: Vec<Header>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) body_base64: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) name: String,
    pub(super) value: String,
}

impl Recording {
    pub(super) fn read(file: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(file)?;
        if let Some(exchanges) = first_format::exchanges(&text) {
            return Ok(Self {
                version: 1,
                exchanges,
            });
        }
        let recording: Self = serde_saphyr::from_str(&text)?;
        if recording.version > VERSION {
            return Err("a later release of tfsdk has made it".into());
        }
        Ok(recording)
    }

    pub(super) fn without(mut exchanges: Vec<Exchange>, secrets: &Secrets) -> Self {
        for Exchange { request, reply } in &mut exchanges {
            let headers = reply.header.iter_mut().map(|it| &mut it.value);
            for text in headers.chain(&mut reply.body).chain([&mut request.path]) {
                *text = without_secrets(text, secrets);
            }
        }
        Self {
            version: VERSION,
            exchanges,
        }
    }

    pub(super) fn is_of_first_format(&self) -> bool {
        self.version == 1
    }
}

impl Reply {
    pub(super) fn of(response: &http::Response<Vec<u8>>) -> Self {
        let kept = response
            .headers()
            .iter()
            .filter(|(name, _)| KEPT_HEADERS.contains(&name.as_str()));
        let header = kept.map(|(name, value)| Header {
            name: name.to_string(),
            value: String::from_utf8_lossy(value.as_bytes()).into_owned(),
        });
        Self {
            status: response.status().as_u16(),
            header: header.collect(),
            // Always as text, in which secrets can be found.
            body: Some(String::from_utf8_lossy(response.body()).into_owned()),
            body_base64: None,
        }
    }

    pub(super) fn into_http(self) -> Result<http::Response<Vec<u8>>> {
        let mut response = http::Response::builder().status(self.status);
        for Header { name, value } in self.header {
            response = response.header(name, value);
        }
        Ok(response.body(match self.body_base64 {
            Some(encoded) => BASE64_STANDARD.decode(encoded)?,
            None => self.body.unwrap_or_default().into_bytes(),
        })?)
    }
}

/// JSON stays JSON.
fn without_secrets(text: &str, secrets: &Secrets) -> String {
    let struck = secrets.replace_in(text, MASK);
    match Document::parse(text.as_bytes()) {
        Ok(document) if struck != text && Document::parse(struck.as_bytes()).is_err() => {
            masked(&document, secrets).to_string()
        }
        _ => struck,
    }
}

fn masked(document: &Document, secrets: &Secrets) -> Document {
    match document {
        Document::String(text) => Document::String(secrets.replace_in(text, MASK)),
        Document::Number(text) => Document::Number(secrets.replace_in(text, "1")),
        Document::Array(items) => {
            Document::Array(items.iter().map(|it| masked(it, secrets)).collect())
        }
        Document::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, it)| (secrets.replace_in(key, MASK), masked(it, secrets)));
            Document::Object(entries.collect())
        }
        other => other.clone(),
    }
}
