//! Macros and their options, through the schema of `tests/release/provider.rs`.

use super::{frozen, record_if_asked, recorded, release_file};
use crate::{fixture, succeed};
use serde_json::{Value, json};
use tfsdk_tests::assert_contains;
use tfsdk_tests::host::Host;

/// The JSON pointers at which `current` lacks what `released` has. It may have more keys.
fn losses(released: &Value, current: &Value, pointer: &str) -> Vec<String> {
    match (released, current) {
        (Value::Object(old), Value::Object(_)) => old
            .iter()
            .flat_map(|(key, old)| losses(old, &current[key], &format!("{pointer}/{key}")))
            .collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (0..old.len())
            .flat_map(|index| losses(&old[index], &new[index], &format!("{pointer}/{index}")))
            .collect(),
        _ if released == current => Vec::new(),
        _ => vec![format!("{pointer}: was {released}, is {current}")],
    }
}

#[test]
fn only_added_keys_are_no_loss() {
    let released = json!({"gone": 1, "changed": [{"a": 1}], "longer": [1], "wider": [{"a": 1}]});
    let current = json!({"changed": [{"a": 2}], "longer": [1, 2], "wider": [{"a": 1, "b": 2}]});
    let mut found = losses(&released, &current, "");
    found.sort();
    assert_eq!(
        found,
        [
            "/changed/0/a: was 1, is 2",
            "/gone: was 1, is null",
            "/longer: was [1], is [1,2]"
        ]
    );
}

fn assert_schema_has_all_of(file: &str, format: &str) {
    let tf = fixture(Host::TERRAFORM);
    let current = succeed(&mut frozen(&tf, &["schema", "--format", format]));
    let released = recorded(file).parse().unwrap();
    let losses = losses(&released, &current.parse().unwrap(), "");
    assert!(losses.is_empty(), "{}", losses.join("\n"));
    record_if_asked(file, &current);
}

#[test]
fn the_schema_has_all_that_it_had() {
    assert_schema_has_all_of("schema.json", "terraform");
}

#[test]
fn the_json_schema_has_all_that_it_had() {
    assert_schema_has_all_of("json-schema.json", "json-schema");
}

#[test]
fn a_saved_schema_opens_and_shows_no_break() {
    let tf = fixture(Host::TERRAFORM);
    let mut compare = frozen(&tf, &["schema", "--breaking-since"]);
    let said = succeed(compare.arg(release_file("schema.json")));
    assert_contains(said, "No breaking changes.");
}

#[test]
fn both_providers_are_still_accepted() {
    let tf = fixture(Host::TERRAFORM);
    for provider in ["frozen", "frozen-short"] {
        succeed(frozen(&tf, &["docs"]).env("FX_RELEASE", provider));
    }
}
