use super::address::{executable_name, this_platform};
use super::executable::{self, Platform};
use super::this_binary;
use crate::{About, Binary, Result, ResultExt, host};
use sha2::{Digest, Sha256};
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use tfsdk_model::Protocol;
use zip::write::{SimpleFileOptions, ZipWriter};

#[derive(Clone)]
pub(super) struct Build {
    platform: String,
    binary: PathBuf,
}

impl Build {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            Some((platform, binary)) if Platform::parse(platform).is_some() => Ok(Self {
                platform: platform.into(),
                binary: binary.into(),
            }),
            _ => Err(format!("write OS_ARCH=PATH, where {}", Platform::choices())),
        }
    }

    /// Refuses a program for another platform.
    fn read(&self) -> Result<Vec<u8>> {
        let binary =
            fs::read(&self.binary).summary(format!("cannot read {}", self.binary.display()))?;
        // This very program may be running on a platform that is not listed.
        if let Some(platform) = Platform::parse(&self.platform) {
            for warning in executable::check(&self.binary, &binary, platform)? {
                eprintln!("warning: {warning}");
            }
        }
        Ok(binary)
    }
}

/// What the command line names.
pub(super) struct Builds {
    pub(super) providers: Vec<Build>,
    pub(super) fallbacks: Vec<Build>,
}

impl Builds {
    fn fallback_given_for(&self, platform: &str) -> Option<&Build> {
        self.fallbacks.iter().find(|it| it.platform == platform)
    }

    /// `in_use` is the one that runs on this machine.
    fn fallback_for(&self, build: &Build, in_use: &Path) -> Result<Build> {
        let platform = &*build.platform;
        if let Some(given) = self.fallback_given_for(platform) {
            return Ok(given.clone());
        }
        let beside = host::fallback_beside(&build.binary);
        if beside.is_file() && platform != this_platform() {
            return Ok(Build {
                platform: platform.to_owned(),
                binary: beside,
            });
        }
        if platform != this_platform() {
            return Err(
                format!("{platform} has no fallback; add --fallback {platform}=PATH").into(),
            );
        }
        Ok(Build {
            platform: platform.to_owned(),
            binary: in_use.to_owned(),
        })
    }

    /// The one for this platform may be given only to be asked for its schema.
    fn refuse_unused_fallbacks(&self) -> Result<()> {
        for (index, Build { platform, .. }) in self.fallbacks.iter().enumerate() {
            if self.fallbacks[..index]
                .iter()
                .any(|it| it.platform == *platform)
            {
                return Err(format!("the fallback for {platform} is given twice").into());
            }
            let is_packed = self.providers.iter().any(|it| it.platform == *platform);
            if !is_packed && *platform != this_platform() {
                return Err(format!(
                    "{platform} has only a fallback; add --binary {platform}=PATH"
                )
                .into());
            }
        }
        Ok(())
    }
}

