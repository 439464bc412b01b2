//! Each command, and the crates that it writes, built and run under the real CLIs.

mod consul;
mod learn;
mod live;
mod new;
mod openapi;
mod port;
mod postgresql;
mod registry;
mod release;
mod split;
mod tutorial;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use tempfile::TempDir;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_lacks, checkout};

static BUILDING: Mutex<()> = Mutex::new(());

/// A crate in a scratch folder. All share one `target`.
struct Project {
    scratch: TempDir,
}

impl Project {
    fn new() -> Self {
        Self {
            scratch: TempDir::with_prefix("tfsdk \"crate\" ").unwrap(),
        }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.scratch.path().join("crate").join(relative)
    }

    /// A file beside the crate.
    fn input(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let file = self.scratch.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content).unwrap();
        file.to_str().unwrap().to_owned()
    }

    #[track_caller]
    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in:\n{text}");
        self.write(file, &text.replacen(old, new, 1));
    }

    fn tfsdk(&self, arguments: &[&str]) -> Result<String, String> {
        finish(&mut self.command(arguments))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-tfsdk"));
        command
            .arg("tfsdk")
            .args(arguments)
            .arg("--out")
            .arg(self.path(""));
        self.in_our_target(command.arg("--sdk-path").arg(checkout().join("sdk")));
        command
    }

    #[track_caller]
    fn generate(&self, arguments: &[&str]) -> String {
        self.tfsdk(arguments)
            .unwrap_or_else(|said| panic!("{said}"))
    }

    /// With clippy as the crate's compiler, so that one build serves for both, and with one
    /// profile for every layout, so that they share their dependencies.
    fn in_our_target(&self, command: &mut Command) {
        command
            .env("CARGO_TARGET_DIR", target())
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
            .env("TFSDK_TEST_CLI", Host::TERRAFORM.cli())
            .env_remove("TF_ACC");
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        if !self.path("Cargo.lock").exists() {
            fs::copy(checkout().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
        }
        let mut command = Command::new(env!("CARGO"));
        self.in_our_target(command.args(arguments).current_dir(self.path("")));
        command
    }

    /// Every generated file, by its path.
    fn files(&self) -> BTreeMap<PathBuf, String> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
                match fs::read_to_string(&path) {
                    Ok(text) => drop(
                        files.insert(path.strip_prefix(self.path("")).unwrap().to_owned(), text),
                    ),
                    Err(_) => folders.push(path),
                }
            }
        }
        files
    }

    #[track_caller]
    fn assert_formatted(&self) {
        succeed(&mut self.cargo(&["fmt", "--check"]));
    }

    /// Asserts that clippy finds nothing, and returns a copy of the binary.
    #[track_caller]
    fn build(&self, name: &str) -> PathBuf {
        let _turn = BUILDING.lock().unwrap_or_else(PoisonError::into_inner);
        // Cargo would take the newer build of another test's crate of this name for this one's.
        self.write("src/main.rs", &self.read("src/main.rs"));
        assert_lacks(
            succeed(&mut self.cargo(&["build", "--all-targets"])),
            "warning",
        );
        let name = format!("terraform-provider-{name}");
        let copy = TempDir::new_in(&self.scratch).unwrap().keep().join(&name);
        // By another process, since a file that this one has open for writing cannot be run.
        succeed(
            Command::new("cp")
                .arg(target().join("debug").join(name))
                .arg(&copy),
        );
        copy
    }
}

fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated")
}

/// All that it printed.
fn finish(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() {
        Ok(said)
    } else {
        Err(said)
    }
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    finish(command).unwrap_or_else(|said| panic!("{said}"))
}
