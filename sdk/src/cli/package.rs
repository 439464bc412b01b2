use super::address::{executable_name, this_platform};
use super::executable::{self, Platform};
use super::{reviewed, this_binary};
use crate::engine::describe::ProviderSchema;
use crate::plugin::Plugin;
use crate::{Protocol, Result, ResultExt};
use sha2::{Digest, Sha256};
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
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

    fn zip(&self, name: &str, version: &str) -> Result<Vec<u8>> {
        let binary = self.read()?;
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        // A fixed time, so that the same binary gives the same checksum.
        let options = SimpleFileOptions::default()
            .last_modified_time(zip::DateTime::default())
            .unix_permissions(0o755);
        zip.start_file(executable_name(name, version, &self.platform), options)?;
        zip.write_all(&binary)?;
        Ok(zip.finish()?.into_inner())
    }
}

pub(super) fn package(
    plugin: Plugin,
    mut builds: Vec<Build>,
    version: &str,
    out: &Path,
) -> Result<String> {
    let provider = reviewed(plugin);
    ProviderSchema::of(&provider, plugin.protocol.unwrap_or(Protocol::V6))?;
    let is_served = |protocol: &Protocol| {
        plugin.protocol.is_none_or(|it| it == *protocol)
            && ProviderSchema::of(&provider, *protocol).is_ok()
    };
    let protocols: Vec<_> = [Protocol::V5, Protocol::V6]
        .into_iter()
        .filter(is_served)
        .map(|it| format!("{}.0", it as u8))
        .collect();
    if builds.is_empty() {
        if cfg!(debug_assertions) {
            eprintln!(
                "warning: packing a debug build; for a release use `cargo run --release -- package`"
            );
        }
        builds.push(Build {
            platform: this_platform(),
            binary: this_binary()?,
        });
    }

    let prefix = format!("terraform-provider-{}_{version}_", plugin.name);
    let manifest = serde_json::json!({"version": 1, "metadata": {"protocol_versions": protocols}});
    let mut files = vec![(
        "manifest.json".to_owned(),
        format!("{manifest:#}\n").into_bytes(),
    )];
    for build in &builds {
        let name = format!("{}.zip", build.platform);
        if files.iter().any(|(earlier, _)| *earlier == name) {
            return Err(format!("{} is given twice", build.platform).into());
        }
        files.push((name, build.zip(plugin.name, version)?));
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
