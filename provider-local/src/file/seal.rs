//! The seal of write-only content. A plain digest in state would let anyone look the secret up, so
//! `id` becomes a random salt, and only a salted hash is kept.

use crate::disk::hashing;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use std::io::{self, Read};
use tfsdk::Result;

/// As long as a SHA-1, so that `id` looks like any other.
const SALT_BYTES: usize = 20;

/// The SHA-256 of a salt and then the content, in hex.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Seal(String);

impl Seal {
    pub(super) fn of(salt: &str, content: impl Read) -> io::Result<Self> {
        let salted = salt.as_bytes().chain(content);
        hashing::single::<Sha256>(salted).map(Self)
    }
}

pub(super) fn random_salt() -> Result<String> {
    let mut salt = [0; SALT_BYTES];
    getrandom::fill(&mut salt).map_err(|error| error.to_string())?;
    Ok(hex::encode(salt))
}
