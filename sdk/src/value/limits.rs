//! Bounds on what one request may make the provider allocate or compute.

use super::ValueError;

pub(crate) const MAX_MESSAGE_BYTES: usize = 256 << 20;
pub(crate) const MAX_PRIVATE_BYTES: usize = 16 << 20;
pub(crate) const MAX_DEPTH: usize = 128;
pub(crate) const MAX_ELEMENTS: usize = 4_000_000;
/// A map costs about ten times the memory of a plain element.
pub(crate) const ELEMENTS_PER_MAP: usize = 10;
pub(crate) const MAX_DIGITS: usize = 4096;
pub(crate) const MAX_EXPONENT: i64 = 4096;

/// What one decoding may still use.
pub(crate) struct Budget {
    elements: usize,
    depth: usize,
}

impl Budget {
    pub(crate) fn new() -> Self {
        Self {
            elements: MAX_ELEMENTS,
            depth: 0,
        }
    }

    pub(crate) fn spend(&mut self, elements: usize) -> Result<(), ValueError> {
        self.elements = self.elements.checked_sub(elements).ok_or_else(|| {
            ValueError::new(format!(
                "the value has more than the limit of {MAX_ELEMENTS} elements"
            ))
        })?;
        Ok(())
    }

    pub(crate) fn enter(&mut self) -> Result<(), ValueError> {
        self.depth += 1;
        check_depth(self.depth)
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
