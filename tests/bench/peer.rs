//! The local provider beside the Go one, in turns, under the real CLI.

use crate::meter::measure;
use crate::{Table, built, median, timed};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use tfsdk_tests::certificate::Credentials;
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::process::{Process, command};

const ROUNDS: usize = 7;
const PLAN: [&str; 2] = ["plan", "-detailed-exitcode"];
const APPLY: [&str; 2] = ["apply", "-auto-approve"];

enum Build {
    Go,
    /// Static, as the release workflow builds it for Linux.
    Musl,
    /// As `cargo build --release` does.
    Glibc,
}

fn files(count: usize) -> String {
    format!(
        "resource \"local_file\" \"f\" {{\ncount = {count}\nfilename = \"out/${{count.index}}\"\ncontent = \"file ${{count.index}}\"\n}}"
    )
}

pub(crate) fn launch(provider: &Path, certificate: &str) -> (f64, Process) {
    let mut command = command(provider);
    command
        .env("PLUGIN_CLIENT_CERT", certificate)
        .env("PLUGIN_UNIX_SOCKET_DIR", ".")
        .stderr(std::process::Stdio::null());
    let (seconds, process) = timed(|| Process::start(&mut command));
    assert!(!process.handshake[5].is_empty());
    (seconds * 1e3, process)
}

pub(crate) fn run() {
    let providers = [
        (Build::Go, tool("terraform-provider-local", "2.9.0")),
        (Build::Musl, built("terraform-provider-local-musl")),
        (Build::Glibc, built("terraform-provider-local")),
    ];
    let (mut with_musl, mut with_glibc) = (Table::default(), Table::default());
    let certificate = Credentials::from_seed(1).pem();
    let (mut source, mut rng) = (
        tempfile::NamedTempFile::new().unwrap(),
        fastrand::Rng::with_seed(1),
    );
    let mut mebibyte = vec![0; 1 << 20];
    for _ in 0..512 {
        rng.fill(&mut mebibyte);
        source.write_all(&mebibyte).unwrap();
    }
    source.as_file().sync_all().unwrap();

    for (build, provider) in providers.iter().cycle().take(ROUNDS * providers.len()) {
        let mut record = |measure, sample| match build {
            Build::Go => {
                with_musl.record(measure, 0, sample);
                with_glibc.record(measure, 0, sample);
            }
            Build::Musl => with_musl.record(measure, 1, sample),
            Build::Glibc => with_glibc.record(measure, 1, sample),
        };
        record(
            "Release binary, MiB",
            provider.metadata().unwrap().len() as f64 / f64::from(1 << 20),
        );
        (0..10).for_each(|_| {
            record(
                "Spawn to handshake line, TLS on, ms",
                launch(provider, &certificate).0,
            )
        });

        let mut tf = Host::TERRAFORM.workspace(provider, "hashicorp/local");
        tf.configure(&files(1)).run(&APPLY).assert_success();
        (0..5).for_each(|_| {
            record(
                "`plan`, 1 file, wall s",
                timed(|| tf.run(&PLAN).assert_success().succeeded()).0,
            )
        });
        tf.configure(&files(500)).run(&APPLY).assert_success();
        let [wall, cpu, memory] = measure(&mut tf, provider, &PLAN);
        record("`plan`, 500 files, wall s", wall);
        record("its provider CPU, s", cpu);
        record("its provider peak memory, MiB", memory);

        let mut tf = Host::TERRAFORM.workspace(provider, "hashicorp/local");
        tf.configure(&format!(
            "resource \"local_file\" \"f\" {{\nfilename = \"copy\"\nsource = {:?}\n}}",
            source.path()
        ));
        let [wall, _, memory] = measure(&mut tf, provider, &APPLY);
        record("`apply` of a 512 MiB `source`, wall s", wall);
        record("that provider's peak memory, MiB", memory);
    }
    for (table, ours) in [(with_musl, "Ours on musl"), (with_glibc, "Ours on glibc")] {
        table.print(["hashicorp/local 2.9.0", ours, "Ratio"], |go, ours| {
            format!("{:.1}x", go / ours)
        });
        println!();
    }
    let echo = |_| timed(|| Command::new("echo").output().unwrap()).0 * 1e3;
    println!(
        "Running `echo` takes {:.2} ms.",
        median((0..70).map(echo).collect())
    );
}
