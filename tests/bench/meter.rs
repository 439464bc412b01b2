//! Measures a program by standing between it and what starts it.

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};
use tfsdk_test::Workspace;
use tfsdk_tests::host::read;

pub(crate) const PROVIDER: &str = "TFSDK_METERED_PROVIDER";

pub(crate) fn stand_in_for(provider: OsString) -> ExitCode {
    let arguments = std::env::args_os().skip(1);
    let status = Command::new(provider).args(arguments).status().unwrap();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    let line = format!(
        "{} {}\n",
        (usage.user_time() + usage.system_time()).num_microseconds(),
        usage.max_rss()
    );
    File::options()
        .append(true)
        .open("usage")
        .unwrap()
        .write_all(line.as_bytes())
        .unwrap();
    ExitCode::from(u8::from(!status.success()))
}

/// Wall seconds of the command, its providers' total CPU seconds, and their highest peak in MiB.
pub(crate) fn measure(tf: &mut Workspace, provider: &Path, arguments: &[&str]) -> [f64; 3] {
    tf.env(PROVIDER, provider)
        .use_binary(std::env::current_exe().unwrap())
        .write("usage", "");
    let (wall, outcome) = crate::timed(|| tf.run(arguments));
    outcome.assert_success();
    totals(wall, &read(tf, "usage"))
}

/// The same for Cargo, whose peak is that of the largest compiler or linker process.
pub(crate) fn measure_cargo(root: &Path, arguments: &[&str]) -> [f64; 3] {
    let usage = root.join("usage");
    std::fs::write(&usage, "").unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(PROVIDER, "cargo").args(arguments);
    let (wall, _) = crate::timed(|| crate::run_in_crate(root, &mut command));
    totals(wall, &std::fs::read_to_string(usage).unwrap())
}

fn totals(wall: f64, usage: &str) -> [f64; 3] {
    let column = |index| {
        usage
            .lines()
            .map(move |line| line.split(' ').nth(index).unwrap().parse::<f64>().unwrap())
    };
    [
        wall,
        column(0).sum::<f64>() / 1e6,
        column(1).fold(0.0, f64::max) / 1024.0,
    ]
}
