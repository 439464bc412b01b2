//! The commands that authors run, at one size and at ten times that.

use crate::{Table, built, cargo, compile, run_in_crate, timed};
use serde_json::{Value as Json, json};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use tfsdk_tests::host::tool;
use tfsdk_tests::items::Items;

const ROUNDS: usize = 3;

/// Of the [`Items`] API, as that many resources.
fn description(resources: usize, arguments: usize) -> Json {
    let names = (1..arguments).map(|it| format!("field{it}"));
    let names = names.chain(["name".to_owned()]);
    let mut properties = Json::from_iter(names.map(|it| (it, json!({"type": "string"}))));
    properties["id"] = json!({"type": "string", "readOnly": true});
    let schema = json!({"type": "object", "required": ["name"], "properties": properties});
    let body = json!({"description": "", "content": {"application/json": {"schema": schema}}});
    let write = json!({"requestBody": body, "responses": {"200": body}});
    let item = json!({
        "parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "string"}}],
        "get": {"responses": {"200": body}},
        "patch": write,
        "delete": {"responses": {"200": body}},
    });
    let paths = (0..resources).flat_map(|number| {
        let path = format!("/shelf{number}/items");
        [
            (format!("{path}/{{id}}"), item.clone()),
            (path, json!({"post": write})),
        ]
    });
    json!({"openapi": "3.0.0", "info": {"title": "Items", "version": "1"}, "paths": Json::from_iter(paths)})
}

/// Wall seconds, in a new folder that has the description as `api.json`.
fn tfsdk(description: &Json, arguments: &[&str]) -> (f64, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("api.json"), description.to_string()).unwrap();
    let mut command = Command::new(built("cargo-tfsdk"));
    command.args(arguments).args(["--out", "crate"]);
    timed(|| run_in_crate(folder.path(), &mut command))
}

fn openapi(resources: usize, arguments: usize) -> f64 {
    let description = description(resources, arguments);
    tfsdk(&description, &["openapi", "api.json", "--name", "items"]).0
}

fn learn(resources: usize, arguments: usize) -> f64 {
    let api = Items::start();
    let command = [
        "learn",
        "api.json",
        "--name",
        "items",
        "--sandbox",
        &api.mock.url,
    ];
    let (seconds, report) = tfsdk(&description(resources, arguments), &command);
    let all = resources * arguments;
    let proven = format!("{resources} of {resources} resources, and {all} of {all} arguments");
    assert!(report.contains(&proven), "{report}");
    seconds
}

fn port(name: &str, version: &str, options: &[&str]) -> f64 {
    let go = tool(&format!("terraform-provider-{name}"), version);
    let source = format!("hashicorp/{name}");
    let command = ["port", go.to_str().unwrap(), "--source", &source];
    tfsdk(&Json::Null, &[&command, options].concat()).0
}

/// Evenly spread, so that both sizes have their share of large types.
fn some_of(names: &[String], count: usize) -> String {
    let chosen = (0..count).map(|it| &*names[it * names.len() / count]);
    Vec::from_iter(chosen).join(",")
}

fn generators(table: &mut Table) {
    let aws = crate::aws::resource_names(&tool("terraform-provider-aws", "6.46.0"));
    for (column, scale) in [(0, 1), (1, 10)].repeat(ROUNDS) {
        let mut record = |measure, sample| table.record(measure, column, sample);
        record(
            "`openapi`, 50 resources of 20 arguments",
            openapi(50 * scale, 20),
        );
        record(
            "`openapi`, 5 resources of 50 arguments, then 500",
            openapi(5, 50 * scale),
        );
        record("`learn`, 2 resources of 10 arguments", learn(2 * scale, 10));
        record(
            "`learn`, 1 resource of 10 arguments, then 100",
            learn(1, 10 * scale),
        );
        let types = some_of(&aws, 100 * scale);
        let options = ["--schema-only", "--types", &types];
        record(
            "`port --schema-only`, 100 types of aws",
            port("aws", "6.46.0", &options),
        );
        let types = ["random_string", "all"][column];
        record(
            "`port`, 1 type of random, then all",
            port("random", "3.9.0", &["--types", types]),
        );
    }
}

/// On debug builds, as `cargo run` makes them.
fn own_commands(table: &mut Table) {
    for (column, scale) in [(0, 1), (1, 10)] {
        let root = compile::generate(20 * scale, true);
        cargo(&root, &["build"]);
        let binary = root.join("target/debug/many");
        let run = |arguments: &[&str]| {
            timed(|| run_in_crate(&root, Command::new(&binary).args(arguments))).0
        };
        let packed = padded(&built("terraform-provider-local"), 10 * scale);
        let packed = format!("linux_{}={}", arch(), packed.path().display());
        for _ in 0..ROUNDS {
            let _ = fs::remove_dir_all(root.join("docs"));
            let mut record = |measure, sample| table.record(measure, column, sample);
            record("`docs`, 20 types of 30 attributes", run(&["docs"]));
            record("`schema`, the same", run(&["schema"]));
            let mut package = Command::new(built("terraform-provider-local"));
            package.args(["package", "--binary", &packed]);
            let folder = tempfile::tempdir().unwrap();
            let seconds = timed(|| run_in_crate(folder.path(), &mut package)).0;
            record("`package`, 10 MiB, by a release build", seconds);
        }
    }
}

fn arch() -> &'static str {
    match std::env::consts::ARCH {
        "aarch64" => "arm64",
        _ => "amd64",
    }
}

/// The binary, repeated to that many MiB.
fn padded(binary: &Path, mebibytes: usize) -> tempfile::NamedTempFile {
    let bytes = fs::read(binary).unwrap().into_iter().cycle();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&Vec::from_iter(bytes.take(mebibytes << 20)))
        .unwrap();
    file
}

pub(crate) fn run() {
    let mut table = Table::default();
    generators(&mut table);
    own_commands(&mut table);
    table.print_growth("Wall s");
    let new = |_| tfsdk(&Json::Null, &["new", "acme"]).0;
    println!(
        "\n`new` takes {:.3} s.",
        crate::median((0..ROUNDS).map(new).collect())
    );
}
