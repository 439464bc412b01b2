//! Finding a host CLI, and pointing it at a provider binary. For the `run` command and the tests.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub(crate) const HOW_TO_INSTALL: &str = "Install Terraform (https://developer.hashicorp.com/terraform/install) or \
    OpenTofu (https://opentofu.org/docs/intro/install/)";

pub(crate) fn find_cli() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let candidates = ["terraform", "tofu"]
        .into_iter()
        .map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
    candidates
        .flat_map(|name| env::split_paths(&path).map(move |directory| directory.join(&name)))
        .find(|it| it.is_file())
}

/// The last part of a source address.
pub(crate) fn provider_name(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}

/// Where [`stage`] puts the provider.
pub(crate) fn staged(source: &str, directory: &Path) -> PathBuf {
    let name = provider_name(source);
    directory.join(format!(
        "terraform-provider-{name}{}",
        env::consts::EXE_SUFFIX
    ))
}

/// Makes `binary` the only provider in `directory`, whatever its own name. A host takes the first
/// file whose name starts right, which in a target folder may be a `.d` file.
pub(crate) fn stage(binary: &Path, source: &str, directory: &Path) -> io::Result<()> {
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
    #[cfg(feature = "fallback")]
    {
        use crate::fallback::location::beside;
        let _ = fs::remove_file(beside(staged));
        if beside(binary).exists() {
            fs::copy(beside(binary), beside(staged))?;
        }
    }
    fs::copy(binary, staged).map(drop)
}

/// A `dev_overrides` block for these providers and their folders, for the CLI's own configuration file.
pub(crate) fn dev_overrides<'a>(providers: impl IntoIterator<Item = (&'a str, PathBuf)>) -> String {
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
