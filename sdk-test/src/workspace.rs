use super::runner::Runner;
use super::state::STATE;
use super::{Outcome, import};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use tfsdk_tools::host;

/// A scratch folder in which the real CLI runs a provider, offline. Workspaces share nothing, so
/// tests run in parallel.
///
/// Each step takes the whole configuration; `required_providers` is added unless it has one. Steps
/// named `try_…` may fail. When the workspace is dropped, also by a failing test, it destroys what
/// is in its state.
pub struct Workspace {
    pub(super) runner: Runner,
    pub(super) source: String,
    /// The binary of each provider, this one too, by its address.
    pub(super) providers: BTreeMap<String, PathBuf>,
    /// The differences from an original that pass, each with its reason.
    pub(super) accepted: BTreeMap<String, String>,
    saved_files: usize,
    /// The configurations to destroy with: the last that applied, and any tried since.
    applied: Vec<String>,
}

impl Workspace {
    /// A workspace for the provider at `binary`, whose address is `source`.
    ///
    /// The CLI is the one that `TFSDK_TEST_CLI` names, or else `terraform` or `tofu` from `PATH`.
    #[track_caller]
    pub fn new(binary: impl AsRef<Path>, source: &str) -> Self {
        let Some(cli) = std::env::var_os("TFSDK_TEST_CLI")
            .map(PathBuf::from)
            .or_else(host::find_cli)
        else {
            panic!(
                "neither `terraform` nor `tofu` is in PATH. {}, or set TFSDK_TEST_CLI to one.",
                host::HOW_TO_INSTALL
            )
        };
        Self::with_cli(cli, binary, source)
    }

    /// Like [`new`](Self::new), with this CLI.
    #[track_caller]
    pub fn with_cli(cli: impl Into<PathBuf>, binary: impl AsRef<Path>, source: &str) -> Self {
        let root = TempDir::with_prefix("tfsdk-test-").expect("cannot make a scratch folder");
        let directory = root.path().join("work");
        fs::create_dir(&directory).expect("cannot make a scratch folder");
        let runner = Runner {
            root: root.into(),
            cli: cli.into(),
            directory,
            env: Vec::new(),
        };
        let mut workspace = Self {
            runner,
            source: source.to_owned(),
            providers: BTreeMap::new(),
            accepted: BTreeMap::new(),
            saved_files: 0,
            applied: Vec::new(),
        };
        workspace.use_binary(binary).configure("");
        workspace
    }

    /// Sets an environment variable for the CLI and the provider.
    pub fn env(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> &mut Self {
        self.runner
            .env
            .push((name.as_ref().into(), value.as_ref().into()));
        self
    }

    /// A path in the folder where the CLI runs.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.runner.directory.join(relative)
    }

