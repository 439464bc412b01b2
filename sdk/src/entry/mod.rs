//! The ways into a provider: its `main`, which serves a host or runs a command, and the self-check.

use crate::plugin::{self, Launch, Plugin};
use crate::registry::provider::ProviderType;
#[cfg(feature = "cli")]
use crate::tooling::run_command as by_hand;
use crate::{Provider, Registry};
use std::process::ExitCode;

/// Releases for Linux are built on musl, with whose own allocator a plan takes half as much CPU again.
#[cfg(all(target_env = "musl", feature = "allocator"))]
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

/// The whole of a provider's `main`.
///
/// Launched by Terraform, it serves the provider. Run by hand, it offers `--debug` and, with the
/// `cli` feature, the authoring commands: see `--help`.
///
/// Print nothing to stdout before calling it: Terraform expects the handshake there first.
pub fn main<P: Provider>() -> ExitCode {
    main_with::<P>(|_| {})
}

/// Like [`main`], for a provider that also serves the types that `register` adds.
///
/// Use it to keep a large provider's types in several crates, so that an edit rebuilds only one.
/// Those crates depend on the one that defines `P`, which therefore cannot list their types.
pub fn main_with<P: Provider>(register: fn(&mut Registry<P>)) -> ExitCode {
    run(Plugin {
        name: P::NAME,
        source: P::SOURCE,
        version: P::VERSION,
        protocol: P::PROTOCOL,
        #[cfg(feature = "fallback")]
        fallback: P::FALLBACK,
        define: Box::leak(Box::new(move || ProviderType::with(register))),
    })
}

/// Finds the mistakes in a provider's schemas that the compiler cannot, such as a default that its
/// own validator refuses. Call it in a test; otherwise they show when Terraform asks for the schema.
///
/// What can be served but is probably a mistake, such as a block named `locals`, is a warning on stderr.
///
/// A provider's fallback is asked for its schema, and the check fails if the two provider blocks
/// differ in their arguments.
pub fn check<P: Provider>() -> crate::Result<()> {
    check_with::<P>(|_| {})
}

/// Like [`check`], for a provider that starts with [`main_with`].
pub fn check_with<P: Provider>(register: fn(&mut Registry<P>)) -> crate::Result<()> {
    let provider = ProviderType::with(register);
    provider.warn_author();
    provider.check()?;
    #[cfg(feature = "fallback")]
    if let Some(path) = P::FALLBACK {
        crate::fallback::check(&provider, path)?;
    }
    Ok(())
}

fn run(plugin: Plugin) -> ExitCode {
    dispatch(plugin).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn dispatch(plugin: Plugin) -> crate::Result<ExitCode> {
    // Hosts pass no arguments, but their cookie is inherited by whatever another provider runs.
    if plugin::is_launched_by_host() && std::env::args_os().len() <= 1 {
        plugin
            .serve(Launch::ByHost)
            .map(|()| ExitCode::SUCCESS)
            .inspect_err(|error| {
                // The host shows this line in place of the handshake that it expected.
                println!("{}", error.to_string().replace('\n', " "));
            })
    } else {
        for_harness(plugin).unwrap_or_else(|| by_hand(plugin))
    }
}

/// `None` unless the test harness started this process.
#[cfg(feature = "cli")]
fn for_harness(plugin: Plugin) -> Option<crate::Result<ExitCode>> {
    use crate::tooling::questions;
    let file = questions::file()?;
    Some(questions::answer(plugin, &file).map(|()| ExitCode::SUCCESS))
}

#[cfg(not(feature = "cli"))]
fn for_harness(_: Plugin) -> Option<crate::Result<ExitCode>> {
    None
}

#[cfg(not(feature = "cli"))]
fn by_hand(plugin: Plugin) -> crate::Result<ExitCode> {
    if std::env::args_os().skip(1).eq(["--debug"]) {
        return plugin
            .serve(Launch::ForDebugging)
            .map(|()| ExitCode::SUCCESS);
    }
    eprintln!(
        "{}\n\nWith --debug, it serves until interrupted, for a debugger.",
        plugin.introduction()
    );
    Ok(ExitCode::FAILURE)
}

impl Plugin {
    pub(crate) fn introduction(self) -> String {
        let Self {
            name,
            source,
            version,
            ..
        } = self;
        format!(
            "terraform-provider-{name} {version} is a plugin that Terraform and OpenTofu start themselves.\n\
             To use it, name it in a configuration:\n\n  \
             terraform {{\n    required_providers {{\n      {name} = {{ source = \"{source}\" }}\n    }}\n  }}"
        )
    }
}
