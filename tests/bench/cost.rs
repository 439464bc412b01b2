//! What a provider's process spends on one call.

use std::path::Path;
use std::process::Command;
use tfsdk_tests::process::{Process, command};

#[derive(Clone, Copy)]
pub(crate) enum Cost {
    CpuMilliseconds,
    /// By callgrind. Unlike time, it does not depend on what fits the processor's caches.
    MillionInstructions,
}

impl Cost {
    pub(crate) fn start(self, provider: &Path) -> Process {
        match self {
            Self::CpuMilliseconds => Process::start(&mut command(provider)),
            Self::MillionInstructions => Process::start(
                command("valgrind")
                    .args(["--tool=callgrind", "--instr-atstart=no"])
                    .arg("--callgrind-out-file=counts")
                    .arg(provider),
            ),
        }
    }

    pub(crate) async fn of<T>(self, process: &Process, call: impl Future<Output = T>) -> (f64, T) {
        match self {
            Self::CpuMilliseconds => {
                let before = process.cpu_seconds();
                let reply = call.await;
                ((process.cpu_seconds() - before) * 1e3, reply)
            }
            Self::MillionInstructions => {
                tell_callgrind(process, "--instr=on");
                let reply = call.await;
                tell_callgrind(process, "--dump");
                (dumped_instructions(process) / 1e6, reply)
            }
        }
    }
}

fn tell_callgrind(process: &Process, order: &str) {
    let mut control = Command::new("callgrind_control");
    control.arg(order).arg(process.child.id().to_string());
    crate::run_in_crate(process.scratch.path(), &mut control);
}

fn dumped_instructions(process: &Process) -> f64 {
    let dump = std::fs::read_to_string(process.scratch.path().join("counts.1")).unwrap();
    let total = dump.lines().find_map(|it| it.strip_prefix("totals: "));
    total.unwrap().parse().unwrap()
}
