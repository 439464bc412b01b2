//! A refresh uses a list only as far as that pays.

use crate::fixture;
use serde_json::json;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::items::Items;

/// Makes that many items, which the list has after `unmanaged` others. A page has five.
fn applied(managed: usize, unmanaged: usize) -> (Items, Workspace, String) {
    let api = Items::start();
    api.store().page_size = 5;
    api.store().add_unmanaged(unmanaged);
    let mut tf = fixture(Host::TERRAFORM);
    tf.env("FX_RELEASE", "bench").env("FX_URL", &api.mock.url);
    let hcl = format!(
        "resource \"fx_item\" \"it\" {{\ncount = {managed}\nname = \"n${{count.index}}\"\n}}"
    );
    tf.try_apply(&hcl).assert_success();
    api.mock.asked();
    (api, tf, hcl)
}

#[test]
fn a_few_objects_are_read_by_themselves() {
    let (api, mut tf, hcl) = applied(3, 500);
    tf.plan(&hcl).assert_no_changes();
    assert_eq!(api.pages_and_reads(), (0, 3));
    tf.abandon();
}

#[test]
fn a_list_that_is_much_longer_is_given_up_after_one_page() {
    let (api, mut tf, hcl) = applied(30, 500);
    tf.plan(&hcl).assert_no_changes();
    assert_eq!(api.pages_and_reads(), (1, 30));

    api.store().has_total = false;
    tf.plan(&hcl).assert_no_changes();
    let (pages, reads) = api.pages_and_reads();
    assert!(pages <= 30 && reads == 30, "{pages} pages, {reads} reads");
    tf.abandon();
}

#[test]
fn each_page_is_fetched_once_and_shows_drift() {
    let (api, mut tf, hcl) = applied(60, 0);
    api.store()
        .items
        .values_mut()
        .for_each(|it| it["name"] = json!("other"));
    let plan = tf.plan(&hcl);
    assert_eq!(plan.events("planned_change").count(), 60);
    let (pages, reads) = api.pages_and_reads();
    assert!(pages == 12 && reads <= 12, "{pages} pages, {reads} reads");
    tf.abandon();
}

/// Past some size, the objects of a reply stay text until they are looked at.
#[test]
fn a_long_page_gives_the_same_objects() {
    let (api, mut tf, hcl) = applied(20, 3000);
    api.store().page_size = 5000;
    let is_seventh = |it: &&mut serde_json::Value| it["name"] == "n7";
    api.store().items.values_mut().find(is_seventh).unwrap()["name"] = json!("é \"other\"");
    let plan = tf.plan(&hcl);
    plan.assert_change("fx_item.it[7]", Change::Update);
    assert_eq!(plan.events("planned_change").count(), 1);
    assert_eq!(api.pages_and_reads(), (1, 4));
    tf.abandon();
}
