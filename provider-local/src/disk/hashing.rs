//! Hashes a stream in one pass, with bounded memory.

use digest_io::IoWrapper;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, Scope, ScopedJoinHandle};

/// Less than this is not worth a thread.
pub(super) const CHUNK: usize = 256 << 10;

/// How far reading may run ahead of the slowest hash.
const CHUNKS_IN_FLIGHT: usize = 16;

/// Small, since every refresh of every file allocates it.
const SINGLE_BUFFER: usize = 16 << 10;

/// One hash of `input`, in hex.
pub(crate) fn single<D: Digest + sha2::digest::Update>(input: impl Read) -> io::Result<String> {
    let mut input = BufReader::with_capacity(SINGLE_BUFFER, input);
    let mut hasher = IoWrapper(D::new());
    io::copy(&mut input, &mut hasher)?;
    Ok(hex::encode(hasher.0.finalize()))
}

/// Shorter than [`CHUNK`] only at the end.
pub(super) fn next_chunk(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut chunk = Vec::with_capacity(CHUNK);
    input.take(CHUNK as u64).read_to_end(&mut chunk)?;
    Ok(chunk)
}

fn copy_chunk(input: &mut dyn Read, output: &mut dyn Write) -> io::Result<Vec<u8>> {
    let chunk = next_chunk(input)?;
    output.write_all(&chunk)?;
    Ok(chunk)
}

/// Every hash that a file exports.
pub(crate) struct Hashes {
    pub(crate) md5: Vec<u8>,
    pub(crate) sha1: Vec<u8>,
    pub(crate) sha256: Vec<u8>,
    pub(crate) sha512: Vec<u8>,
}

impl Hashes {
    pub(crate) fn of(input: &mut dyn Read) -> io::Result<Self> {
        Self::while_copying(input, &mut io::sink())
    }

    pub(super) fn while_copying(input: &mut dyn Read, output: &mut dyn Write) -> io::Result<Self> {
        let first = copy_chunk(input, output)?;
        if first.len() < CHUNK {
            return Ok(Self::on_this_thread(&first));
        }
        Self::in_parallel(first, || copy_chunk(input, output))
    }

    fn on_this_thread(bytes: &[u8]) -> Self {
        Self {
            md5: Md5::digest(bytes).to_vec(),
            sha1: Sha1::digest(bytes).to_vec(),
            sha256: Sha256::digest(bytes).to_vec(),
            sha512: Sha512::digest(bytes).to_vec(),
        }
    }

    /// Hashes `first`, and then what `next` returns until that is empty.
    fn in_parallel(
        first: Vec<u8>,
        mut next: impl FnMut() -> io::Result<Vec<u8>>,
    ) -> io::Result<Self> {
        thread::scope(|scope| {
            let md5 = Worker::start::<Md5>(scope);
            let sha1 = Worker::start::<Sha1>(scope);
            let sha256 = Worker::start::<Sha256>(scope);
            let sha512 = Worker::start::<Sha512>(scope);

            let mut chunk = Arc::new(first);
            while !chunk.is_empty() {
                for worker in [&md5, &sha1, &sha256, &sha512] {
                    worker.feed(Arc::clone(&chunk))?;
                }
                chunk = Arc::new(next()?);
            }

            Ok(Self {
                md5: md5.finish(),
                sha1: sha1.finish(),
                sha256: sha256.finish(),
                sha512: sha512.finish(),
            })
        })
    }
}

/// A thread that computes one hash. It ends when its queue is dropped.
struct Worker<'scope> {
    queue: SyncSender<Arc<Vec<u8>>>,
    thread: ScopedJoinHandle<'scope, Vec<u8>>,
}

impl<'scope> Worker<'scope> {
    fn start<D: Digest>(scope: &'scope Scope<'scope, '_>) -> Self {
        let (queue, chunks) = mpsc::sync_channel::<Arc<Vec<u8>>>(CHUNKS_IN_FLIGHT);
        let thread = scope.spawn(move || {
            let mut hasher = D::new();
            for chunk in chunks {
                hasher.update(chunk.as_slice());
            }
            hasher.finalize().to_vec()
        });
        Self { queue, thread }
    }

    /// Waits while the queue is full.
    fn feed(&self, chunk: Arc<Vec<u8>>) -> io::Result<()> {
        self.queue.send(chunk).map_err(io::Error::other)
    }

    fn finish(self) -> Vec<u8> {
        drop(self.queue);
        self.thread.join().expect("hashing cannot panic")
    }
}
