//! A body in its media type: JSON, a form, or several parts.

use crate::document::Document;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use form_urlencoded::Serializer;
use tfsdk::Result;

pub(super) const JSON: &str = "application/json";
pub(super) const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

/// How a form has an array.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrays {
    /// `a[0]=x&a[1]=y`
    Indexed,
    /// `a=x&a=y`
    Repeated,
}

/// The `Content-Type`, and the bytes.
pub(super) fn encode(
    body: &Document,
    media_type: &str,
    arrays: Arrays,
) -> Result<(String, Vec<u8>)> {
    if media_type.starts_with(MULTIPART) {
        return multipart(body);
    }
    let text = if media_type.starts_with(FORM) {
        form(body, arrays)
    } else {
        body.to_string()
    };
    Ok((media_type.to_owned(), text.into()))
}

/// Nested names are written `a[b][0]`. Null and what is empty have an empty value, which is how a form clears.
fn form(body: &Document, arrays: Arrays) -> String {
    let mut form = Serializer::new(String::new());
    for (name, value) in body.entries() {
        add(&mut form, name, value, arrays);
    }
    form.finish()
}

fn add(form: &mut Serializer<'_, String>, name: &str, value: &Document, arrays: Arrays) {
    match value {
        Document::Object(entries) if !entries.is_empty() => {
            for (key, inner) in entries.iter() {
                add(form, &format!("{name}[{key}]"), inner, arrays);
            }
        }
        Document::Array(items) if !items.is_empty() => {
            for (index, inner) in items.iter().enumerate() {
                match arrays {
                    Arrays::Repeated if inner.text().is_some() => add(form, name, inner, arrays),
                    _ => add(form, &format!("{name}[{index}]"), inner, arrays),
                }
            }
        }
        _ => {
            form.append_pair(name, value.text().unwrap_or_default());
        }
    }
}

/// reqwest's own writer cannot give the bytes, which a signature, a recorder and a second attempt need.
fn multipart(body: &Document) -> Result<(String, Vec<u8>)> {
    let each = body
        .entries()
        .flat_map(|(name, it)| it.one_or_each().iter().map(move |it| part(name, it)));
    let parts = each.collect::<Result<Vec<_>>>()?;
    let is_unused = |text: &String| {
        !parts
            .iter()
            .any(|it| it.windows(text.len()).any(|it| it == text.as_bytes()))
    };
    let boundary = (0..)
        .map(|it| format!("tfsdk-boundary-{it}-"))
        .find(is_unused)
        .unwrap_or_default();
    let mut bytes = Vec::new();
    for part in parts {
        bytes.extend([format!("--{boundary}\r\n").as_bytes(), &part, b"\r\n"].concat());
    }
    bytes.extend(format!("--{boundary}--\r\n").bytes());
    Ok((format!("{MULTIPART}; boundary={boundary}"), bytes))
}

/// An object that has a `filename` is a file, with its `content` or `content_base64`.
fn part(name: &str, value: &Document) -> Result<Vec<u8>> {
    let quoted = |text: &str| {
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace(['\r', '\n'], " ")
    };
    let mut head = format!("Content-Disposition: form-data; name=\"{}\"", quoted(name));
    let content = match (
        value.get("filename").text(),
        value.get("content_base64").text(),
    ) {
        (Some(_), Some(encoded)) => BASE64_STANDARD
            .decode(encoded)
            .map_err(|_| format!("the content of `{name}` is not base64"))?,
        (Some(_), None) => value.get("content").text().unwrap_or_default().into(),
        (None, _) if value.is_object() => value.to_string().into(),
        (None, _) => value.text().unwrap_or_default().into(),
    };
    if let Some(file) = value.get("filename").text() {
        head += &format!(
            "; filename=\"{}\"\r\nContent-Type: application/octet-stream",
            quoted(file)
        );
    }
    Ok([head.as_bytes(), b"\r\n\r\n", &content].concat())
}
