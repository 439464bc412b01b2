//! `local_command`: a data source, an ephemeral resource and an action.

use crate::Local;
use crate::invocation::{Environment, Invocation, Stderr, find_program};
use tfsdk::prelude::*;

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
    async fn run(&mut self, shown: Stderr, cx: &Context<Local>) -> Result<()> {
        let finished = self.invocation.run(None, cx).await?;
        if self.allow_non_zero_exit_code != Some(true) {
            self.invocation.require_success(&finished, shown)?;
        }
        let output = finished.output;
        self.exit_code.set(output.status.code().unwrap_or(-1));
        self.stdout.set(unless_empty(output.stdout));
        self.stderr.set(unless_empty(output.stderr));
        Ok(())
    }
}

fn unless_empty(bytes: Vec<u8>) -> Option<ByteString> {
    (!bytes.is_empty()).then_some(ByteString(bytes))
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
        self.captured.run(Stderr::AsItIs, cx).await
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
        self.captured.run(Stderr::WithoutArguments, cx).await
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
        let field = Self::fields().invocation.then(Invocation::fields().command);
        if let Known::Value(command) = config.get(field) {
            find_program(&command)?;
        }
        Ok(())
    }

    async fn invoke(self, cx: &Context<Local>) -> Result<()> {
        let finished = self.invocation.run(self.environment.as_ref(), cx).await?;
        self.invocation.require_success(&finished, Stderr::AsItIs)?;
        let stdout = String::from_utf8_lossy(&finished.output.stdout);
        cx.progress(format!("\n\n{stdout}\n"));
        Ok(())
    }
}
