//! A second run of this program, which runs the fallback and kills it when the first has ended.
//!
//! A Go provider does not notice that its host has gone, and a process that is killed can end
//! nothing. The guard's stdin is a pipe that only the first run holds, so it closes however that ends.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{ExitCode, ExitStatus, Stdio};
use tokio::process::Command;
use tokio::sync::oneshot;

/// Is followed by the program to run. Not for users.
const FLAG: &str = "--tfsdk-guard";

pub(super) fn command(program: &Path) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(FLAG).arg(program).stdin(Stdio::piped());
    Ok(command)
}

/// `None` unless this process is a guard.
pub(crate) fn run_if_asked() -> Option<io::Result<ExitCode>> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != FLAG {
        return None;
    }
    arguments.next().map(run)
}

fn run(program: OsString) -> io::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(guard(program)).map(exit_code)
}

async fn guard(program: OsString) -> io::Result<ExitStatus> {
    let _listeners = outlast_signals()?;
    let abandoned = end_of_stdin()?;
    let mut child = Command::new(program)
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    tokio::select! {
        _ = child.wait() => {}
        _ = abandoned => child.start_kill()?,
    }
    child.wait().await
}

fn end_of_stdin() -> io::Result<oneshot::Receiver<()>> {
    let (sender, receiver) = oneshot::channel();
    std::thread::Builder::new().spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        let _ = sender.send(());
    })?;
    Ok(receiver)
}

/// These are sent to the whole process group, and the provider works on after them.
#[cfg(unix)]
fn outlast_signals() -> io::Result<impl Sized> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok([
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    ])
}

#[cfg(windows)]
fn outlast_signals() -> io::Result<impl Sized> {
    use tokio::signal::windows::{ctrl_break, ctrl_c};
    Ok((ctrl_c()?, ctrl_break()?))
}

/// As a shell reports it.
fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    code.map_or(ExitCode::FAILURE, ExitCode::from)
}
