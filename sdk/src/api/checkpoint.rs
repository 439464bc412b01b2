//! What a handler has asked to be stored if it fails.

use crate::Attributes;
use crate::sync::lock;
use crate::value::Path;
use std::sync::Mutex;

#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub(crate) object: Attributes,
    /// The arguments that an update has carried out so far.
    pub(crate) applied: Vec<Path>,
}

/// Shared with the engine, which can read it while the handler is blocked.
#[derive(Default)]
pub(crate) struct Checkpoints(Mutex<Option<Checkpoint>>);

impl Checkpoints {
    /// Arguments that earlier checkpoints recorded as applied stay so.
    pub(super) fn save(&self, object: Attributes, newly_applied: Vec<Path>) {
        let mut latest = lock(&self.0);
        let mut applied = latest
            .take()
            .map(|earlier| earlier.applied)
            .unwrap_or_default();
        applied.extend(newly_applied);
        *latest = Some(Checkpoint { object, applied });
    }

    pub(crate) fn latest(&self) -> Option<Checkpoint> {
        lock(&self.0).clone()
    }
}
