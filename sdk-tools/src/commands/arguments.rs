//! The command line: each command's options and help.

use super::address::{self, Address};
use super::package;
use crate::About;
use clap::{Arg, ArgAction, Command, value_parser};
use std::ffi::OsString;
use std::path::PathBuf;

pub(super) fn command(about: &About) -> Command {
    let debug = flag(
        "debug",
        "Serve until interrupted and print TF_REATTACH_PROVIDERS, for a debugger",
    );
    Command::new(format!("terraform-provider-{}", about.name))
        .version(about.version)
        .about(about.introduction.clone())
        .arg(debug)
        .args_conflicts_with_subcommands(true)
        .subcommands([docs(), schema(), run(), install(about), package(about)])
        .after_help(
            "Exit codes: 0 for success, 1 for a failure, 2 for a wrong command line; `run` passes on the CLI's.",
        )
}

fn docs() -> Command {
    Command::new("docs")
        .about("Write the Terraform Registry pages")
        .args([
            path_option("out", "DIR", "Where the pages go").default_value("docs"),
            path_option("examples", "DIR", "Where the examples are").default_value("examples"),
            path_option("templates", "DIR", "Where the templates are").default_value("templates"),
            flag("check", "Write nothing, and fail if a page is stale"),
        ])
}

fn schema() -> Command {
    Command::new("schema")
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
        ])
}

fn run() -> Command {
    Command::new("run")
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
        ])
}

fn install(about: &About) -> Command {
    Command::new("install")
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
            .default_value(about.source)
            .value_parser(Address::parse),
            version(about),
        ])
}

fn package(about: &About) -> Command {
    let fallback = option(
        "fallback",
        "OS_ARCH=PATH",
        "The fallback to pack with a build; may be repeated [default: for this platform, the one in use]",
    )
    .action(ArgAction::Append)
    .value_parser(package::Build::parse);
    Command::new("package")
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
            version(about).help("The release's tag, which must be this binary's version"),
        ])
        .args(about.has_fallback.then_some(fallback))
}

fn version(about: &About) -> Arg {
    option("version", "VERSION", "The release to call it")
        .default_value(about.version)
        .value_parser(address::version)
}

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
