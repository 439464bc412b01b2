//! Reads text as editors and shells save it.

use std::io;
use std::path::Path;

/// Drops a byte order mark, and turns CRLF into LF. Reads UTF-16 too, which `>` writes in PowerShell.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    let bytes = std::fs::read(path)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "it is not UTF-8 text",
        ));
    }
    Ok(text.replace("\r\n", "\n"))
}
