//! What a CLI does with no `provider_installation` block, and stops doing once there is one.

use super::locations::{Cli, entries, file_name};
use crate::Result;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The installation methods: every mirror, and the registries for what no mirror has.
pub(super) fn implied_methods(cli: Cli) -> Result<String> {
    let mut methods = String::new();
    let mut mirrored = BTreeSet::new();
    for mirror in cli.implied_mirrors().iter().filter(|it| it.is_dir()) {
        // Absolute, since `-chdir` does not move it.
        let path = Json::from(std::path::absolute(mirror)?.to_string_lossy());
        methods += &format!("  filesystem_mirror {{ path = {path} }}\n");
        mirrored.extend(providers_in(mirror));
    }
    let excluded = json!(mirrored);
    Ok(format!("{methods}  direct {{ exclude = {excluded} }}\n"))
}

fn providers_in(mirror: &Path) -> Vec<String> {
    let mut addresses = Vec::new();
    for host in folders_named(mirror, "-.:") {
        for namespace in folders_named(&host, "-_") {
            for provider in folders_named(&namespace, "-") {
                if has_package(&provider) {
                    let parts = [&host, &namespace, &provider].map(|it| file_name(it));
                    addresses.push(parts.join("/"));
                }
            }
        }
    }
    addresses
}

/// The folders whose names can be part of an address: words joined by single `separators`.
fn folders_named(parent: &Path, separators: &str) -> Vec<PathBuf> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
    let mut folders = entries(parent);
    folders.retain(|folder| {
        let name = file_name(folder).replace("xn--", "");
        let mut words = name.split(|letter| separators.contains(letter));
        is_searched(folder) && words.all(is_word)
    });
    folders
}

/// The CLIs follow no link above a package.
fn is_searched(folder: &Path) -> bool {
    folder.is_dir() && !folder.is_symlink()
}

fn has_package(provider: &Path) -> bool {
    let zip_prefix = format!("terraform-provider-{}_", file_name(provider)).to_lowercase();
    let is_package = |entry: &PathBuf| is_packed(entry, &zip_prefix) || is_unpacked(entry);
    entries(provider).iter().any(is_package)
}

/// `terraform-provider-NAME_VERSION_OS_ARCH.zip`
fn is_packed(file: &Path, prefix: &str) -> bool {
    let name = file_name(file).to_lowercase();
    let release = name
        .strip_prefix(prefix)
        .and_then(|it| it.strip_suffix(".zip"));
    let parts = release.and_then(|release| release.split_once('_'));
    file.is_file()
        && parts.is_some_and(|(version, platform)| is_version(version) && is_platform(platform))
}

/// `VERSION/OS_ARCH/`
fn is_unpacked(folder: &Path) -> bool {
    let is_build = |entry: &PathBuf| entry.is_dir() && is_platform(&file_name(entry));
    is_searched(folder) && is_version(&file_name(folder)) && entries(folder).iter().any(is_build)
}

fn is_version(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn is_platform(text: &str) -> bool {
    text.split('_').count() == 2
}
