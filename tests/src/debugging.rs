//! A provider started by hand with `--debug`, for hosts to attach to.

use crate::signal;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

pub struct Debugging {
    child: Child,
    /// The value for `TF_REATTACH_PROVIDERS`.
    pub reattach: String,
    /// The fixture prints, so its output must stay open.
    _stdout: Lines<BufReader<ChildStdout>>,
}

impl Debugging {
    pub fn start(command: &mut Command) -> Self {
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap()).lines();
        let reattach = stdout.find_map(|line| {
            let line = line.unwrap();
            let quoted = line.strip_prefix("TF_REATTACH_PROVIDERS=")?;
            Some(quoted.trim_matches('\'').to_owned())
        });
        Self {
            child,
            reattach: reattach.unwrap(),
            _stdout: stdout,
        }
    }

    pub fn interrupt(&mut self) -> ExitStatus {
        signal("INT", self.child.id());
        self.child.wait().unwrap()
    }
}
