//! `schema --breaking-since`, on changes that would replace users' objects.

use crate::{by_hand, finish, fixture, succeed};
use serde_json::Value;
use tfsdk_test::Workspace;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks};

fn earlier_schema(tf: &Workspace) -> Value {
    let printed = succeed(by_hand(tf, &["schema"]).env("FX_RELEASE", "tooling"));
    // The fixture prints a line of its own first.
    printed.split_once('\n').unwrap().1.parse().unwrap()
}

fn compare(tf: &Workspace, saved: &Value, release: &str) -> (i32, String) {
    tf.write("saved.json", saved.to_string());
    let mut command = by_hand(tf, &["schema", "--breaking-since", "saved.json"]);
    finish(command.env("FX_RELEASE", release))
}

#[test]
fn new_reasons_for_replacement_are_listed() {
    let tf = fixture(Host::TERRAFORM);
    let saved = earlier_schema(&tf);
    assert_eq!(compare(&tf, &saved, "tooling").0, 0);
    assert_lacks(&saved, "first secret");

    let (code, said) = compare(&tf, &saved, "tooling-later");
    let listed: Vec<_> = said
        .lines()
        .filter_map(|line| line.strip_prefix("  resource fx_disk."))
        .collect();
    let default = "its default changed, which can replace the objects that leave it out";
    assert_eq!(code, 1);
    assert_eq!(
        listed,
        [
            "class: no longer has a default or computed value".to_owned(),
            "name: a change now replaces the object".to_owned(),
            "mount.path: a change now replaces the object".to_owned(),
            format!("size: {default}"),
            format!("zone: {default}"),
            format!("class: {default}"),
            format!("key: {default}"),
            format!("boot.order: {default}"),
        ]
    );
}

#[test]
fn a_file_that_does_not_record_them_raises_no_alarm() {
    let tf = fixture(Host::TERRAFORM);
    let mut saved = earlier_schema(&tf);
    saved.as_object_mut().unwrap().remove("tfsdk");
    let (code, said) = compare(&tf, &saved, "tooling");
    assert_contains(said, "does not record `replace` or defaults");
    assert_eq!(code, 0);
}
