//! Keeps the host's pipes from handlers and their children, which write to a relay instead.
//!
//! The host stops reading stdout at a long line, and at exit waits for everyone who holds either
//! pipe. The relay is a second run of this program, and not a thread, because a thread would die
//! with the provider before it had passed on why the provider died.

mod lines;
pub(super) mod relay;

use super::log;
use rustix::stdio::{dup2_stderr, dup2_stdout};
use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

/// Set for the run of this program that is to be the relay.
const RELAY_VARIABLE: &str = "TFSDK_OUTPUT_RELAY";
/// From the relay, that it is ready. From the provider, that it is ending in good order. No log
/// record holds this byte.
const ALL_IS_WELL: u8 = 0;

/// The provider's side of the relay. Dropping it ends the relay.
pub(super) struct Output {
    relay: Child,
    pipe: PipeWriter,
    /// No child inherits it, so it closes when the provider dies. It also carries the log's records,
    /// which in `pipe` could be joined to someone's unfinished line.
    lifeline: UnixStream,
    host_stderr: OwnedFd,
    is_redirected: bool,
}

impl Output {
    pub(super) fn start_relay() -> io::Result<Self> {
        let (relay_input, pipe) = io::pipe()?;
        let (relay_lifeline, lifeline) = UnixStream::pair()?;
        let host_stderr = io::stderr().as_fd().try_clone_to_owned()?;
        let relay = Command::new(std::env::current_exe()?)
            .arg0(std::env::args_os().next().unwrap_or_default())
            .env(RELAY_VARIABLE, "1")
            .stdin(relay_input)
            .stdout(OwnedFd::from(relay_lifeline))
            .spawn()?;
        Ok(Self {
            relay,
            pipe,
            lifeline,
            host_stderr,
            is_redirected: false,
        })
    }

    /// Points stdout and stderr at the relay, once that is ready.
    pub(super) fn redirect(mut self) -> io::Result<Self> {
        self.lifeline.read_exact(&mut [0])?;
        log::write_to(File::from(OwnedFd::from(self.lifeline.try_clone()?)));
        self.is_redirected = true;
        dup2_stdout(&self.pipe)?;
        dup2_stderr(&self.pipe)?;
        Ok(self)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Printing to a relay that has gone would panic.
        if self.is_redirected {
            let _ = dup2_stdout(&self.host_stderr);
            let _ = dup2_stderr(&self.host_stderr);
        }
        let _ = self.lifeline.write_all(&[ALL_IS_WELL]);
        let _ = self.relay.wait();
    }
}
