use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use tempfile::TempDir;

/// Settings of the developer's own that would redirect a test.
const IGNORED_VARIABLES: [&str; 5] = [
    "TF_CLI_ARGS",
    "TF_DATA_DIR",
    "TF_PLUGIN_CACHE",
    "TF_REATTACH",
    "TF_WORKSPACE",
];

/// How to start the CLI in one scratch folder, offline.
#[derive(Clone)]
pub(super) struct Runner {
    /// Shared, so that an outcome can be asked for values after its workspace is gone.
    pub(super) root: Arc<TempDir>,
    pub(super) cli: PathBuf,
    pub(super) directory: PathBuf,
    pub(super) env: Vec<(OsString, OsString)>,
}

impl Runner {
    pub(super) fn settings_file(&self) -> PathBuf {
        self.root.path().join("cli.tfrc")
    }

    pub(super) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(&self.cli);
        command.args(arguments);
        command
    }

    /// Any program, in the CLI's folder and environment.
    pub(super) fn program(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if IGNORED_VARIABLES
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.directory).stdin(Stdio::null());
        command
            .envs([
                ("CHECKPOINT_DISABLE", "1"),
                ("TF_IN_AUTOMATION", "1"),
                ("TF_INPUT", "0"),
            ])
            .env("TF_CLI_CONFIG_FILE", self.settings_file())
            .envs(self.env.clone());
        command
    }

    #[track_caller]
    pub(super) fn output(&self, arguments: &[&str]) -> Output {
        match self.command(arguments).output() {
            Ok(output) => output,
            Err(error) => panic!(
                "cannot run {}: {error}. {}",
                self.cli.display(),
                tfsdk_tools::host::HOW_TO_INSTALL
            ),
        }
    }

    /// A saved plan or state, as `show -json` gives it.
    #[track_caller]
    pub(super) fn show(&self, file: &str) -> serde_json::Value {
        self.json(&["show", "-json", file])
    }

    #[track_caller]
    pub(super) fn schemas(&self) -> serde_json::Value {
        self.json(&["providers", "schema", "-json"])
    }

    #[track_caller]
    fn json(&self, arguments: &[&str]) -> serde_json::Value {
        let output = self.output(arguments);
        assert!(
            output.status.success(),
            "cannot run `{}`:\n{}",
            arguments.join(" "),
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::from_slice(&output.stdout).expect("`-json` prints JSON")
    }
}
