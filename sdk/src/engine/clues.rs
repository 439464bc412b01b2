//! What the user is told of an object that a failed create may have left behind.

use super::Call;
use crate::Error;
use crate::schema::{Pairing, Shape};
use crate::value::{Path, Step, Value, json};

/// The most of one computed value that an error quotes.
const QUOTED_CHARACTERS: usize = 200;

const MAY_EXIST: &str =
    "Nothing was stored in state, but the object may exist. If so, import or delete it.";

/// A create that was cut short may have sent its request, even if it has left no clue.
pub(super) fn say_if_object_may_exist(call: &Call) {
    if call.runner.was_cut_short() && call.checkpoints.latest().is_none() {
        call.diagnostics.add_to_last_error(MAY_EXIST);
    }
}

/// With no checkpoint nothing is stored, since the object may be someone else's. The user gets what
/// is known of it instead.
pub(super) fn with_clues(error: Error, shape: &Shape, planned: &Value, actual: &Value) -> Error {
    let mut clues = Vec::new();
    gather_clues(shape, planned, actual, &Path::root(), &mut clues);
    if clues.is_empty() {
        return error;
    }
    error.detail(format!("{MAY_EXIST} Known so far:\n{}", clues.join("\n")))
}

/// One line for each value that the plan left unknown, that is set now, and that is no secret.
fn gather_clues(
    shape: &Shape,
    planned: &Value,
    actual: &Value,
    path: &Path,
    clues: &mut Vec<String>,
) {
    if shape.is_secret() || actual.is_null() || planned.is_wholly_known() {
        return;
    }
    if planned.is_unknown() && !shape.any(&Shape::is_secret) {
        if let Ok(text) = json::plain(actual) {
            let text: String = crate::redact(&text)
                .chars()
                .take(QUOTED_CHARACTERS)
                .collect();
            clues.push(format!("  {path} = {text}"));
        }
        return;
    }
    for pair in Pairing::Position.pairs(shape, actual, planned) {
        let step = match pair.place.attribute() {
            Some(_) => pair.place.step(),
            None => Step::Member,
        };
        let planned = if planned.is_unknown() {
            planned
        } else {
            pair.other_or_null()
        };
        gather_clues(pair.shape, planned, pair.value, &path.with(step), clues);
    }
}
