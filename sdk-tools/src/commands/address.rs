//! Addresses, versions and platforms, as registries spell them. All become file names.

use std::env::consts::{ARCH, OS};

const REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

fn is_plain(part: &str, also: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_alphanumeric())
        && part
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || also.contains(letter))
}

#[derive(Clone)]
pub(super) struct Address(String);

impl Address {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let parts: Vec<_> = text.split('/').collect();
        if matches!(parts.len(), 2 | 3) && parts.iter().all(|part| is_plain(part, "-_.:")) {
            return Ok(Self(text.to_ascii_lowercase()));
        }
        Err("write NAMESPACE/NAME or HOST/NAMESPACE/NAME".into())
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// With no host, it means a different address to each CLI.
    pub(super) fn qualified(&self) -> Vec<String> {
        if self.0.split('/').count() == 3 {
            vec![self.0.clone()]
        } else {
            REGISTRIES.map(|host| format!("{host}/{}", self.0)).into()
        }
    }
}

/// Takes a release tag too.
pub(super) fn version(text: &str) -> Result<String, String> {
    let version = text.strip_prefix('v').unwrap_or(text);
    match semver::Version::parse(version) {
        Ok(version) => Ok(version.to_string()),
        Err(cause) => Err(format!("{cause}; write a semantic version, such as 1.2.3")),
    }
}

pub(super) fn this_platform() -> String {
    let os = if OS == "macos" { "darwin" } else { OS };
    let arch = match ARCH {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{os}_{arch}")
}

pub(super) fn executable_name(name: &str, version: &str, platform: &str) -> String {
    format!(
        "terraform-provider-{name}_v{version}{}",
        if platform.starts_with("windows") {
            ".exe"
        } else {
            ""
        }
    )
}
