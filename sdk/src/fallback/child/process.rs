//! A provider's process, from its start to its end.

use super::Launch;
use super::guard::Guard;
use super::output::{Echo, LastWords};
use crate::Result;
use crate::fallback::location::OVERRIDE_VARIABLE;
use crate::rpc::COOKIE;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use tokio::process::{Child, ChildStderr, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// How long stderr is read after the end, since a process that the provider started may hold it.
const LAST_OUTPUT: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub(super) struct Ending {
    /// Such as "exit status: 2".
    pub(super) status: String,
    pub(super) last_words: LastWords,
}

/// Dropping it kills the process.
pub(super) struct Process {
    unwanted: CancellationToken,
    ending: watch::Receiver<Option<Ending>>,
}

impl Process {
    pub(super) fn start(launch: &Launch, client_pem: &str) -> Result<(Self, ChildStdout)> {
        let mut child = command(launch, client_pem)?.spawn()?;
        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = child.stderr.take().expect("stderr is piped");
        let guard = Guard::over(&child)
            .inspect_err(|error| tracing::warn!("the fallback may outlive a crash: {error}"));
        let unwanted = CancellationToken::new();
        let (report, ending) = watch::channel(None);
        let watched = watch_over(child, stderr, launch.echo, unwanted.clone());
        tokio::spawn(async move {
            let ending = watched.await;
            drop(guard);
            report.send(Some(ending))
        });
        Ok((Self { unwanted, ending }, stdout))
    }

    /// `None` if it still runs after `patience`.
    pub(super) async fn ending_within(&self, patience: Duration) -> Option<Ending> {
        let mut ending = self.ending.clone();
        let ended = timeout(patience, ending.wait_for(Option::is_some)).await;
        ended.ok()?.ok()?.clone()
    }

    pub(super) fn kill(&self) {
        self.unwanted.cancel();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn command(launch: &Launch, client_pem: &str) -> Result<Command> {
    // A bare name would be looked for in PATH.
    let program = std::path::absolute(&launch.binary)?;
    check_runnable(&program)?;
    let mut command = Command::new(program);
    command
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .env("TF_PLUGIN_MAGIC_COOKIE", COOKIE)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
        .env("PLUGIN_CLIENT_CERT", client_pem)
        .env("PLUGIN_MIN_PORT", "10000")
        .env("PLUGIN_MAX_PORT", "25000")
        .env_remove("PLUGIN_MULTIPLEX_GRPC")
        // A fallback that has one of its own must not be told to launch itself.
        .env_remove(OVERRIDE_VARIABLE)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Ok(command)
}

fn check_runnable(program: &Path) -> Result<()> {
    let metadata = match program.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            return Err("there is no such file".into());
        }
        other => other?,
    };
    if !metadata.is_file() {
        return Err("it is not a file".into());
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return Err("it is not executable".into());
    }
    Ok(())
}

async fn watch_over(
    child: Child,
    stderr: ChildStderr,
    echo: Echo,
    unwanted: CancellationToken,
) -> Ending {
    let mut last_words = LastWords::default();
    let status = {
        let mut listening = std::pin::pin!(last_words.listen(stderr, echo));
        let mut ended = std::pin::pin!(wait_or_kill(child, unwanted));
        tokio::select! {
            () = &mut listening => ended.await,
            status = &mut ended => {
                let _ = timeout(LAST_OUTPUT, listening).await;
                status
            }
        }
    };
    Ending { status, last_words }
}

async fn wait_or_kill(mut child: Child, unwanted: CancellationToken) -> String {
    if unwanted.run_until_cancelled(child.wait()).await.is_none() {
        let _ = child.start_kill();
    }
    match child.wait().await {
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    }
}
