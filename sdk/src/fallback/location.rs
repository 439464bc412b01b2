//! Where the fallback's binary is.

use crate::{Error, Result, ResultExt};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

pub(super) const OVERRIDE_VARIABLE: &str = "TFSDK_FALLBACK";

/// What the fallback is called beside a provider's binary of this name. A host runs the first file
/// whose name starts with `terraform-provider-`, so the difference is at the start.
pub(crate) fn beside(provider: &Path) -> PathBuf {
    provider.with_file_name(tfsdk_model::names::fallback_of(
        provider.file_name().unwrap_or_default(),
    ))
}

/// `declared` is the path in the provider's source. The file may be missing.
pub(crate) fn locate(declared: &str) -> Result<PathBuf> {
    let this_binary = std::env::current_exe().summary("Cannot find the provider's own file")?;
    let this_binary = this_binary.canonicalize().unwrap_or(this_binary);
    let found = choose(declared, &this_binary);
    if found.canonicalize().is_ok_and(|it| it == this_binary) {
        return Err(Error::new("The provider is its own fallback")
            .detail(format!("{} must be another program.", found.display())));
    }
    Ok(found)
}

fn choose(declared: &str, this_binary: &Path) -> PathBuf {
    if let Some(path) = std::env::var_os(OVERRIDE_VARIABLE).filter(|it| !it.is_empty()) {
        return path.into();
    }
    let beside = beside(this_binary);
    // On a user's machine, whatever is at the path of the author's is not to be run.
    if is_release(this_binary) || beside.exists() {
        return beside;
    }
    let suffixed = PathBuf::from(format!("{declared}{EXE_SUFFIX}"));
    if suffixed.exists() {
        suffixed
    } else {
        declared.into()
    }
}

/// `install` and `package` add the version to a binary's name, as in `terraform-provider-a_v1.0.0`.
fn is_release(binary: &Path) -> bool {
    let name = binary.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("terraform-provider-") && name.contains("_v")
}
