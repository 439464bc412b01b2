//! The relay process. Its stdin is the provider's output, its stdout the lifeline, and its stderr
//! the host's.

use super::lines::Lines;
use super::{ALL_IS_WELL, RELAY_VARIABLE};
use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read, Stderr};
use std::os::fd::AsFd;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::net::unix::pipe::Receiver;
use tokio::signal::unix::{SignalKind, signal};

const CHUNK_BYTES: usize = 8 << 10;
/// The most that a pipe holds. A child that outlives the provider may never stop writing.
const BACKLOG_BYTES: u64 = 1 << 20;

pub(in crate::plugin) fn is_this_process() -> bool {
    std::env::var_os(RELAY_VARIABLE).is_some()
}

/// Returns when the provider has ended, whoever still holds its output.
pub(in crate::plugin) fn run() -> io::Result<()> {
    tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?
        .block_on(relay())
}

async fn relay() -> io::Result<()> {
    // These are sent to the whole process group, and the provider works on after them.
    let _interrupt = signal(SignalKind::interrupt())?;
    let _terminate = signal(SignalKind::terminate())?;
    let mut output = Receiver::from_owned_fd(io::stdin().as_fd().try_clone_to_owned()?)?;
    let mut lifeline = lifeline()?;
    lifeline.write_u8(ALL_IS_WELL).await?;

    let mut printed = Lines::new(io::stderr());
    let ending = tokio::select! {
        ending = relay_records(lifeline) => ending,
        never = relay_printed(&mut output, &mut printed) => match never {},
    };
    printed.push(&backlog(output)?);
    printed.end_line();
    if ending == Ending::Crash {
        printed.report_crash();
    }
    Ok(())
}

#[derive(PartialEq)]
enum Ending {
    Orderly,
    Crash,
}

async fn relay_records(mut lifeline: UnixStream) -> Ending {
    let mut records = Lines::new(io::stderr());
    let mut chunk = [0; CHUNK_BYTES];
    while let Ok(length @ 1..) = lifeline.read(&mut chunk).await {
        let received = &chunk[..length];
        let farewell = received.iter().position(|byte| *byte == ALL_IS_WELL);
        records.push(&received[..farewell.unwrap_or(length)]);
        if farewell.is_some() {
            return Ending::Orderly;
        }
    }
    Ending::Crash
}

async fn relay_printed(output: &mut Receiver, printed: &mut Lines<Stderr>) -> Infallible {
    let mut chunk = [0; CHUNK_BYTES];
    while let Ok(length @ 1..) = output.read(&mut chunk).await {
        printed.push(&chunk[..length]);
    }
    std::future::pending().await
}

fn lifeline() -> io::Result<UnixStream> {
    let socket = std::os::unix::net::UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    socket.set_nonblocking(true)?;
    UnixStream::from_std(socket)
}

fn backlog(output: Receiver) -> io::Result<Vec<u8>> {
    let mut backlog = Vec::new();
    let mut pipe = File::from(output.into_nonblocking_fd()?).take(BACKLOG_BYTES);
    // It fails once the pipe is empty, if a child holds that open.
    let _ = pipe.read_to_end(&mut backlog);
    Ok(backlog)
}
