//! What, besides Shutdown, ends the process.

use super::Launch;
use std::io;

/// Installs the signal handlers at once; the future ends when the process should.
///
/// A terminal sends Ctrl-C to the provider too, but only the host's Stop may interrupt work. It is
/// handled rather than ignored, since child processes would inherit ignoring it.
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
            _ = terminate.recv() => {}
            _ = interrupt.recv(), if launch == Launch::ForDebugging => {}
            () = orphaned, if launch == Launch::ByHost => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn watch(launch: Launch) -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { while interrupt.recv().await.is_some() && launch == Launch::ByHost {} })
}
