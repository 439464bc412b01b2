//! An exercise runs the CLI hundreds of times, so each run leaves out the work that cannot change its result.

use super::subject::Subject;
use crate::state::Snapshot;
use crate::{Outcome, Workspace};
use tfsdk_model::questions::ONLY_TYPES;

/// Those whose first label is a type.
const BLOCKS: [&str; 4] = ["resource", "data", "ephemeral", "action"];

/// `hcl` is the example.
pub(super) fn set_variables(tf: &mut Workspace, hcl: &str) {
    // Keys cost more than all the rest of a launch.
    tf.env("TF_DISABLE_PLUGIN_TLS", "1");
    // A run is so short that collecting its garbage is time lost.
    tf.env("GOGC", "400");
    let words = hcl.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
    let words = Vec::from_iter(words.filter(|it| !it.is_empty()));
    if !words.contains(&"module") && has_no_other_files(tf) {
        let labelled = words.windows(2).filter(|it| BLOCKS.contains(&it[0]));
        tf.env(
            ONLY_TYPES,
            Vec::from_iter(labelled.map(|it| it[1])).join(" "),
        );
    }
}

/// A state or a file of the test's own may have types that the example does not name.
fn has_no_other_files(tf: &Workspace) -> bool {
    let mut files = std::fs::read_dir(tf.path(""))
        .into_iter()
        .flatten()
        .flatten();
    files.all(|it| it.file_name() == "main.tf" || it.file_name() == "providers.tf")
}

/// Of the next apply. Refreshes are most of what a test asks of the API.
pub(super) enum Refresh {
    Needed,
    /// The plan just before it has refreshed, and found no object changed.
    Done,
}

impl Refresh {
    /// No plan shows what `read` does to private state.
    pub(super) fn after(plan: &Outcome, subject: &Subject, state: &Snapshot) -> Self {
        let has_drift = plan.events("resource_drift").next().is_some();
        match has_drift || subject.has_private_fields || state.has_private_state() {
            true => Self::Needed,
            false => Self::Done,
        }
    }

    pub(super) fn option(self) -> &'static str {
        match self {
            Self::Needed => "-refresh=true",
            Self::Done => "-refresh=false",
        }
    }
}
