//! A relation that can be set from both ends. When one object names another, an argument of that other changes,
//! which Terraform would then put back for ever.

use super::Findings;
use super::facts::Claim;
use super::study::Study;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Backlink {
    pub(super) type_name: String,
    pub(super) argument: String,
}

impl Study<'_> {
    /// While the subject names all that it can.
    pub(super) fn note_backlinks(&mut self) {
        self.finding.backlinks = self.scene.arguments_filled_in();
    }
}

/// Last of all, so that each of those arguments has been tried as the description has it.
pub(super) fn leave_backlinks_to_api(prefix: &str, findings: &mut Findings) {
    for (cause, finding) in findings.clone() {
        for Backlink {
            type_name,
            argument,
        } in finding.backlinks
        {
            let name = type_name.strip_prefix(prefix).unwrap_or(&type_name);
            if let Some(other) = findings.get_mut(name) {
                other.facts.add(
                    &Claim::of(&argument, "presence", "optional_computed"),
                    &format!("it is filled in when a {cause} names the object"),
                );
            }
        }
    }
}
