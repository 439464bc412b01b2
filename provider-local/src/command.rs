//! `local_command`: a data source, an ephemeral resource and an action.

use crate::{Local, paths, platform};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};
use std::process::{Output, Stdio};
use tfsdk::prelude::*;
use tokio::io::AsyncWriteExt;

type Environment = BTreeMap<String, Option<String>>;

#[derive(Object)]
struct Invocation {
    /// The program: a path, or a name to look for in `PATH`. No shell is involved.
    command: PathBuf,
    /// Its arguments. Null elements are skipped.
    arguments: Option<Vec<Option<ByteString>>>,
    /// Its standard input.
    stdin: Option<ByteString>,
    /// Where to run it; by default, where Terraform runs.
    working_directory: Option<PathBuf>,
}

fn find_program(command: &Path) -> Result<PathBuf> {
    let found = if command.to_string_lossy().contains(is_separator) {
        platform::executable(command.into()).ok_or("is not an executable file")
    } else {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        match std::env::split_paths(&search_path)
            .find_map(|directory| platform::executable(directory.join(command)))
        {
            Some(found) if found.is_relative() => {
                Err("is found only through a relative entry of PATH; give its path")
            }
            found => found.ok_or("is not found in PATH"),
        }
    };
    found.map_err(|why| {
        Error::new("Command Lookup Failed")
            .detail(format!("{command:?} {why}."))
            .at(Invocation::fields().command)
    })
}

impl Invocation {
    fn arguments(&self) -> impl Iterator<Item = &ByteString> {
        self.arguments.iter().flatten().flatten()
    }

    async fn run(
        &self,
        environment: Option<&Environment>,
        may_fail: bool,
        cx: &Context<Local>,
    ) -> Result<Output> {
        let program = find_program(&self.command)?;
        let failed = |why: String| {
            Error::new("Command Execution Failed")
                .detail(format!("{}: {why}", program.display()))
                .at(Self::fields().command)
        };
        let mut command = tokio::process::Command::new(&program);
        platform::set_arg0(&mut command, &self.command);
        command
            .args(
                self.arguments()
                    .map(|argument| platform::os_string(argument)),
            )
            .kill_on_drop(true);
        command
            .stdin(
                self.stdin
                    .as_ref()
                    .map_or_else(Stdio::null, |_| Stdio::piped()),
            )
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(directory) = self
            .working_directory
            .as_ref()
            .filter(|it| !it.as_os_str().is_empty())
        {
            directory
                .metadata()
                .map_err(|error| failed(paths::during("chdir", directory)(error).to_string()))?;
            command.current_dir(directory).envs(
                environment
                    .is_none()
                    .then_some(("PWD", paths::absolute(directory)?)),
            );
        }
        for (name, value) in environment.into_iter().flatten() {
            command
                .envs(format!("{name}={}", value.as_deref().unwrap_or_default()).split_once('='));
        }

        let mut child = command.spawn().map_err(|error| failed(error.to_string()))?;
        let pipe = child.stdin.take();
        let feed = async {
            if let Some((mut pipe, input)) = pipe.zip(self.stdin.as_ref()) {
                // A child is free not to read its input.
                let _ = pipe.write_all(input).await;
            }
            std::future::pending().await
        };
        let output = cx.interruptible(async {
            tokio::select! { output = child.wait_with_output() => output, never = feed => never }
        });
        let output = output.await?.map_err(|error| failed(error.to_string()))?;
        if output.status.success() || may_fail {
            return Ok(output);
        }
        Err(failed(output.status.to_string()).detail(self.without_arguments(&output.stderr)))
    }

    /// Programs quote their arguments when they complain, and any of those may be a secret.
    fn without_arguments(&self, stderr: &[u8]) -> String {
        let mut arguments: Vec<_> = self
            .arguments()
            .map(|it| it.trim_ascii())
            .filter(|it| it.len() > 3)
            .collect();
        arguments.sort_by_key(|argument| std::cmp::Reverse(argument.len()));
        let strike = |text: String, argument| {
            text.replace(&*String::from_utf8_lossy(argument), "(argument)")
        };
        arguments.into_iter().fold(
            String::from_utf8_lossy(stderr.trim_ascii()).into_owned(),
            strike,
        )
    }
}

#[derive(Object)]
struct Captured {
    #[tf(flatten)]
    invocation: Invocation,
    /// Reports a failure in `exit_code` instead of as an error.
    allow_non_zero_exit_code: Option<bool>,
    /// The exit code; -1 if a signal ended the program.
    exit_code: Computed<i32>,
    /// Everything written to standard output; null if nothing was.
    stdout: Computed<Option<ByteString>>,
    /// Everything written to standard error; null if nothing was.
    stderr: Computed<Option<ByteString>>,
}

impl Captured {
    async fn run(&mut self, cx: &Context<Local>) -> Result<()> {
        let output = self
            .invocation
            .run(None, self.allow_non_zero_exit_code == Some(true), cx)
            .await?;
        let unless_empty = |bytes: Vec<u8>| (!bytes.is_empty()).then_some(ByteString(bytes));
        self.exit_code.set(output.status.code().unwrap_or(-1));
        self.stdout.set(unless_empty(output.stdout));
        self.stderr.set(unless_empty(output.stderr));
        Ok(())
    }
}

/// Runs a program at every plan, and stores what it prints. It should change nothing.
#[data_source("local_command")]
pub(crate) struct CommandData {
    #[tf(flatten)]
    captured: Captured,
}

impl Lookup for CommandData {
    type Provider = Local;

    async fn lookup(&mut self, cx: &Context<Local>) -> Result<()> {
        self.captured.run(cx).await
    }
}

/// Runs a program at plan and again at apply, and stores nothing of what it prints.
#[ephemeral("local_command")]
pub(crate) struct EphemeralCommand {
    #[tf(flatten)]
    captured: Captured,
}

impl Open for EphemeralCommand {
    type Provider = Local;

    async fn open(&mut self, cx: &Context<Local>) -> Result<()> {
        self.captured.run(cx).await
    }
}

/// Runs a program for its effects, and shows its standard output when it has finished.
#[action("local_command")]
pub(crate) struct CommandAction {
    #[tf(flatten)]
    invocation: Invocation,
    /// Variables to set on top of Terraform's own. Null sets one to the empty string.
    environment: Option<Environment>,
}

impl Invoke for CommandAction {
    type Provider = Local;

    async fn plan(config: &mut Config<Self>, _: &PlanContext<Local>) -> Result<()> {
        let command = config.get(Self::fields().invocation.then(Invocation::fields().command));
        command
            .known()
            .map_or(Ok(()), |command| find_program(&command).map(drop))
    }

    async fn invoke(self, cx: &Context<Local>) -> Result<()> {
        let output = self
            .invocation
            .run(self.environment.as_ref(), false, cx)
            .await?;
        cx.progress(format!("\n\n{}\n", String::from_utf8_lossy(&output.stdout)));
        Ok(())
    }
}
