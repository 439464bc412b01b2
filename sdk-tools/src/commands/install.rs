use super::address::{Address, executable_name, this_platform};
use super::{locations, this_binary};
use crate::host;
use crate::{Result, ResultExt};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

pub(super) fn install(
    address: &Address,
    version: &str,
    chosen: Option<&PathBuf>,
    fallback: Option<&Path>,
) -> Result<String> {
    let mirror = chosen.cloned().or_else(locations::shared_mirror);
    let mirror = std::path::absolute(mirror.ok_or("there is no home directory; give --dir")?)?;
    let source = address.as_str();
    let platform = this_platform();
    let file = executable_name(host::provider_name(source), version, &platform);
    // The fallback comes first, so that the provider is never there without it.
    let mut programs = Vec::from_iter(fallback.map(|it| {
        (
            it.to_owned(),
            host::fallback_beside(Path::new(&file)).into_os_string(),
        )
    }));
    programs.push((this_binary()?, file.into()));
    let mut installed = String::new();
    for qualified in address.qualified() {
        let release = mirror.join(qualified).join(version);
        for (program, name) in &programs {
            copy(program, &release.join(&platform), name)
                .summary(format!("cannot install into {}", release.display()))?;
        }
        installed += &format!("\n  {}", release.display());
    }
    let reach = match chosen {
        None => format!(
            "`terraform init` and `tofu init` now find it offline, unless your CLI configuration has a\n\
             provider_installation block. This hides the registry's {source} from all your projects."
        ),
        Some(_) => format!(
            "Use it with `init -plugin-dir=DIR`, or name DIR in a filesystem_mirror block. Where it is used,\n\
             it hides the registry's {source}."
        ),
    };
    Ok(format!(
        "Installed {source} {version} in:{installed}\n\n{reach}\n\
         Existing lock files need refreshing: remove the provider's block from .terraform.lock.hcl, and run `init`.\n\n\
         To undo, delete those folders, then the links to them in each project's .terraform/providers and in any\n\
         plugin cache, and refresh the lock files again."
    ))
}

/// Through a rename, so that an installed copy may be running.
fn copy(program: &Path, directory: &Path, file: &OsStr) -> Result<()> {
    fs::create_dir_all(directory)?;
    let partial = tempfile::NamedTempFile::new_in(directory)?.into_temp_path();
    fs::copy(program, &partial)?;
    Ok(partial.persist(directory.join(file))?)
}
