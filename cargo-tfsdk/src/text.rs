//! Reads text as editors and shells save it.

use anyhow::{Context, Result, bail};
use std::fs;
use std::path::Path;

/// Drops a byte order mark, and turns CRLF into LF. Reads UTF-16 too, which `>` writes in PowerShell.
pub(crate) fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line = text
            .split('\u{fffd}')
            .next()
            .unwrap_or_default()
            .split('\n')
            .count();
        bail!(
            "{}, line {line}: this is not UTF-8 text; save the file as UTF-8",
            path.display()
        );
    }
    Ok(text.replace("\r\n", "\n"))
}
