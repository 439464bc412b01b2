//! Examples: the author's ownfiles.

use super::markdown::code_block;
use crate::{Result, text_file};
use std::path::{Path, PathBuf};

/// The files in `folder` whose names start with `prefix`.
pub(super) fn files(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.retain(|file| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(prefix))
    });
    files.sort_by_key(|file| file.with_extension(""));
    files
}

pub(super) fn language(file: &Path) -> Option<&'static str> {
    match file.extension()?.to_str()? {
        "tf" | "hcl" => Some("terraform"),
        "sh" => Some("shell"),
        _ => None,
    }
}

/// Those [`files`] as code blocks; `None` if there are none.
pub(super) fn written(folder: &Path, prefix: &str) -> Result<Option<String>> {
    let mut blocks = Vec::new();
    for file in files(folder, prefix) {
        let Some(language) = language(&file) else {
            continue;
        };
        blocks.push(code_block(language, &text_file::read(&file)?));
    }
    Ok((!blocks.is_empty()).then(|| blocks.join("\n\n")))
}
