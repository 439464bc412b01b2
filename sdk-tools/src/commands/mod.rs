//! The authoring commands. None of this runs when a host launches the provider.

mod address;
mod arguments;
mod cli_config;
mod executable;
mod install;
mod json_schema;
mod locations;
mod mirrors;
mod package;
mod run;
mod schema;
mod settings_file;

use crate::{About, Binary, Result, ResultExt, docs};
use clap::ArgMatches;
use clap::parser::ValueSource;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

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

/// Runs what the command line says.
pub fn main(about: &About, binary: &dyn Binary) -> Result<ExitCode> {
    let mut command = arguments::command(about);
    let matches = command.get_matches_mut();
    match matches.subcommand() {
        Some(("docs", arguments)) => docs_command(binary, arguments)?,
        Some(("schema", arguments)) => schema_command(about, binary, arguments)?,
        Some(("run", arguments)) => return run_command(about, arguments),
        Some(("install", arguments)) => install_command(binary, arguments)?,
        Some(("package", arguments)) => package_command(about, binary, arguments)?,
        _ if matches.get_flag("debug") => binary.debug()?,
        _ => {
            eprint!("{}", command.render_help());
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn docs_command(binary: &dyn Binary, arguments: &ArgMatches) -> Result<()> {
    let out: &PathBuf = given(arguments, "out");
    let folders = docs::Folders {
        examples: input_folder(arguments, "examples")?,
        templates: input_folder(arguments, "templates")?,
    };
    binary.review(binary.fallback()?.as_deref())?;
    let provider = binary.describe()?;
    let mut site = docs::render(&provider, &folders, &schema::forwarded(binary, &provider)?)?;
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

fn schema_command(about: &About, binary: &dyn Binary, arguments: &ArgMatches) -> Result<()> {
    binary.review(binary.fallback()?.as_deref())?;
    if given::<String>(arguments, "format") == "json-schema" {
        let provider = binary.describe()?;
        return say(format_args!(
            "{:#}",
            json_schema::describe(&provider, &schema::forwarded(binary, &provider)?)
        ));
    }
    let Some(file) = arguments.get_one::<PathBuf>("breaking-since") else {
        return say(format_args!("{:#}", schema::to_save(binary, about)?));
    };
    let changes = schema::breaking_since(binary, about, file)?;
    if changes.is_empty() {
        return say("No breaking changes.");
    }
    let list = changes.join("\n  ");
    Err(format!("these changes would break users:\n  {list}").into())
}

fn run_command(about: &About, arguments: &ArgMatches) -> Result<ExitCode> {
    let passed_on = arguments.get_many("ARGS").into_iter().flatten();
    run::run(about.source, arguments.get_one("cli"), passed_on)
}

fn install_command(binary: &dyn Binary, arguments: &ArgMatches) -> Result<()> {
    let address = given(arguments, "address");
    let version: &String = given(arguments, "version");
    let mirror = arguments.get_one("dir");
    let fallback = binary.fallback()?;
    // One that does not run would only fail later, for the user.
    if fallback.is_some() {
        binary.review(fallback.as_deref())?;
    }
    say(install::install(
        address,
        version,
        mirror,
        fallback.as_deref(),
    )?)
}

fn package_command(about: &About, binary: &dyn Binary, arguments: &ArgMatches) -> Result<()> {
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
    say(package::package(about, binary, builds, version, out)?)
}
