//! Permission bits, and making directories with them.

use crate::paths::during;
use crate::platform;
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs, io};
use tfsdk::FieldType;

/// Setuid, setgid and sticky. Creating drops them and writing clears them, so they are set last.
pub(crate) const SPECIAL: u32 = 0o7000;

/// Keeps its spelling, since `hashicorp/local` takes `"644"` to `"0644"` for a change.
#[derive(Clone, FieldType)]
#[tf(parsed, format = "three or four octal digits, such as `\"0644\"`")]
pub(crate) struct Mode {
    pub(crate) bits: u32,
    spelling: String,
}

impl Mode {
    pub(crate) fn of(bits: u32) -> Self {
        Self {
            bits,
            spelling: format!("{bits:04o}"),
        }
    }
}

impl FromStr for Mode {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "write three or four octal digits, such as \"0644\"";
        if !matches!(text.len(), 3 | 4) {
            return Err(EXPECTED);
        }
        // Signed, since `hashicorp/local` accepts `-000`.
        let signed = i32::from_str_radix(text, 8).map_err(|_| EXPECTED)?;
        let bits = u32::try_from(signed).map_err(|_| EXPECTED)?;
        Ok(Self {
            bits,
            spelling: text.to_owned(),
        })
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

/// Changes nothing if the mode is right already, which then needs no ownership. Leaves devices and
/// pipes alone.
pub(crate) fn change(path: &Path, to: impl FnOnce(u32) -> u32) -> io::Result<()> {
    let metadata = path.metadata().map_err(during("stat", path))?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Ok(());
    }
    let Some(current) = platform::mode_of(&metadata) else {
        return Ok(());
    };
    let wanted = to(current);
    if wanted == current {
        return Ok(());
    }
    let permissions = platform::permissions(wanted, &metadata);
    fs::set_permissions(path, permissions).map_err(during("chmod", path))
}

/// Like [`change`], to exactly `bits`.
pub(crate) fn set(path: &Path, bits: u32) -> io::Result<()> {
    change(path, |_| bits)
}

/// Takes away every bit that was not asked for, and adds the special ones that were.
pub(crate) fn tighten(path: &Path, bits: u32) -> io::Result<()> {
    change(path, |mode| (mode | SPECIAL) & bits)
}

/// Makes `path` and its missing parents, each with `bits` less the umask.
pub(crate) fn make_directories(path: &Path, bits: u32) -> io::Result<()> {
    let missing: Vec<_> = path
        .ancestors()
        .take_while(|it| !it.as_os_str().is_empty() && !it.is_dir())
        .collect();
    for directory in missing.into_iter().rev() {
        match platform::directory_builder(bits).create(directory) {
            Ok(()) => change(directory, |mode| mode | (bits & SPECIAL))?,
            // Another resource has just made it.
            Err(_) if directory.is_dir() => {}
            Err(error) => return Err(during("mkdir", directory)(error)),
        }
    }
    Ok(())
}