/// `programs` are by their names in the zip.
fn zip(programs: &[(String, Build)]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // A fixed time, so that the same binary gives the same checksum.
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::default())
        // Packed on Windows, a program would otherwise lose its permission to run.
        .system(zip::System::Unix)
        .unix_permissions(0o755);
    for (name, build) in programs {
        zip.start_file(name, options)?;
        zip.write_all(&build.read()?)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Users would install one version, and see another in logs and in the API's user agent.
fn refuse_another_version(about: &About, version: &str) -> Result<()> {
    if version == about.version.trim_start_matches('v') {
        return Ok(());
    }
    Err(format!(
        "this binary is version {}, not {version}. Set `version` in Cargo.toml to the tag's, and build again",
        about.version
    )
    .into())
}

/// Only in a crate's folder is there anything to tell by.
fn warn_of_no_licence() {
    let is_licence = |name: &str| {
        ["licen", "copying", "unlicense"]
            .iter()
            .any(|it| name.to_lowercase().starts_with(it))
    };
    let has_licence = |folder: &Path| {
        let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
        files.any(|it| is_licence(&it.file_name().to_string_lossy()))
    };
    let here = std::env::current_dir().unwrap_or_default();
    let repository = here.ancestors().find(|it| it.join(".git").exists());
    if here.join("Cargo.toml").exists() && !has_licence(repository.unwrap_or(&here)) {
        eprintln!(
            "warning: the repository has no LICENSE file, so OpenTofu's registry will show no docs"
        );
    }
}

pub(super) fn package(
    about: &About,
    binary: &dyn Binary,
    mut builds: Builds,
    version: &str,
    out: &Path,
) -> Result<String> {
    refuse_another_version(about, version)?;
    builds.refuse_unused_fallbacks()?;
    warn_of_no_licence();
    let fallback = match builds.fallback_given_for(&this_platform()) {
        Some(runnable) => Some(runnable.binary.clone()),
        None => binary.fallback()?,
    };
    binary.review(fallback.as_deref())?;
    let describe = |protocol| binary.terraform_schema(fallback.as_deref(), protocol);
    describe(about.protocol.unwrap_or(Protocol::V6))?;
    let is_served = |protocol: &Protocol| {
        about.protocol.is_none_or(|it| it == *protocol) && describe(*protocol).is_ok()
    };
    let protocols: Vec<_> = [Protocol::V5, Protocol::V6]
        .into_iter()
        .filter(is_served)
        .map(|it| format!("{}.0", it as u8))
        .collect();
    if builds.providers.is_empty() {
        if cfg!(debug_assertions) {
            eprintln!(
                "warning: packing a debug build; for a release use `cargo run --release -- package`"
            );
        }
        builds.providers.push(Build {
            platform: this_platform(),
            binary: this_binary()?,
        });
    }

    let prefix = format!("terraform-provider-{}_{version}_", about.name);
    let manifest = serde_json::json!({"version": 1, "metadata": {"protocol_versions": protocols}});
    let mut files = vec![(
        "manifest.json".to_owned(),
        format!("{manifest:#}\n").into_bytes(),
    )];
    for build in &builds.providers {
        let name = format!("{}.zip", build.platform);
        if files.iter().any(|(earlier, _)| *earlier == name) {
            return Err(format!("{} is given twice", build.platform).into());
        }
        let executable = executable_name(about.name, version, &build.platform);
        let mut programs = vec![(executable.clone(), build.clone())];
        if let Some(fallback) = &fallback {
            let name = host::fallback_beside(Path::new(&executable))
                .display()
                .to_string();
            programs.push((name, builds.fallback_for(build, fallback)?));
        }
        files.push((name, zip(&programs)?));
    }
    let write = || -> Result<String> {
        fs::create_dir_all(out)?;
        files
            .iter()
            .try_for_each(|(name, bytes)| fs::write(out.join(format!("{prefix}{name}")), bytes))?;
        let sums = checksums(out, &prefix)?;
        fs::write(out.join(format!("{prefix}SHA256SUMS")), &sums)?;
        Ok(sums)
    };
    let sums = write().summary(format!("cannot write into {}", out.display()))?;
    Ok(format!(
        "{sums}\nThese are in {}, with {prefix}SHA256SUMS, which the registries want signed.",
        out.display()
    ))
}

/// Of every file of this release in the folder, so that platforms can be packed one at a time.
fn checksums(out: &Path, prefix: &str) -> Result<String> {
    let mut names: Vec<_> = fs::read_dir(out)?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .collect();
    names.retain(|name| {
        name.starts_with(prefix) && (name.ends_with(".zip") || name.ends_with("_manifest.json"))
    });
    names.sort();
    let line = |name: &String| {
        let sum = hex::encode(Sha256::digest(fs::read(out.join(name))?));
        Ok(format!("{sum}  {name}\n"))
    };
    names.iter().map(line).collect()
}
