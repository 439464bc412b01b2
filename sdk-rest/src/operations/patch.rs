//! The requests of an update that lists its changes: by a mask, or as a JSON Patch.

use crate::document::Document;
use crate::place;

pub(super) const MEDIA_TYPE: &str = "application/json-patch+json";

/// One step of a JSON Patch.
pub(super) fn step(operation: &str, steps: &[String], value: Option<&Document>) -> Document {
    let mut step = Document::EMPTY;
    place::put(&mut step, "op", Document::String(operation.into()));
    place::put(
        &mut step,
        "path",
        Document::String(tfsdk_model::rest::place::pointer(steps)),
    );
    value.inspect(|it| place::put(&mut step, "value", (*it).clone()));
    step
}

/// The steps that do to `shown` what the merge patch `edit` would. Both are at the place `at`.
pub(super) fn steps_of_merge(edit: &Document, shown: &Document, at: &[String]) -> Vec<Document> {
    let of_entry = |(key, new): (&str, &Document)| {
        let (old, at) = (shown.get(key), [at, &[key.to_owned()]].concat());
        match (new, old) {
            // The API may hold a secret that it does not show, and `remove` fails if it does not.
            (Document::Null, Document::Null) => vec![step("add", &at, Some(new))],
            _ if new == old => Vec::new(),
            (Document::Null, _) => vec![step("remove", &at, None)],
            (Document::Object(_), Document::Object(_)) => steps_of_merge(new, old, &at),
            (_, Document::Null) => vec![step("add", &at, Some(new))],
            _ => vec![step("replace", &at, Some(new))],
        }
    };
    edit.entries().flat_map(of_entry).collect()
}

pub(super) fn owned_steps(place: &str) -> Vec<String> {
    place::steps(place).into_iter().map(String::from).collect()
}
