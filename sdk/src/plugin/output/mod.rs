//! Keeps the host's pipes from handlers and their children, which write to a pipe of ours instead.
//!
//! The host stops reading stdout at a long line, and at exit waits for everyone who holds either
//! pipe. A thread relays what is printed. It dies with the process, so what Rust's runtime prints as it
//! aborts, such as that the stack has overflowed, may not get through.

mod lines;

use crate::sync::lock;
use lines::Lines;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::stdio::{dup2_stderr, dup2_stdout};
use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::sync::Mutex;

/// The most that a pipe holds. A child may never stop writing.
const BACKLOG_BYTES: u64 = 1 << 20;

static RELAY: Mutex<Option<Relay>> = Mutex::new(None);

struct Relay {
    /// It stays open until the process ends, so that printing never fails.
    pipe: PipeReader,
    printed: Lines<File>,
}

impl Relay {
    fn pass_on_backlog(&mut self) {
        let mut backlog = Vec::new();
        // It fails once the pipe is empty.
        let _ = (&self.pipe).take(BACKLOG_BYTES).read_to_end(&mut backlog);
        self.printed.push(&backlog);
    }
}

/// Dropping it gives the process the host's stderr back.
pub(super) struct Redirection {
    host_stderr: File,
}

impl Redirection {
    pub(super) fn start() -> io::Result<Self> {
        let host_stderr = File::from(io::stderr().as_fd().try_clone_to_owned()?);
        let (pipe, printing_end) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        let watched = pipe.try_clone()?;
        let printed = Lines::new(host_stderr.try_clone()?);
        *lock(&RELAY) = Some(Relay { pipe, printed });
        std::thread::Builder::new().spawn(move || relay(&watched))?;
        dup2_stdout(&printing_end)?;
        dup2_stderr(&printing_end)?;
        Ok(Self { host_stderr })
    }
}

impl Drop for Redirection {
    fn drop(&mut self) {
        let _ = io::stdout().flush();
        let _ = dup2_stdout(&self.host_stderr);
        let _ = dup2_stderr(&self.host_stderr);
        if let Some(relay) = &mut *lock(&RELAY) {
            relay.pass_on_backlog();
            relay.printed.end_line();
        }
    }
}

/// Returns when nobody can print to the pipe any more.
fn relay(pipe: &PipeReader) {
    loop {
        let mut watched = [PollFd::new(pipe, PollFlags::IN)];
        let is_woken = poll(&mut watched, None).is_ok();
        if is_woken && !watched[0].revents().contains(PollFlags::IN) {
            return;
        }
        let mut relay = lock(&RELAY);
        let Some(relay) = &mut *relay else { return };
        relay.pass_on_backlog();
        if watched[0].revents().contains(PollFlags::HUP) {
            return;
        }
    }
}

/// Writes whole lines straight to the host, which in the pipe could be joined to an unfinished one.
/// Returns whether output is relayed.
pub(super) fn write_apart(lines: &str) -> bool {
    let mut relay = lock(&RELAY);
    relay.as_mut().map(|it| it.printed.send(lines)).is_some()
}
