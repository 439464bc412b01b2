//! A provider with the shape of `hashicorp/aws`, as `cargo tfsdk port` writes it. The Go one is only
//! asked for its schema.

use crate::meter::{measure, measure_cargo};
use crate::peer::launch;
use crate::{Table, block_on, built, cargo, median, rounded, run_in_crate};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tfsdk_tests::certificate::Credentials;
use tfsdk_tests::checkout;
use tfsdk_tests::client::framed;
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::process::{Process, command};

const ROUNDS: usize = 5;
const SOURCE: &str = "hashicorp/aws";
const EDITED: &str = "types/ec2/src/types/resources/ec2_fleet.rs";

/// The Go binary, and an empty folder for the crate.
fn start() -> (PathBuf, PathBuf) {
    let root = built("aws");
    let _ = fs::remove_dir_all(&root);
    fs::create_dir_all(&root).unwrap();
    fs::copy(checkout().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    (tool("terraform-provider-aws", "6.46.0"), root)
}

fn port(go: &Path, root: &Path, types: &str) {
    let mut command = Command::new(
        std::env::current_exe()
            .unwrap()
            .with_file_name("cargo-tfsdk"),
    );
    command.args(["port", "--schema-only"]).arg(go);
    command.args(["--source", SOURCE, "--out", ".", "--types", types]);
    run_in_crate(root, &mut command);
}

pub(crate) fn resource_names(go: &Path) -> Vec<String> {
    let schema = tfsdk::fallback::schema_of(go).unwrap();
    let resources = schema["resource_schemas"].as_object().unwrap();
    resources.keys().cloned().collect()
}

pub(crate) fn debug_builds() {
    let (go, root) = &start();
    let resources = resource_names(go);
    port(go, root, &resources.join(","));
    cargo(root, &["build", "--package", "aws-provider"]);
    let [wall, cpu, memory] = measure_cargo(root, &["build"]);
    let original = fs::read_to_string(root.join(EDITED)).unwrap();
    let rebuild = |edit: usize| {
        let edited = original.replacen("not ported yet", &format!("edit {edit}"), 1);
        fs::write(root.join(EDITED), edited).unwrap();
        measure_cargo(root, &["build"])[0]
    };
    let rebuild = median((0..ROUNDS).map(rebuild).collect());
    println!("| Measure | {} resources |\n|---|--:|", resources.len());
    for (measure, figure) in [
        ("Debug build, CPU s", cpu),
        ("its wall s", wall),
        ("its largest process, MiB", memory),
        ("Rebuild after editing one handler, wall s", rebuild),
    ] {
        println!("| {measure} | {} |", rounded(figure));
    }
}

/// Of every type, and so with no fallback.
fn optimised_build(go: &Path, root: &Path) -> PathBuf {
    port(go, root, "all");
    let provider = root.join("provider/src/lib.rs");
    let code = fs::read_to_string(&provider).unwrap();
    let others = code
        .lines()
        .filter(|it| !it.trim().starts_with("fallback ="));
    fs::write(provider, Vec::from_iter(others).join("\n")).unwrap();
    fs::remove_dir_all(root.join("go")).unwrap();
    let [_, cpu, memory] = measure_cargo(root, &["build", "--release"]);
    println!("The release build of all types took {cpu:.0} s of CPU and {memory:.0} MiB.\n");
    root.join("target/release/terraform-provider-aws")
}

/// CPU milliseconds of `GetProviderSchema`, in a process that has started already.
fn serve_schema(provider: &Path) -> f64 {
    let process = Process::start(&mut command(provider));
    let method = match &*process.handshake[1] {
        "5" => "GetSchema",
        _ => "GetProviderSchema",
    };
    let before = process.cpu_seconds();
    let reply = block_on(async {
        let client = process.connect().await;
        client.send(method, framed(&[])).await
    });
    assert!(reply.unwrap()[0].len() > 1_000_000);
    (process.cpu_seconds() - before) * 1e3
}

pub(crate) fn serving() {
    let (go, root) = start();
    let providers = [go.clone(), optimised_build(&go, &root)];
    let (mut table, certificate) = (Table::default(), Credentials::from_seed(1).pem());
    for (column, provider) in (0..ROUNDS).flat_map(|_| providers.iter().enumerate()) {
        let mut record = |measure, sample| table.record(measure, column, sample);
        let (milliseconds, process) = launch(provider, &certificate);
        record("Spawn to handshake line, TLS on, ms", milliseconds);
        record("its memory, MiB", process.peak_megabytes());
        drop(process);
        record("Serving the whole schema, CPU ms", serve_schema(provider));
        let mut tf = Host::TERRAFORM.workspace(provider, SOURCE);
        tf.configure("");
        let [wall, cpu, memory] = measure(&mut tf, provider, &["providers", "schema", "-json"]);
        record("`providers schema -json`, wall s", wall);
        record("its provider CPU, ms", cpu * 1e3);
        record("its provider peak memory, MiB", memory);
    }
    table.print(["hashicorp/aws 6.46.0", "Ours", "Ratio"], |go, ours| {
        format!("{:.1}x", go / ours)
    });
}
