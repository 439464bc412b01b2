//! The digests of a file, computed in one pass.

use base64::prelude::{BASE64_STANDARD, Engine};
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use std::io::{self, Read};
use std::sync::{Arc, mpsc};
use std::{iter, thread};
use tfsdk::prelude::*;

/// Less than this is not worth a thread.
pub(crate) const CHUNK: usize = 256 << 10;
const CHUNKS_IN_FLIGHT: usize = 16;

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

type Chunk = Arc<Vec<u8>>;
type Hasher = fn(&mut dyn Iterator<Item = Chunk>) -> Vec<u8>;
const HASHERS: [Hasher; 4] = [hash::<Md5>, hash::<Sha1>, hash::<Sha256>, hash::<Sha512>];

fn hash<D: Digest>(chunks: &mut dyn Iterator<Item = Chunk>) -> Vec<u8> {
    chunks
        .fold(D::new(), |digest, chunk| digest.chain_update(&*chunk))
        .finalize()
        .to_vec()
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

/// Shorter than [`CHUNK`] only at the end.
pub(crate) fn next_chunk(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut chunk = Vec::with_capacity(CHUNK);
    input
        .take(CHUNK as u64)
        .read_to_end(&mut chunk)
        .map(|_| chunk)
}

/// One digest, in hex.
pub(crate) fn single<D: Digest>(input: &mut dyn Read) -> io::Result<String> {
    let (mut digest, mut buffer) = (D::new(), [0; 16 << 10]);
    loop {
        match input.read(&mut buffer)? {
            0 => return Ok(hex(&digest.finalize())),
            length => digest.update(&buffer[..length]),
        }
    }
}

impl Digests {
    pub(crate) fn of(input: &mut dyn Read) -> io::Result<Self> {
        Self::while_copying(input, &mut io::sink())
    }

    pub(crate) fn while_copying(
        input: &mut dyn Read,
        output: &mut dyn io::Write,
    ) -> io::Result<Self> {
        let mut next = || {
            next_chunk(input).and_then(|chunk| output.write_all(&chunk).map(|()| Arc::new(chunk)))
        };
        let mut chunk = next()?;
        if chunk.len() < CHUNK {
            return Ok(Self::from_sums(
                HASHERS.map(|hash| hash(&mut iter::once(chunk.clone()))),
            ));
        }
        thread::scope(|scope| {
            let workers = HASHERS.map(|hash| {
                let (queue, chunks) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
                (queue, scope.spawn(move || hash(&mut chunks.iter())))
            });
            while !chunk.is_empty() {
                workers
                    .iter()
                    .try_for_each(|(queue, _)| queue.send(chunk.clone()))
                    .map_err(io::Error::other)?;
                chunk = next()?;
            }
            Ok(Self::from_sums(workers.map(|(_, worker)| worker).map(
                |worker| worker.join().expect("hashing cannot panic"),
            )))
        })
    }

    fn from_sums([md5, sha1, sha256, sha512]: [Vec<u8>; 4]) -> Self {
        Self {
            id: hex(&sha1).into(),
            content_md5: Some(hex(&md5)).into(),
            content_sha1: Some(hex(&sha1)).into(),
            content_sha256: Some(hex(&sha256)).into(),
            content_sha512: Some(hex(&sha512)).into(),
            content_base64sha256: Some(BASE64_STANDARD.encode(sha256)).into(),
            content_base64sha512: Some(BASE64_STANDARD.encode(sha512)).into(),
        }
    }

    pub(crate) fn withheld(id: String) -> Self {
        Self {
            id: id.into(),
            ..Self::default()
        }
    }
}
