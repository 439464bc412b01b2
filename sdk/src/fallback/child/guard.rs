//! Ends the fallback when this process ends, however it does.
//!
//! A Go provider does not notice that its host has gone, and a process that is killed can end nothing.

use std::io;
use tokio::process::Child;

/// A shell that waits for its stdin to close, which only this process holds. Dropping it kills the shell.
#[cfg(unix)]
pub(super) struct Guard(#[expect(dead_code, reason = "it is held for its drop")] Child);

#[cfg(unix)]
impl Guard {
    pub(super) fn over(child: &Child) -> io::Result<Self> {
        use std::process::Stdio;
        let id = child.id().ok_or(io::ErrorKind::NotFound)?;
        let mut shell = tokio::process::Command::new("/bin/sh");
        shell.args([
            "-c",
            r#"read _; kill -9 "$1""#,
            "tfsdk-guard",
            &id.to_string(),
        ]);
        // Signals for the host's process group do not end the provider, so they must not end this.
        shell.process_group(0).kill_on_drop(true);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        shell.spawn().map(Self)
    }
}

/// Windows ends the processes of a job when the last handle of the job closes.
#[cfg(windows)]
pub(super) struct Guard(#[expect(dead_code, reason = "it is held for its drop")] win32job::Job);

#[cfg(windows)]
impl Guard {
    pub(super) fn over(child: &Child) -> io::Result<Self> {
        let handle = child.raw_handle().ok_or(io::ErrorKind::NotFound)?;
        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        job.assign_process(handle as isize)?;
        Ok(Self(job))
    }
}
