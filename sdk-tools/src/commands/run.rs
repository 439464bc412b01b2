use super::locations::Cli;
use super::{cli_config, this_binary};
use crate::host;
use crate::{Result, ResultExt};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};

pub(super) fn run<'a>(
    source: &str,
    cli: Option<&PathBuf>,
    arguments: impl Iterator<Item = &'a OsString>,
) -> Result<ExitCode> {
    let missing = || {
        format!(
            "neither `terraform` nor `tofu` is in PATH. {}, or give --cli.",
            host::HOW_TO_INSTALL
        )
    };
    let cli = cli.cloned().or_else(host::find_cli).ok_or_else(missing)?;
    let scratch =
        tempfile::TempDir::with_prefix("tfsdk-run-").summary("cannot make a temporary folder")?;
    let plugins = std::path::absolute(scratch.path())?;
    host::stage(&this_binary()?, source, &plugins)?;
    // Readable only by the user, since it may hold registry tokens.
    let settings = tempfile::NamedTempFile::new_in(&plugins)?;
    let overrides = host::dev_overrides([(source, plugins)]);
    let gathered = cli_config::with_overrides(&overrides, Cli::of(&cli))?;
    std::fs::write(&settings, gathered)?;

    // Ctrl-C reaches the CLI too, which must be left to wind down.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let _ = runtime.block_on(async {
        tokio::time::timeout(std::time::Duration::ZERO, tokio::signal::ctrl_c()).await
    });
    let status = Command::new(&cli)
        .args(arguments)
        .env("TF_CLI_CONFIG_FILE", settings.path())
        .status();
    Ok(exit_code(
        status.summary(format!("cannot run {}", cli.display()))?,
    ))
}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from)
}