    /// Writes a file in that folder.
    #[track_caller]
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, content));
        written.expect("cannot write in the scratch folder");
    }

    /// Sets the configuration without running anything.
    #[track_caller]
    pub fn configure(&mut self, hcl: &str) -> &mut Self {
        let header = self.requirements();
        self.write(
            "providers.tf",
            if hcl.contains("required_providers") {
                ""
            } else {
                &header
            },
        );
        self.write("main.tf", hcl);
        self
    }

    /// The CLI with these arguments, ready to be started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.runner.command(arguments)
    }

    /// Runs the CLI with these arguments, which may fail. With `-json`, messages can be asserted.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&self.runner, arguments)
    }

    /// Runs `validate`, which may fail.
    #[track_caller]
    pub fn try_validate(&mut self, hcl: &str) -> Outcome {
        self.configure(hcl).run(&["validate", "-json"])
    }

    /// Runs `plan`, which may fail.
    #[track_caller]
    pub fn try_plan(&mut self, hcl: &str) -> Outcome {
        self.try_plan_with(hcl, &[])
    }

    #[track_caller]
    pub(super) fn try_plan_with(&mut self, hcl: &str, options: &[&str]) -> Outcome {
        let file = self.next_file("tfplan");
        let out = format!("-out={file}");
        let arguments = [&["plan", "-json", &out], options].concat();
        let mut outcome = self.configure(hcl).run(&arguments);
        outcome.file = outcome.succeeded().then_some(file);
        outcome
    }

    /// Runs `plan`.
    #[track_caller]
    pub fn plan(&mut self, hcl: &str) -> Outcome {
        self.try_plan(hcl).successful()
    }

    /// Runs `apply`, which may fail, and checks nothing.
    #[track_caller]
    pub fn try_apply(&mut self, hcl: &str) -> Outcome {
        self.try_apply_with(hcl, &[])
    }

    #[track_caller]
    pub(super) fn try_apply_with(&mut self, hcl: &str, options: &[&str]) -> Outcome {
        self.applied.push(hcl.to_owned());
        let arguments = [&["apply", "-json", "-auto-approve"], options].concat();
        let outcome = self.configure(hcl).run(&arguments);
        if outcome.succeeded() {
            self.applied = vec![hcl.to_owned()];
        }
        self.with_state(outcome)
    }

    /// Runs `apply`, and asserts that the plan after it is empty.
    #[track_caller]
    pub fn apply(&mut self, hcl: &str) -> Outcome {
        let outcome = self.try_apply(hcl).successful();
        self.try_plan(hcl).assert_no_changes();
        outcome
    }

    /// Runs `destroy` with the current configuration, which may fail.
    #[track_caller]
    pub fn try_destroy(&mut self) -> Outcome {
        let outcome = self.run(&["destroy", "-json", "-auto-approve"]);
        self.with_state(outcome)
    }

    /// Runs `destroy` with the current configuration.
    #[track_caller]
    pub fn destroy(&mut self) -> Outcome {
        self.try_destroy().successful()
    }

    /// Runs `query` for these `list` blocks, beside the current configuration. It may fail.
    #[track_caller]
    pub fn try_query(&mut self, lists: &str) -> Outcome {
        self.write("main.tfquery.hcl", lists);
        self.run(&["query", "-json"])
    }

    /// Runs `query` for these `list` blocks, beside the current configuration.
    #[track_caller]
    pub fn query(&mut self, lists: &str) -> Outcome {
        self.try_query(lists).successful()
    }

    /// Makes it look as if an earlier release had stored these attributes, at this schema version.
    /// The address is of a resource in the root module, with no index.
    #[track_caller]
    pub fn rewrite_state(&mut self, address: &str, version: u32, attributes: Value) {
        let stored = fs::read(self.path(STATE)).expect("there is no state: apply first");
        let mut state: Value = serde_json::from_slice(&stored).expect("the state is JSON");
        let is_it = |it: &&mut Value| {
            it["mode"] == "managed"
                && address
                    .split_once('.')
                    .is_some_and(|(kind, name)| it["type"] == kind && it["name"] == name)
        };
        let found = state["resources"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .find(is_it);
        let Some(resource) = found else {
            panic!("there is no {address} in the state")
        };
        let instance = &mut resource["instances"][0];
        (instance["schema_version"], instance["attributes"]) = (version.into(), attributes);
        self.write(STATE, state.to_string());
    }

    /// Imports an applied resource into a copy of the state, and asserts that every attribute but
    /// those in `ignored` means what is stored, by the provider's own equality. `timeouts` is not
    /// compared.
    #[track_caller]
    pub fn assert_import(&mut self, address: &str, id: &str, ignored: &[&str]) {
        let copy = self.saved_state().expect("there is no state: apply first");
        let stored = import::find(&self.path(STATE), address);
        for name in ignored {
            let exists = stored.attributes.get(name).is_some();
            assert!(
                exists,
                "{address} has no `{name}` to ignore; name a top-level attribute or block"
            );
        }
        let state = format!("-state={copy}");
        self.run(&["state", "rm", "-no-color", &state, address])
            .assert_success();
        self.run(&["import", "-no-color", &state, address, id])
            .assert_success();
        let imported = import::find(&self.path(&copy), address);
        let alike = import::alike(&self.runner, &self.staged(), &stored, &imported);
        let mut excused = ignored.to_vec();
        excused.extend(alike.iter().map(String::as_str));
        let lines = import::differences_outside(&stored, &imported, &excused);
        assert!(
            lines.is_empty(),
            "the import differs (stored -> imported):\n  {}",
            lines.join("\n  ")
        );
    }

    /// Ends the test without destroying anything.
    pub fn abandon(mut self) {
        self.applied.clear();
    }

    pub(super) fn next_file(&mut self, extension: &str) -> String {
        self.saved_files += 1;
        format!("../{}.{extension}", self.saved_files)
    }

    pub(super) fn saved_state(&mut self) -> Option<String> {
        let file = self.next_file("tfstate");
        fs::copy(self.path(STATE), self.path(&file))
            .ok()
            .map(|_| file)
    }

    fn with_state(&mut self, mut outcome: Outcome) -> Outcome {
        outcome.file = self.saved_state();
        outcome
    }

    pub(super) fn has_managed_resources(&self) -> bool {
        let state = fs::read(self.path(STATE)).unwrap_or_default();
        String::from_utf8_lossy(&state)
            .replace(' ', "")
            .contains("\"mode\":\"managed\"")
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        let mut failure = None;
        while let Some(hcl) = self.applied.pop().filter(|_| self.has_managed_resources()) {
            failure =
                Some(self.configure(&hcl).try_destroy()).filter(|outcome| !outcome.succeeded());
        }
        if let Some(outcome) = failure {
            std::mem::forget(self.runner.root.clone());
            let report = format!(
                "the final destroy failed; the state is kept in {}\n{outcome}",
                self.path("").display()
            );
            assert!(std::thread::panicking(), "{report}");
            eprintln!("{report}");
        }
    }
}
