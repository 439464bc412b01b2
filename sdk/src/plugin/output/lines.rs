//! Arbitrary output as lines that the host can take.

use serde_json::{Map, Value};
use std::io::Write;

/// The host takes 64 KiB.
const MAX_LINE_BYTES: usize = 60 << 10;

pub(super) struct Lines<W> {
    host: W,
    unfinished: Vec<u8>,
}

impl<W: Write> Lines<W> {
    pub(super) fn new(host: W) -> Self {
        Self {
            host,
            unfinished: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, output: &[u8]) {
        for &byte in output {
            if byte == b'\n' {
                self.send_line();
                continue;
            }
            if self.is_full_before(byte) {
                self.send_line();
            }
            self.unfinished.push(byte);
        }
    }

    /// A character is not split, unless the output is no UTF-8 at all.
    fn is_full_before(&self, byte: u8) -> bool {
        let continues_character = byte & 0xc0 == 0x80;
        let allowance = if continues_character { 3 } else { 0 };
        self.unfinished.len() >= MAX_LINE_BYTES + allowance
    }

    pub(super) fn end_line(&mut self) {
        if !self.unfinished.is_empty() {
            self.send_line();
        }
    }

    fn send_line(&mut self) {
        let bytes = std::mem::take(&mut self.unfinished);
        let line = String::from_utf8_lossy(&bytes);
        let prefix = if is_false_record(&line) {
            "[DEBUG] "
        } else {
            ""
        };
        self.send(&format!("{prefix}{line}\n"));
    }

    /// With the host gone, output is still read, so that no handler blocks on it.
    pub(super) fn send(&mut self, text: &str) {
        let _ = self.host.write_all(text.as_bytes());
    }
}

/// The host takes any JSON object for a log record, and crashes if these are not strings.
fn is_false_record(line: &str) -> bool {
    let is_record = |fields: Map<String, Value>| {
        ["@level", "@message", "@timestamp"]
            .into_iter()
            .all(|name| fields.get(name).is_none_or(Value::is_string))
    };
    line.trim_start().starts_with('{') && !serde_json::from_str(line).is_ok_and(is_record)
}
