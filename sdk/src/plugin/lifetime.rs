//! What, besides Shutdown, ends the process.

use super::Launch;
use std::io;

/// Installs the signal handlers at once; the future ends when the process should.
///
/// A terminal's Ctrl-C and a CI runner's SIGTERM reach the provider too. The host answers both with
/// Stop, and waits for the replies that say what exists. They are handled rather than ignored, since
/// child processes would inherit ignoring them.
#[cfg(unix)]
pub(super) fn watch(launch: Launch) -> io::Result<impl Future<Output = ()>> {
    use std::os::unix::process::parent_id;
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) = (
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    );
    let host = parent_id();
    // A closed connection is no sign of a dead host: gRPC hangs up when idle, and dials again.
    let orphaned = async move {
        while parent_id() == host {
            tokio::time::sleep(std::time::Duration::from_millis(250)).await;
        }
    };
    Ok(async move {
        tokio::select! {
            _ = terminate.recv(), if launch == Launch::ForDebugging => {}
            _ = interrupt.recv(), if launch == Launch::ForDebugging => {}
            () = orphaned, if launch == Launch::ByHost => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn watch(launch: Launch) -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    let mut ctrl_break = tokio::signal::windows::ctrl_break()?;
    Ok(async move {
        // Windows ends the process unless a listener is alive.
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = ctrl_break.recv() => {}
            }
            if launch == Launch::ForDebugging {
                return;
            }
        }
    })
}
