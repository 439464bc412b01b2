//! Where a new crate gets tfsdk: from wherever this program came.

use anyhow::{Context, Result, bail};
use std::fs;
use std::path::{Path, PathBuf};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) enum Sdk {
    /// The `sdk` folder of a checkout, as the new crate reaches it.
    Folder(PathBuf),
    Git {
        url: String,
        commit: String,
    },
    CratesIo,
}

impl Sdk {
    /// For a crate in `out`. A path is relative to that, unless it is given as an absolute one.
    pub(crate) fn find(given: Option<&Path>, out: &Path) -> Result<Self> {
        match given {
            Some(folder) if folder.is_absolute() => return Self::in_folder(folder, folder),
            Some(folder) => return Self::in_folder(folder, &seen_from(out, folder)?),
            None if is_packaged() => return Ok(Self::CratesIo),
            None => {}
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
        let beside = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("sdk");
        Self::in_folder(&beside, &seen_from(out, &beside)?).or_else(|_| {
            bail!("cannot tell where tfsdk is; pass `--sdk-path` with the `sdk` folder of a checkout of it")
        })
    }

    fn in_folder(folder: &Path, written: &Path) -> Result<Self> {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        if !manifest.contains("name = \"tfsdk\"") {
            bail!(
                "{} is not tfsdk; `--sdk-path` names the `sdk` folder of its checkout",
                folder.display()
            );
        }
        written
            .to_str()
            .context("Cargo needs a path to the SDK that is UTF-8")?;
        Ok(Self::Folder(written.to_owned()))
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

/// `cargo package` writes out what a manifest inherits from its workspace.
fn is_packaged() -> bool {
    !include_str!("../Cargo.toml").contains("version.workspace")
}

/// Cargo follows `..` from the real place of the crate, so links are resolved. The crate need not exist yet.
fn seen_from(out: &Path, folder: &Path) -> Result<PathBuf> {
    let [out, folder] = [out, folder].map(soft_canonicalize::soft_canonicalize);
    let folder = folder?;
    Ok(pathdiff::diff_paths(&folder, out?).unwrap_or(folder))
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
