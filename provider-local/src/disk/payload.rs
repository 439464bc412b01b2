//! What is written to a file.

use std::io::{self, Read};
use std::path::Path;

/// Bytes that are opened only when they are needed.
pub(crate) trait Payload {
    fn open(&self) -> io::Result<Box<dyn Read + '_>>;

    /// The file that they are copied from, if any.
    fn source(&self) -> Option<&Path>;
}

impl Payload for Vec<u8> {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.as_slice()))
    }

    fn source(&self) -> Option<&Path> {
        None
    }
}
