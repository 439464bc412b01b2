//! `cargo tfsdk`: the ways to start a provider. Each reads its input into the model, which `rust` writes.

mod arguments;
mod layout;
mod names;
mod new;
mod openapi;
mod output;
mod port;
mod project;
mod rust;
mod sdk;
mod workflows;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use layout::Layout;
use sdk::Sdk;
use std::path::PathBuf;
use std::process::ExitCode;

const NAME: &str = "The provider's name, such as `acme`";

fn main() -> ExitCode {
    // Cargo passes the subcommand's own name first.
    let arguments = std::env::args_os()
        .enumerate()
        .filter(|(index, it)| *index != 1 || it != "tfsdk");
    match run(&command().get_matches_from(arguments.map(|(_, it)| it))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", names::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn run(matches: &ArgMatches) -> Result<()> {
    let (name, given) = matches.subcommand().expect("one is required");
    let path = |name| given.get_one::<PathBuf>(name).cloned();
    let text = |name| {
        given
            .get_one::<String>(name)
            .cloned()
            .expect("it is required")
    };
    let layout = || given.get_flag("split").then_some(Layout::Split);
    let out = match path("out") {
        Some(out) => out,
        None => format!("terraform-provider-{}", names::provider(&text("NAME"))?).into(),
    };
    let sdk = Sdk::find(path("sdk-path").as_deref(), &out)?;
    match name {
        "new" => {
            let basis = if given.get_flag("json-api") {
                project::Basis::JsonApi
            } else {
                project::Basis::Nothing
            };
            new::run(&names::provider(&text("NAME"))?, &out, &sdk, basis)
        }
        "openapi" => openapi::run(&generation(given, sdk)?),
        "learn" => openapi::learn(&openapi::Lesson {
            request: generation(given, sdk)?,
            sandbox: text("sandbox"),
            purpose: if given.get_flag("check") {
                openapi::Purpose::Check
            } else {
                openapi::Purpose::Write
            },
        }),
        "port" => port::run(&port::Request {
            binary: path("BINARY").expect("it is required"),
            source: text("source").parse()?,
            out,
            types: given
                .get_many("types")
                .into_iter()
                .flatten()
                .cloned()
                .collect(),
            provider_block: path("provider-block"),
            knowledge: if given.get_flag("schema-only") {
                port::Knowledge::SchemaOnly
            } else {
                port::Knowledge::Asked
            },
            layout: layout(),
            sdk,
        }),
        _ => unreachable!("clap knows no other"),
    }
}

fn generation(given: &ArgMatches, sdk: Sdk) -> Result<openapi::Request> {
    let path = |name| given.get_one::<PathBuf>(name).cloned();
    Ok(openapi::Request {
        description: path("SPEC").expect("it is required"),
        name: names::provider(given.get_one::<String>("name").expect("it is required"))?,
        out: path("out").expect("it is required"),
        mapping: path("mapping"),
        detail: if given.get_flag("verbose") {
            openapi::Detail::Full
        } else {
            openapi::Detail::Folded
        },
        overlays: given
            .get_many("overlay")
            .into_iter()
            .flatten()
            .cloned()
            .collect(),
        layout: given.get_flag("split").then_some(Layout::Split),
        sdk,
    })
}

fn command() -> Command {
    let new = Command::new("new")
        .about("Starts a provider with one resource, its tests and its docs")
        .arg(Arg::new("NAME").help(NAME).required(true))
        .arg(
            Arg::new("json-api")
                .long("json-api")
                .help("Starts with a `#[rest]` resource, which needs no handlers")
                .action(ArgAction::SetTrue),
        )
        .arg(out().help("The crate's folder [default: terraform-provider-NAME]"));
    let openapi = Command::new("openapi")
        .about("Writes a provider for a JSON API, or brings one up to date")
        .arg(
            path_argument(
                "SPEC",
                "The API's description: OpenAPI 2.0, 3.0 or 3.1, as JSON or YAML",
            )
            .required(true),
        )
        .arg(option("name", "NAME", NAME).required(true))
        .arg(out().required(true))
        .arg(split())
        .arg(
            option(
                "mapping",
                "FILE",
                "Your corrections [default: mapping.toml in DIR]",
            )
            .value_parser(value_parser!(PathBuf)),
        )
        .arg(
            option("overlay", "FILE", "An OpenAPI Overlay to apply first")
                .value_parser(value_parser!(PathBuf))
                .action(ArgAction::Append),
        )
        .arg(
            Arg::new("verbose")
                .long("verbose")
                .help("Reports every guess, and every operation that was skipped")
                .action(ArgAction::SetTrue),
        );
    let learn = openapi
        .clone()
        .name("learn")
        .about("Does the same, and finds out by experiments on a test server where the description is wrong")
        .arg(option("sandbox", "URL", "The test server, on which it makes and deletes many objects").required(true))
        .arg(
            Arg::new("check")
                .long("check")
                .help("Writes nothing, and fails if the server no longer acts as was learnt")
                .action(ArgAction::SetTrue),
        );
    let port = Command::new("port")
        .about("Wraps a Go provider in a Rust one, to which its types can then move one by one")
        .arg(path_argument("BINARY", "The Go provider's binary. It is asked to validate and plan, and never to apply").required(true))
        .arg(option("source", "NAMESPACE/NAME", "The provider's address, as its users write it").required(true))
        .arg(out().required(true))
        .arg(split())
        .arg(
            option("types", "a,b|all", "The types to write in Rust. Other kinds than resources are like data.NAME, ephemeral.NAME, action.NAME, list.NAME and function.NAME")
                .value_delimiter(','),
        )
        .arg(
            option("provider-block", "FILE", "A .tf file with a provider block for a test account, for types that cannot be planned without one")
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(
            Arg::new("schema-only")
                .long("schema-only")
                .help("Asks the binary only for its schema, which shows no defaults, validators or replacements")
                .conflicts_with("provider-block")
                .action(ArgAction::SetTrue),
        );
    Command::new("cargo-tfsdk")
        .bin_name("cargo tfsdk")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Starts a Terraform provider in Rust")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([new, openapi, learn, port].map(|it| it.arg(sdk_path())))
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn path_argument(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .help(help)
        .value_parser(value_parser!(PathBuf))
}

fn out() -> Arg {
    option("out", "DIR", "The crate's folder").value_parser(value_parser!(PathBuf))
}

fn split() -> Arg {
    Arg::new("split")
        .long("split")
        .help("Keeps the types in several crates, as is done anyway for a new provider with many")
        .action(ArgAction::SetTrue)
}

fn sdk_path() -> Arg {
    option(
        "sdk-path",
        "PATH",
        "The `sdk` folder of a checkout of tfsdk, to depend on by path",
    )
    .value_parser(value_parser!(PathBuf))
}
