//! Reads text as editors and shells save it.

use std::io;
use std::path::Path;

/// Drops a byte order mark, and turns each line end into LF. Reads UTF-16 too, which `>` writes in PowerShell.
/// An error names the file.
pub fn read(path: &Path) -> io::Result<String> {
    let failure =
        |kind, cause| io::Error::new(kind, format!("cannot read {}{cause}", path.display()));
    let bytes = std::fs::read(path).map_err(|it| failure(it.kind(), format!(": {it}")))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line = text
            .split('\u{fffd}')
            .next()
            .unwrap_or_default()
            .split('\n')
            .count();
        let advice = format!(", line {line}: it is not UTF-8 text; save the file as UTF-8");
        return Err(failure(io::ErrorKind::InvalidData, advice));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
