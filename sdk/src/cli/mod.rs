//! The authoring commands. None of this runs when a host launches the provider.

mod address;
mod breaking;
mod cli_config;
mod install;
mod json_schema;
mod package;
mod run;
mod terraform_schema;

use crate::plugin::{Launch, Plugin};
use crate::{Error, Result, ResultExt, docs};
use address::Address;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn path_option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    option(name, value, help).value_parser(value_parser!(PathBuf))
}

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .action(ArgAction::SetTrue)
        .help(help)
}

fn command(plugin: Plugin) -> Command {
    let version = || {
        option("version", "VERSION", "The release to call it")
            .default_value(plugin.version)
            .value_parser(address::version)
    };
    let docs = Command::new("docs")
        .about("Write the Terraform Registry pages")
        .args([
            path_option("out", "DIR", "Where the pages go").default_value("docs"),
            path_option("examples", "DIR", "Where the examples are").default_value("examples"),
            flag("check", "Write nothing, and fail if a page is stale"),
        ]);
    let schema = Command::new("schema")
        .about("Print the schema, or compare it with a saved one")
        .args([
            option(
                "format",
                "FORMAT",
                "As `terraform providers schema -json`, or a JSON Schema for .tf.json files",
            )
            .value_parser(["terraform", "json-schema"])
            .default_value("terraform"),
            path_option(
                "breaking-since",
                "FILE",
                "Fail, listing what would break users of this saved schema",
            )
            .conflicts_with("format"),
        ]);
    let run = Command::new("run")
        .about("Run Terraform or OpenTofu with this build of the provider")
        .args([
            path_option(
                "cli",
                "PROGRAM",
                "The CLI to run [default: terraform, or else tofu]",
            ),
            Arg::new("ARGS")
                .help("Its arguments")
                .num_args(1..)
                .required(true)
                .trailing_var_arg(true)
                .allow_hyphen_values(true)
                .value_parser(value_parser!(OsString)),
        ]);
    let install = Command::new("install")
        .about("Copy this build to where `init` finds it offline")
        .args([
            path_option(
                "dir",
                "DIR",
                "The plugin mirror [default: yours, which both CLIs search]",
            ),
            option(
                "address",
                "[HOST/]NAMESPACE/NAME",
                "The source address to serve",
            )
            .default_value(plugin.source)
            .value_parser(Address::parse),
            version(),
        ]);
    let package = Command::new("package")
        .about("Write the zips, checksums and manifest of a registry release")
        .args([
            path_option("out", "DIR", "Where the files go").default_value("dist"),
            option(
                "binary",
                "OS_ARCH=PATH",
                "A build to pack, such as linux_arm64=…; may be repeated [default: this one]",
            )
            .action(ArgAction::Append)
            .value_parser(package::Build::parse),
            version(),
        ]);
    Command::new(format!("terraform-provider-{}", plugin.name))
        .version(plugin.version)
        .about(plugin.introduction())
        .arg(flag("debug", "Serve until interrupted and print TF_REATTACH_PROVIDERS, for a debugger"))
        .args_conflicts_with_subcommands(true)
        .subcommands([docs, schema, run, install, package])
        .after_help(
            "Exit codes: 0 for success, 1 for a failure, 2 for a wrong command line; `run` passes on the CLI's.",
        )
}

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

pub(crate) fn main(plugin: Plugin) -> Result<ExitCode> {
    let mut command = command(plugin);
    let matches = command.get_matches_mut();
    match matches.subcommand() {
        Some(("docs", it)) => {
            let (out, examples) = (
                given::<PathBuf>(it, "out"),
                given::<PathBuf>(it, "examples"),
            );
            if it.value_source("examples") == Some(ValueSource::CommandLine) && !examples.is_dir() {
                return Err(format!("there is no folder {}", examples.display()).into());
            }
            let pages = docs::render(&(plugin.define)(), plugin.source, examples)?;
            say(if it.get_flag("check") {
                docs::check(&pages, out)?
            } else {
                docs::write(&pages, out)?
            })?;
        }
        Some(("schema", it)) => schema(plugin, it)?,
        Some(("run", it)) => {
            return run::run(
                plugin,
                it.get_one("cli"),
                it.get_many("ARGS").into_iter().flatten(),
            );
        }
        Some(("install", it)) => say(install::install(
            given(it, "address"),
            given::<String>(it, "version"),
            it.get_one("dir"),
        )?)?,
        Some(("package", it)) => {
            let builds = it
                .get_many("binary")
                .into_iter()
                .flatten()
                .cloned()
                .collect();
            say(package::package(
                plugin,
                builds,
                given::<String>(it, "version"),
                given::<PathBuf>(it, "out"),
            )?)?;
        }
        _ if matches.get_flag("debug") => plugin.serve(Launch::ForDebugging)?,
        _ => {
            eprint!("{}", command.render_help());
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn schema(plugin: Plugin, arguments: &ArgMatches) -> Result<()> {
    let provider = (plugin.define)();
    if given::<String>(arguments, "format") == "json-schema" {
        return say(serde_json::to_string_pretty(&json_schema::describe(
            &provider,
        )?)?);
    }
    let current = terraform_schema::describe(plugin, &provider)?;
    let Some(file) = arguments.get_one::<PathBuf>("breaking-since") else {
        let address = Address::parse(plugin.source)?.qualified().remove(0);
        return say(format_args!(
            "{:#}",
            serde_json::json!({"format_version": "1.0", "provider_schemas": {address: current}})
        ));
    };
    let saved = breaking::load(file, plugin.name)
        .summary(format!("cannot read the schema in {}", file.display()))?;
    match breaking::changes(&saved, &current) {
        changes if changes.is_empty() => say("No breaking changes."),
        changes => Err(Error::new(format!(
            "these changes would break users:\n  {}",
            changes.join("\n  ")
        ))),
    }
}
