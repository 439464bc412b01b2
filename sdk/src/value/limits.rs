//! Bounds on what one request may make the provider allocate or compute. Elements are not counted:
//! each takes input, and whatever the host has stored must open.

use super::ValueError;

/// The most that the host sends or takes.
pub(crate) const MAX_MESSAGE_BYTES: usize = i32::MAX as usize;
pub(crate) const MAX_DEPTH: usize = 128;
/// Decoding also counts an empty or null collection, and the wrapper of a dynamic value. With this
/// margin, whatever we have encoded can be decoded.
const DECODING_DEPTH_MARGIN: usize = 2;
/// Attributes that JSON leaves out take memory though they took no input.
const MAX_OMISSIONS: usize = 4_000_000;
pub(crate) const MAX_DIGITS: usize = 4096;
pub(crate) const MAX_EXPONENT: i64 = 4096;

/// What one decoding may still use.
pub(crate) struct Budget {
    omissions: usize,
    depth: usize,
}

impl Budget {
    pub(crate) fn for_input(input: &[u8]) -> Self {
        Self {
            omissions: MAX_OMISSIONS + input.len(),
            depth: 0,
        }
    }

    pub(crate) fn omit_attribute(&mut self) -> Result<(), ValueError> {
        self.omissions = self.omissions.checked_sub(1).ok_or_else(|| {
            ValueError::new(format!(
                "the value leaves out more than the limit of {MAX_OMISSIONS} attributes"
            ))
        })?;
        Ok(())
    }

    pub(crate) fn enter(&mut self) -> Result<(), ValueError> {
        self.depth += 1;
        check_depth(self.depth.saturating_sub(DECODING_DEPTH_MARGIN))
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }
}

pub(crate) fn check_depth(depth: usize) -> Result<(), ValueError> {
    if depth > MAX_DEPTH {
        return Err(ValueError::new(format!(
            "the value is nested deeper than the limit of {MAX_DEPTH} levels"
        )));
    }
    Ok(())
}
