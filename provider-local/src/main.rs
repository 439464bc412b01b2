//! A drop-in for the `hashicorp/local` provider.

mod command;
mod content;
mod digests;
mod directory;
mod disk;
mod file;
mod initial_file;
mod invocation;
mod local_path;
mod mode;
mod platform;
mod snapshot;
mod symlink;

use disk::Disk;
use tfsdk::prelude::*;

/// Manages files and directories, and runs commands, on the machine that runs Terraform.
///
/// Another machine will not have the files, and will plan to create them again.
#[derive(Provider)]
#[provider(
    "local",
    source = "hashicorp/local",
    resources(
        file::File,
        file::SensitiveFile,
        initial_file::InitialFile,
        directory::Directory,
        symlink::Symlink
    ),
    data_sources(snapshot::FileData, snapshot::SensitiveFileData, command::CommandData),
    ephemerals(snapshot::EphemeralFile, command::EphemeralCommand),
    actions(command::CommandAction),
    lists(directory::Subdirectories),
    functions(directory::direxists)
)]
struct Local {
    /// Makes a file's digests known at plan when its content is, so that writing the file again on
    /// a fresh machine does not replace what depends on them.
    #[tf(default)]
    plan_checksums: bool,
    /// Plans a repair when a file's mode, or the content of its `source`, has changed.
    #[tf(default)]
    detect_drift: bool,
}

struct Machine {
    settings: Local,
    disk: Disk,
}

impl Configure for Local {
    type Client = Machine;

    async fn configure(self, _: &ConfigureContext) -> Result<Machine> {
        Ok(Machine {
            settings: self,
            disk: Disk::new(),
        })
    }
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Local>()
}
