//! OpenAPI Overlay files, which correct a description before it is read.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json_path::JsonPath;
use tfsdk_model::rest::place;

#[derive(Deserialize)]
struct Overlay {
    actions: Vec<Action>,
}

#[derive(Deserialize)]
struct Action {
    target: String,
    update: Option<Json>,
    /// The value to update with, by its place in the description.
    copy: Option<String>,
    #[serde(default)]
    remove: bool,
}

/// Returns the targets that match nothing.
pub(super) fn apply(overlay: &Json, description: &mut Json) -> Result<Vec<String>> {
    if overlay["overlay"].is_null() {
        bail!("this is not an OpenAPI Overlay: it has no `overlay` at its top");
    }
    let mut unmatched = Vec::new();
    for action in Overlay::deserialize(overlay)?.actions {
        let targets = pointers(&action.target, description)?;
        if targets.is_empty() {
            unmatched.push(action.target.clone());
        }
        let update = action.value(description)?;
        // From the last, so that a removal moves none of those to come.
        for pointer in targets.iter().rev() {
            match (description.pointer_mut(pointer), &update) {
                _ if action.remove => _ = remove(description, pointer),
                (Some(target), Some(update)) => merge(target, update),
                _ => {}
            }
        }
    }
    Ok(unmatched)
}

impl Action {
    fn value(&self, description: &Json) -> Result<Option<Json>> {
        let Some(source) = &self.copy else {
            return Ok(self.update.clone());
        };
        match &pointers(source, description)?[..] {
            [only] => Ok(description.pointer(only).cloned()),
            _ => bail!("`copy` needs one value, and `{source}` has none or several"),
        }
    }
}

/// Each once, with the elements of an array in order.
fn pointers(path: &str, description: &Json) -> Result<Vec<String>> {
    let parsed = JsonPath::parse(path).with_context(|| format!("`{path}` is no JSONPath"))?;
    let found = parsed.query_located(description);
    let mut pointers = Vec::from_iter(found.locations().map(|it| it.to_json_pointer()));
    pointers.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    pointers.dedup();
    Ok(pointers)
}

fn remove(description: &mut Json, pointer: &str) -> Option<Json> {
    let (outer, _) = pointer.rsplit_once('/')?;
    let last = place::steps(pointer).pop()?;
    match description.pointer_mut(outer)? {
        Json::Object(entries) => entries.remove(&*last),
        Json::Array(items) => Some(items.remove(last.parse().ok().filter(|it| *it < items.len())?)),
        _ => None,
    }
}

fn merge(target: &mut Json, update: &Json) {
    match (target, update) {
        (Json::Object(entries), Json::Object(changes)) => {
            for (key, change) in changes {
                merge(entries.entry(key).or_insert(Json::Null), change);
            }
        }
        (Json::Array(items), Json::Array(more)) => items.extend(more.iter().cloned()),
        (Json::Array(items), one) => items.push(one.clone()),
        (target, update) => *target = update.clone(),
    }
}

#[test]
fn actions_update_and_remove_in_order() {
    use serde_json::json;
    let mut description = json!({"paths": {"/a": {"tags": ["x", "y", "x"]}, "/b": {}}});
    let overlay = json!({"overlay": "1.0.0", "actions": [
        {"target": "$.paths['/b']", "remove": true},
        {"target": "$..tags[?@ == 'x']", "remove": true},
        {"target": "$.paths.*", "update": {"tags": ["z"], "summary": "A"}},
        {"target": "$.nothing", "update": {}},
    ]});
    assert_eq!(apply(&overlay, &mut description).unwrap(), ["$.nothing"]);
    assert_eq!(
        description,
        json!({"paths": {"/a": {"tags": ["y", "z"], "summary": "A"}}})
    );
}
