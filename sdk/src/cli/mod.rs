//! The authoring commands. None of this runs when a host launches the provider.

mod address;
mod arguments;
mod cli_config;
mod executable;
#[cfg_attr(not(feature = "fallback"), path = "no_fallback.rs")]
mod fallback;
mod install;
mod json_schema;
mod locations;
mod mirrors;
mod package;
mod renames;
mod replacement;
mod run;
mod saved_schema;
mod settings_file;
mod terraform_schema;

use crate::plugin::{Launch, Plugin};
use crate::registry::provider::ProviderType;
use crate::schema::Role;
use crate::tooling::breaking;
use crate::{Error, Protocol, Result, ResultExt, docs};
use address::Address;
use clap::ArgMatches;
use clap::parser::ValueSource;
use fallback::Fallback;
use serde_json::{Value as Json, json};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use terraform_schema::Messages;

fn given<'a, T: Clone + Send + Sync + 'static>(arguments: &'a ArgMatches, name: &str) -> &'a T {
    arguments.get_one(name).expect("the option has a default")
}

/// Unlike `println!`, this does not panic when a pager has gone away.
fn say(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn this_binary() -> Result<PathBuf> {
    std::env::current_exe().summary("cannot find this program's own file")
}

/// The provider, after its author has been shown any warnings about it.
fn reviewed(plugin: Plugin) -> ProviderType {
    let provider = (plugin.define)();
    provider.warn_author();
    provider
}

/// The fallback, after the author has been shown where the provider differs from it.
fn reviewed_fallback(
    plugin: Plugin,
    provider: &ProviderType,
    chosen: Option<&Path>,
) -> Result<Option<Fallback>> {
    let fallback = Fallback::ask(plugin, chosen)?;
    if let Some(fallback) = &fallback {
        fallback.warn_of_differences(provider)?;
    }
    Ok(fallback)
}

/// The types and functions that a fallback serves.
fn forwarded(plugin: Plugin, provider: &ProviderType) -> Result<Vec<(Role, String)>> {
    let Some(fallback) = reviewed_fallback(plugin, provider, None)? else {
        return Ok(Vec::new());
    };
    let ported = Messages::of(provider, None, Protocol::V6)?.names();
    let mut names = Messages::of(provider, Some(&fallback), Protocol::V6)?.names();
    names.retain(|name| !ported.contains(name));
    Ok(names)
}

pub(crate) fn main(plugin: Plugin) -> Result<ExitCode> {
    let mut command = arguments::command(plugin);
    let matches = command.get_matches_mut();
    match matches.subcommand() {
        Some(("docs", arguments)) => docs_command(plugin, arguments)?,
        Some(("schema", arguments)) => schema_command(plugin, arguments)?,
        Some(("run", arguments)) => return run_command(plugin, arguments),
        Some(("install", arguments)) => install_command(plugin, arguments)?,
        Some(("package", arguments)) => package_command(plugin, arguments)?,
        _ if matches.get_flag("debug") => plugin.serve(Launch::ForDebugging)?,
        _ => {
            eprint!("{}", command.render_help());
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn docs_command(plugin: Plugin, arguments: &ArgMatches) -> Result<()> {
    let out: &PathBuf = given(arguments, "out");
    let folders = docs::Folders {
        examples: input_folder(arguments, "examples")?,
        templates: input_folder(arguments, "templates")?,
    };
    let provider = reviewed(plugin);
    let forwarded = forwarded(plugin, &provider)?;
    let mut site = docs::render(&provider, plugin.source, &folders, &forwarded)?;
    site.warnings
        .extend(docs::spare_guides(&mut site.pages, out));
    for warning in &site.warnings {
        eprintln!("warning: {warning}");
    }
    if arguments.get_flag("check") {
        say(docs::check(&site, out)?)
    } else {
        say(docs::write(&site, out)?)
    }
}

/// Only the default may be missing.
fn input_folder<'a>(arguments: &'a ArgMatches, name: &str) -> Result<&'a Path> {
    let folder: &PathBuf = given(arguments, name);
    let is_named = arguments.value_source(name) == Some(ValueSource::CommandLine);
    if is_named && !folder.is_dir() {
        return Err(format!("there is no folder {}", folder.display()).into());
    }
    Ok(folder)
}

fn schema_command(plugin: Plugin, arguments: &ArgMatches) -> Result<()> {
    let provider = reviewed(plugin);
    if given::<String>(arguments, "format") == "json-schema" {
        let schema = json_schema::describe(&provider, &forwarded(plugin, &provider)?)?;
        return say(serde_json::to_string_pretty(&schema)?);
    }
    let fallback = reviewed_fallback(plugin, &provider, None)?;
    let protocol = plugin.protocol.unwrap_or(Protocol::V6);
    let current = Messages::of(&provider, fallback.as_ref(), protocol)?.to_json();
    if let Some(file) = arguments.get_one::<PathBuf>("breaking-since") {
        return refuse_breaking_changes(plugin, &provider, file, &current);
    }
    let address = Address::parse(plugin.source)?.qualified().remove(0);
    let document = json!({
        "format_version": "1.0",
        "provider_schemas": {address: current},
        // Terraform's format tells its readers to ignore keys that they do not know.
        "tfsdk": {"arguments": replacement::record(&provider)},
    });
    say(format_args!("{document:#}"))
}

fn refuse_breaking_changes(
    plugin: Plugin,
    provider: &ProviderType,
    file: &Path,
    current: &Json,
) -> Result<()> {
    let saved = saved_schema::load(file, plugin.name)
        .summary(format!("cannot read the schema in {}", file.display()))?;
    let mut changes = breaking::changes(&saved.schema, current);
    changes.extend(renames::changes(&saved.schema, provider));
    match &saved.arguments {
        Some(arguments) => changes.extend(replacement::changes(arguments, provider)),
        None => eprintln!(
            "note: {} does not record `replace` or defaults, so they are not compared",
            file.display()
        ),
    }
    if changes.is_empty() {
        return say("No breaking changes.");
    }
    let list = changes.join("\n  ");
    Err(Error::new(format!(
        "these changes would break users:\n  {list}"
    )))
}

fn run_command(plugin: Plugin, arguments: &ArgMatches) -> Result<ExitCode> {
    let passed_on = arguments.get_many("ARGS").into_iter().flatten();
    run::run(plugin, arguments.get_one("cli"), passed_on)
}

fn install_command(plugin: Plugin, arguments: &ArgMatches) -> Result<()> {
    let address = given(arguments, "address");
    let version: &String = given(arguments, "version");
    let mirror = arguments.get_one("dir");
    let fallback = Fallback::ask(plugin, None)?;
    say(install::install(
        address,
        version,
        mirror,
        fallback.as_ref(),
    )?)
}

fn package_command(plugin: Plugin, arguments: &ArgMatches) -> Result<()> {
    // Only a provider with a fallback has that option.
    let builds_of = |option| {
        let builds = arguments.try_get_many(option).ok().flatten();
        builds.into_iter().flatten().cloned().collect()
    };
    let builds = package::Builds {
        providers: builds_of("binary"),
        fallbacks: builds_of("fallback"),
    };
    let version: &String = given(arguments, "version");
    let out: &PathBuf = given(arguments, "out");
    say(package::package(plugin, builds, version, out)?)
}
