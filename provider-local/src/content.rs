//! Where a file's bytes come from.

use crate::disk::Payload;
use crate::disk::paths::during;
use crate::local_path::LocalPath;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{DecodeError, Engine, alphabet};
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use tfsdk::prelude::*;

#[derive(Clone, Object)]
pub(crate) enum Content {
    /// The text to write, exactly as given.
    #[tf(rename = "content")]
    Text(ByteString),
    /// The bytes to write, in standard base64 with padding.
    #[tf(rename = "content_base64")]
    Base64(String),
    /// A file whose bytes are copied. Its mode is not.
    Source(LocalPath),
    /// The text to write, hidden in plans.
    #[tf(
        rename = "sensitive_content",
        sensitive,
        deprecated = "Use the `local_sensitive_file` resource instead."
    )]
    SensitiveText(ByteString),
}

#[derive(Clone, Object)]
pub(crate) enum SensitiveContent {
    /// The text to write, exactly as given.
    #[tf(rename = "content", sensitive)]
    Text(ByteString),
    /// The bytes to write, in standard base64 with padding.
    #[tf(rename = "content_base64", sensitive)]
    Base64(String),
    /// A file whose bytes are copied. Its mode is not.
    Source(LocalPath),
}

impl From<SensitiveContent> for Content {
    fn from(content: SensitiveContent) -> Self {
        match content {
            SensitiveContent::Text(text) => Self::Text(text),
            SensitiveContent::Base64(encoded) => Self::Base64(encoded),
            SensitiveContent::Source(path) => Self::Source(path),
        }
    }
}

impl From<Content> for SensitiveContent {
    fn from(content: Content) -> Self {
        match content {
            Content::Text(text) | Content::SensitiveText(text) => Self::Text(text),
            Content::Base64(encoded) => Self::Base64(encoded),
            Content::Source(path) => Self::Source(path),
        }
    }
}

impl Payload for Content {
    fn source(&self) -> Option<&Path> {
        match self {
            Self::Source(path) => Some(path),
            _ => None,
        }
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Text(text) | Self::SensitiveText(text) => Box::new(&text[..]),
            Self::Base64(encoded) => Box::new(io::Cursor::new(decode_base64(encoded)?)),
            Self::Source(path) => Box::new(fs::File::open(&**path).map_err(during("open", path))?),
        })
    }
}

/// As lenient as Go's decoder: line breaks and stray low bits pass.
fn decode_base64(encoded: &str) -> io::Result<Vec<u8>> {
    const DECODER: GeneralPurpose = GeneralPurpose::new(
        &alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    let mut significant = encoded.as_bytes().to_vec();
    significant.retain(|byte| !is_line_break(*byte));
    DECODER.decode(significant).map_err(|error| {
        let offset = offset_of(&error, encoded);
        io::Error::other(format!(
            "`content_base64` is not padded, standard base64: see byte {offset}"
        ))
    })
}

/// Where the fault is in the text as written, line breaks included.
fn offset_of(error: &DecodeError, encoded: &str) -> usize {
    let DecodeError::InvalidByte(index, _) = *error else {
        return encoded.len();
    };
    let bytes = encoded.as_bytes();
    let mut significant = (0..bytes.len()).filter(|offset| !is_line_break(bytes[*offset]));
    significant.nth(index).unwrap_or(encoded.len())
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}
