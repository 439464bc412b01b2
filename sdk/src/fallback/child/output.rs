//! What a provider prints: its log, and perhaps why it died.

use super::channel::{Fault, Replies};
use bytes::Bytes;
use prost::Message;
use std::collections::VecDeque;
use std::io::Write;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

/// The host splits longer lines too.
const MAX_LINE_BYTES: u64 = 64 << 10;
const KEPT_LINES: usize = 10;
const MAX_KEPT_BYTES: usize = 500;
/// How the line starts that says why a provider crashes.
const CRASH_REPORTS: [&str; 2] = ["panic: ", "fatal error: "];

/// How much of a provider's output goes on to this process's stderr.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Echo {
    Nothing,
    /// All but log records. It includes crash reports, which the host shows with logging off.
    PlainText,
    Everything,
}

impl Echo {
    fn pass_on(self, line: &[u8]) {
        let is_wanted = match self {
            Self::Nothing => false,
            Self::PlainText => !is_record(line),
            Self::Everything => true,
        };
        if is_wanted {
            // In one write, so that no other line gets into it.
            let _ = std::io::stderr().write_all(&[line.trim_ascii_end(), b"\n"].concat());
        }
    }
}

fn is_record(line: &[u8]) -> bool {
    line.starts_with(b"{\"@")
}

/// The end of what a provider wrote to stderr.
#[derive(Clone, Default)]
pub(super) struct LastWords {
    /// The first line of a crash report.
    pub(super) cause: Option<String>,
    pub(super) lines: VecDeque<String>,
}

impl LastWords {
    /// Returns when no process holds the pipe any more.
    pub(super) async fn listen(&mut self, stderr: impl AsyncRead + Unpin, echo: Echo) {
        let mut stderr = BufReader::new(stderr);
        let mut line = Vec::new();
        loop {
            line.clear();
            let mut limited = (&mut stderr).take(MAX_LINE_BYTES);
            let Ok(1..) = limited.read_until(b'\n', &mut line).await else {
                return;
            };
            echo.pass_on(&line);
            if !is_record(&line) {
                self.remember(&line);
            }
        }
    }

    fn remember(&mut self, line: &[u8]) {
        let start = &line[..line.len().min(MAX_KEPT_BYTES)];
        let line = String::from_utf8_lossy(start.trim_ascii_end()).into_owned();
        if CRASH_REPORTS.iter().any(|start| line.starts_with(start)) {
            self.cause.get_or_insert_with(|| line.clone());
        }
        if self.lines.len() == KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }
}

#[derive(Message)]
struct StdioData {
    #[prost(bytes = "bytes", tag = "2")]
    data: Bytes,
}

/// Once it serves, a Go provider prints into a stream of its own, and blocks if that is not read.
pub(super) async fn echo_stream(opening: impl Future<Output = Result<Replies, Fault>>, echo: Echo) {
    let Ok(mut stream) = opening.await else {
        return;
    };
    while let Ok(Some(message)) = stream.next().await {
        let printed = StdioData::decode(message).unwrap_or_default().data;
        for line in printed.split_inclusive(|byte| *byte == b'\n') {
            echo.pass_on(line);
        }
    }
}
