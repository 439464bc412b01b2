//! Finding a program and running it, for every form of `local_command`.

use crate::disk::paths::{self, during};
use crate::local_path::LocalPath;
use crate::{Local, platform};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt::Display;
use std::path::{Path, PathBuf, is_separator};
use std::process::{Output, Stdio};
use std::{env, future, io};
use tfsdk::prelude::*;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, Command};

/// Shorter arguments, such as `-c`, would match all over a message.
const SHORTEST_SECRET: usize = 4;

pub(crate) type Environment = BTreeMap<String, Option<String>>;

#[derive(Object)]
pub(crate) struct Invocation {
    /// The program: a path, or a name to look for in `PATH`. No shell is involved.
    pub(crate) command: LocalPath,
    /// Its arguments. Null elements are skipped.
    arguments: Option<Vec<Option<ByteString>>>,
    /// Its standard input.
    stdin: Option<ByteString>,
    /// Where to run it; by default, where Terraform runs.
    working_directory: Option<LocalPath>,
}

/// How the error of a failed program shows its standard error.
#[derive(Clone, Copy)]
pub(crate) enum Stderr {
    AsItIs,
    /// For the ephemeral resource, which is where secrets are passed.
    WithoutArguments,
}

/// A program that has run to its end, well or badly.
pub(crate) struct Finished {
    program: PathBuf,
    pub(crate) output: Output,
}

impl Invocation {
    pub(crate) async fn run(
        &self,
        environment: Option<&Environment>,
        cx: &Context<Local>,
    ) -> Result<Finished> {
        let program = find_program(&self.command)?;
        let failed = |error| execution_failed(&program, error);

        let mut command = self.prepare(&program);
        if let Some(directory) = self.working_directory() {
            enter(&mut command, directory).map_err(failed)?;
            // As in `hashicorp/local`, any `environment` keeps `PWD` as it is.
            if environment.is_none() {
                command.env("PWD", paths::absolute(directory)?);
            }
        }
        if let Some(environment) = environment {
            set_variables(&mut command, environment);
        }

        let child = command.spawn().map_err(failed)?;
        let output = cx.interruptible(self.communicate(child)).await?;
        let output = output.map_err(failed)?;
        Ok(Finished { program, output })
    }

    pub(crate) fn require_success(&self, finished: &Finished, shown: Stderr) -> Result<()> {
        let Finished { program, output } = finished;
        if output.status.success() {
            return Ok(());
        }
        let stderr = String::from_utf8_lossy(output.stderr.trim_ascii()).into_owned();
        let stderr = match shown {
            Stderr::AsItIs => stderr,
            Stderr::WithoutArguments => self.without_arguments(stderr),
        };
        Err(execution_failed(program, output.status).detail(stderr))
    }

    fn arguments(&self) -> impl Iterator<Item = &ByteString> {
        self.arguments.iter().flatten().flatten()
    }

    /// An empty path counts as none.
    fn working_directory(&self) -> Option<&Path> {
        let directory = self.working_directory.as_deref();
        directory.filter(|directory| !directory.as_os_str().is_empty())
    }

    fn prepare(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        platform::set_arg0(&mut command, &self.command);
        for argument in self.arguments() {
            command.arg(platform::os_string(argument));
        }
        command.stdin(match self.stdin {
            Some(_) => Stdio::piped(),
            None => Stdio::null(),
        });
        command.stdout(Stdio::piped());
        command.stderr(Stdio::piped());
        command.kill_on_drop(true);
        command
    }

    /// Feeds the child while collecting its output, so that neither waits on a full pipe.
    async fn communicate(&self, mut child: Child) -> io::Result<Output> {
        let pipe = child.stdin.take();
        tokio::select! {
            output = child.wait_with_output() => output,
            never = self.feed(pipe) => match never {},
        }
    }

    /// Closes the pipe and then waits for ever: only the child's end is the end of the run.
    async fn feed(&self, pipe: Option<ChildStdin>) -> Infallible {
        if let Some(mut pipe) = pipe
            && let Some(input) = &self.stdin
        {
            // A child is free not to read its input.
            let _ = pipe.write_all(input).await;
        }
        future::pending().await
    }

    /// Programs quote their arguments when they complain, and any of those may be a secret.
    fn without_arguments(&self, mut text: String) -> String {
        let mut secrets: Vec<_> = self
            .arguments()
            .map(|argument| argument.trim_ascii())
            .filter(|argument| argument.len() >= SHORTEST_SECRET)
            .collect();
        // Longest first, since one may contain another.
        secrets.sort_by_key(|secret| Reverse(secret.len()));

        for secret in secrets {
            text = text.replace(&*String::from_utf8_lossy(secret), "(argument)");
        }
        text
    }
}

/// Looks first, since a failure to start would not say that the directory is at fault.
fn enter(command: &mut Command, directory: &Path) -> io::Result<()> {
    directory.metadata().map_err(during("chdir", directory))?;
    command.current_dir(directory);
    Ok(())
}

fn set_variables(command: &mut Command, environment: &Environment) {
    for (name, value) in environment {
        let value = value.as_deref().unwrap_or_default();
        // As in `hashicorp/local`, a name ends at its first `=`, and the rest joins the value.
        match name.split_once('=') {
            Some((name, rest)) => command.env(name, format!("{rest}={value}")),
            None => command.env(name, value),
        };
    }
}

pub(crate) fn find_program(command: &Path) -> Result<PathBuf> {
    if command.to_string_lossy().contains(is_separator) {
        let found = platform::executable(command.into());
        return found.ok_or_else(|| lookup_failed(command, "is not an executable file"));
    }
    match search_path(command) {
        Some(found) if found.is_absolute() => Ok(found),
        Some(_) => Err(lookup_failed(
            command,
            "is found only through a relative entry of PATH; give its path",
        )),
        None => Err(lookup_failed(command, "is not found in PATH")),
    }
}

fn search_path(name: &Path) -> Option<PathBuf> {
    let directories = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&directories).find_map(|directory| platform::executable(directory.join(name)))
}

fn lookup_failed(command: &Path, why: &str) -> Error {
    Error::new("Command Lookup Failed")
        .detail(format!("{command:?} {why}."))
        .at(Invocation::fields().command)
}

fn execution_failed(program: &Path, why: impl Display) -> Error {
    Error::new("Command Execution Failed")
        .detail(format!("{}: {why}", program.display()))
        .at(Invocation::fields().command)
}
