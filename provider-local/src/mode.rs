//! The type of every argument that is a mode.

use std::fmt;
use std::str::FromStr;
use tfsdk::FieldType;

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
