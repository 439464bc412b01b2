//! The real CLIs, at pinned versions.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use tfsdk_test::Workspace;

/// Installs the program if need be, and fails the test if that cannot be done.
pub fn tool(name: &str, version: &str) -> PathBuf {
    static FOUND: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let install = || {
        let output = Command::new(crate::checkout().join("scripts/get-tool"))
            .args([name, version])
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    };
    found
        .entry(format!("{name} {version}"))
        .or_insert_with(install)
        .clone()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Host {
    pub name: &'static str,
    pub version: &'static str,
    pub protocol: u8,
}

impl Host {
    pub const TERRAFORM: Self = Self {
        name: "terraform",
        version: "1.15.5",
        protocol: 6,
    };
    pub const TOFU: Self = Self {
        name: "tofu",
        version: "1.11.5",
        protocol: 6,
    };

    pub fn over_protocol_5(self) -> Self {
        Self {
            protocol: 5,
            ..self
        }
    }

    pub fn cli(self) -> PathBuf {
        tool(self.name, self.version)
    }

    pub fn workspace(self, binary: impl AsRef<Path>, source: &str) -> Workspace {
        let mut workspace = Workspace::with_cli(self.cli(), binary, source);
        workspace.env("TFSDK_PROTOCOL", self.protocol.to_string());
        workspace
    }
}

/// Starts the provider through a shell script, in which `$PROVIDER` is the binary.
pub fn wrap(workspace: &mut Workspace, binary: impl AsRef<Path>, script: &str) {
    let wrapper = workspace.path("../wrapper");
    fs::write(&wrapper, format!("#!/bin/bash\n{script}\n")).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    workspace
        .env("PROVIDER", binary.as_ref())
        .use_binary(wrapper);
}

#[track_caller]
pub fn read(workspace: &Workspace, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(workspace.path(file)).unwrap()).into_owned()
}

#[track_caller]
pub fn state(workspace: &Workspace) -> serde_json::Value {
    serde_json::from_str(&read(workspace, "terraform.tfstate")).unwrap()
}

/// Makes a test for each host out of each `fn(Host)`.
#[macro_export]
macro_rules! run_under {
    (both_clis: $($test:ident),+ $(,)?) => {$(
        mod $test {
            $crate::run_under!(@one $test terraform Host::TERRAFORM);
            $crate::run_under!(@one $test tofu Host::TOFU);
        }
    )+};
    (both_clis_and_protocols: $($test:ident),+ $(,)?) => {$(
        mod $test {
            $crate::run_under!(@one $test terraform Host::TERRAFORM);
            $crate::run_under!(@one $test tofu Host::TOFU);
            $crate::run_under!(@one $test terraform_protocol_5 Host::TERRAFORM.over_protocol_5());
            $crate::run_under!(@one $test tofu_protocol_5 Host::TOFU.over_protocol_5());
        }
    )+};
    (terraform_only($lack:literal): $($test:ident),+ $(,)?) => {$(
        mod $test {
            $crate::run_under!(@one $test terraform Host::TERRAFORM);
            $crate::run_under!(@one $test terraform_protocol_5 Host::TERRAFORM.over_protocol_5());
            $crate::run_under!(@one #[ignore = $lack] $test tofu Host::TOFU);
        }
    )+};
    (@one $(#[$skip:meta])? $test:ident $name:ident $host:expr) => {
        #[test]
        $(#[$skip])?
        fn $name() {
            use $crate::host::Host;
            super::$test($host);
        }
    };
}
