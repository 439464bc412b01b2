//! Finding a host CLI, and pointing it at a provider binary. For the `run` command and the tests.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// For a message about a missing CLI.
pub const HOW_TO_INSTALL: &str = "Install Terraform (https://developer.hashicorp.com/terraform/install) or \
    OpenTofu (https://opentofu.org/docs/intro/install/)";

/// `terraform`, or else `tofu`, in `PATH`.
pub fn find_cli() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let candidates = ["terraform", "tofu"]
        .into_iter()
        .map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
    candidates
        .flat_map(|name| env::split_paths(&path).map(move |directory| directory.join(&name)))
        .find(|it| it.is_file())
}

/// The last part of a source address.
pub fn provider_name(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}

pub(crate) fn fallback_beside(provider: &Path) -> PathBuf {
    provider.with_file_name(tfsdk_model::names::fallback_of(
        provider.file_name().unwrap_or_default(),
    ))
}

/// Where [`stage`] puts the provider.
pub fn staged(source: &str, directory: &Path) -> PathBuf {
    let name = provider_name(source);
    directory.join(format!(
        "terraform-provider-{name}{}",
        env::consts::EXE_SUFFIX
    ))
}

/// Makes `binary` the only provider in `directory`, whatever its own name. A host takes the first
/// file whose name starts right, which in a target folder may be a `.d` file.
pub fn stage(binary: &Path, source: &str, directory: &Path) -> io::Result<()> {
    let staged = staged(source, directory);
    fs::create_dir_all(directory)?;
    let _ = fs::remove_file(&staged);
    #[cfg(unix)]
    return std::os::unix::fs::symlink(binary.canonicalize()?, staged);
    #[cfg(not(unix))]
    return copy_with_fallback(binary, &staged);
}

/// Unlike a link, a copy does not lead back to the fallback beside the original.
#[cfg(not(unix))]
fn copy_with_fallback(binary: &Path, staged: &Path) -> io::Result<()> {
    let _ = fs::remove_file(fallback_beside(staged));
    if fallback_beside(binary).exists() {
        fs::copy(fallback_beside(binary), fallback_beside(staged))?;
    }
    fs::copy(binary, staged).map(drop)
}

/// A `dev_overrides` block for these providers and their folders, for the CLI's own configuration file.
pub fn dev_overrides<'a>(providers: impl IntoIterator<Item = (&'a str, PathBuf)>) -> String {
    // That file is HCL 1, whose strings are escaped as in JSON.
    let quoted = |text: &str| serde_json::Value::from(text);
    let mut block = "  dev_overrides {\n".to_owned();
    for (source, folder) in providers {
        block += &format!(
            "    {} = {}\n",
            quoted(source),
            quoted(&folder.to_string_lossy())
        );
    }
    block + "  }\n"
}
