//! Where a new crate gets tfsdk: from wherever this program came.

use anyhow::{Context, Result, bail};
use std::fs;
use std::path::{Path, PathBuf};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) enum Sdk {
    /// The `sdk` folder of a checkout.
    Folder(PathBuf),
    Git {
        url: String,
        commit: String,
    },
    CratesIo,
}

impl Sdk {
    pub(crate) fn find(given: Option<&Path>) -> Result<Self> {
        if let Some(folder) = given {
            return Self::in_folder(folder);
        }
        let origin = installed_from().unwrap_or_default();
        if let Some((url, commit)) = origin
            .strip_prefix("git+")
            .and_then(|it| it.rsplit_once('#'))
        {
            let url = url.split('?').next().unwrap_or(url);
            return Ok(Self::Git {
                url: url.to_owned(),
                commit: commit.to_owned(),
            });
        }
        if origin.starts_with("registry+") && origin.ends_with("/crates.io-index") {
            return Ok(Self::CratesIo);
        }
        let beside = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("sdk");
        Self::in_folder(&beside).or_else(|_| {
            bail!("cannot tell where tfsdk is; pass `--sdk-path` with the `sdk` folder of a checkout of it")
        })
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        if !manifest.contains("name = \"tfsdk\"") {
            bail!(
                "{} is not tfsdk; `--sdk-path` names the `sdk` folder of its checkout",
                folder.display()
            );
        }
        let folder = std::path::absolute(folder)?;
        folder
            .to_str()
            .context("Cargo needs a path to the SDK that is UTF-8")?;
        Ok(Self::Folder(folder))
    }

    /// The keys of a dependency on the crate that a checkout has in `folder`.
    pub(crate) fn keys(&self, folder: &str) -> String {
        let quoted = |text: &str| toml::Value::from(text);
        match self {
            Self::Folder(sdk) if folder == "sdk" => {
                format!("path = {}", quoted(&sdk.to_string_lossy()))
            }
            Self::Folder(sdk) => format!(
                "path = {}",
                quoted(&sdk.with_file_name(folder).to_string_lossy())
            ),
            Self::Git { url, commit } => format!("git = {}, rev = {}", quoted(url), quoted(commit)),
            Self::CratesIo => format!("version = \"{VERSION}\""),
        }
    }
}

/// `cargo install` notes each source beside the `bin` folder, in a key like `cargo-tfsdk 0.1.0 (git+URL#COMMIT)`.
fn installed_from() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    let listing = fs::read_to_string(program.parent()?.with_file_name(".crates.toml")).ok()?;
    let listing: toml::Table = listing.parse().ok()?;
    let prefix = format!("cargo-tfsdk {VERSION} (");
    let mut keys = listing.get("v1")?.as_table()?.keys();
    keys.find_map(|key| Some(key.strip_prefix(&prefix)?.strip_suffix(')')?.to_owned()))
}
