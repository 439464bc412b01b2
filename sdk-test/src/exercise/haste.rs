//! An exercise runs the CLI hundreds of times, so each run leaves out the work that cannot change its result.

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

/// Whether an apply can go without its refresh, which is half of what a test asks of the API.
#[derive(Default)]
pub(super) struct Freshness {
    /// Whether the plan just before it has refreshed, and found no object changed.
    is_confirmed: bool,
    /// No plan shows what `read` does to private state. `None` until an apply has stored a refresh.
    has_private_state: Option<bool>,
}

impl Freshness {
    pub(super) fn note_plan(&mut self, plan: &Outcome) {
        self.is_confirmed = plan.events("resource_drift").next().is_none();
    }

    pub(super) fn note_update(&mut self, state: &Snapshot) {
        *self.has_private_state.get_or_insert(false) |= state.has_private_state();
    }

    /// For a step that changes an object behind Terraform's back.
    pub(super) fn doubt(&mut self) {
        self.is_confirmed = false;
    }

    /// For the next apply.
    pub(super) fn take_option(&mut self) -> &'static str {
        match (
            std::mem::take(&mut self.is_confirmed),
            self.has_private_state,
        ) {
            (true, Some(false)) => "-refresh=false",
            _ => "-refresh=true",
        }
    }
}
