//! Macros and their options, through the schema of `tests/release/provider.rs`.

use super::{assert_as_recorded, frozen, release_file};
use crate::{fixture, succeed};
use tfsdk_tests::assert_contains;
use tfsdk_tests::host::Host;

#[test]
fn the_schemas_are_as_recorded() {
    let tf = fixture(Host::TERRAFORM);
    for (file, format) in [
        ("schema.json", "terraform"),
        ("json-schema.json", "json-schema"),
    ] {
        assert_as_recorded(
            file,
            &succeed(&mut frozen(&tf, &["schema", "--format", format])),
        );
    }
}

#[test]
fn a_saved_schema_opens_and_shows_no_break() {
    let tf = fixture(Host::TERRAFORM);
    let mut compare = frozen(&tf, &["schema", "--breaking-since"]);
    let said = succeed(compare.arg(release_file("saved-schema-1.json")));
    assert_contains(said, "No breaking changes.");
}

#[test]
fn both_providers_are_still_accepted() {
    let tf = fixture(Host::TERRAFORM);
    for provider in ["frozen", "frozen-short"] {
        succeed(frozen(&tf, &["docs"]).env("FX_RELEASE", provider));
    }
}
