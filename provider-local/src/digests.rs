//! The digests that a file exports, as attributes.

use crate::disk::hashing::Hashes;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::io::{self, Read};
use tfsdk::prelude::*;

/// Null in state from before `hashicorp/local` 2.4.0, and for write-only content.
#[derive(Clone, Default, Object)]
pub(crate) struct Digests {
    /// The same as `content_sha1`; with `content_wo`, a random value.
    pub(crate) id: Computed<String>,
    /// MD5 of the file's bytes, in hex.
    content_md5: Computed<Option<String>>,
    /// SHA-1 of the file's bytes, in hex.
    content_sha1: Computed<Option<String>>,
    /// SHA-256 of the file's bytes, in hex.
    content_sha256: Computed<Option<String>>,
    /// SHA-512 of the file's bytes, in hex.
    content_sha512: Computed<Option<String>>,
    /// SHA-256 of the file's bytes, in base64.
    content_base64sha256: Computed<Option<String>>,
    /// SHA-512 of the file's bytes, in base64.
    content_base64sha512: Computed<Option<String>>,
}

impl Digests {
    pub(crate) fn of(input: &mut dyn Read) -> io::Result<Self> {
        Hashes::of(input).map(Self::from)
    }

    /// An `id` and no digests, for content that state must not give away.
    pub(crate) fn withheld(id: String) -> Self {
        Self {
            id: id.into(),
            ..Self::default()
        }
    }
}

impl From<Hashes> for Digests {
    fn from(hashes: Hashes) -> Self {
        Self {
            id: hex::encode(&hashes.sha1).into(),
            content_md5: Some(hex::encode(&hashes.md5)).into(),
            content_sha1: Some(hex::encode(&hashes.sha1)).into(),
            content_sha256: Some(hex::encode(&hashes.sha256)).into(),
            content_sha512: Some(hex::encode(&hashes.sha512)).into(),
            content_base64sha256: Some(BASE64_STANDARD.encode(&hashes.sha256)).into(),
            content_base64sha512: Some(BASE64_STANDARD.encode(&hashes.sha512)).into(),
        }
    }
}
