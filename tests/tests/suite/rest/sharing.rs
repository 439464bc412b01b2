//! A reply is used for several objects only where each would have got the same.

use super::patterns::workspace;
use super::store::Store;
use crate::resource;
use serde_json::json;
use tfsdk_test::Change;
use tfsdk_tests::mock::Answer;

/// It keeps each object under its path and its `?zone=…`, and lists those of one zone.
fn zoned() -> Store {
    Store::start(|asked, objects| {
        let (path, query) = asked.target.split_once('?')?;
        if asked.method == "PUT" {
            let mut body = asked.json();
            body["name"] = path.rsplit('/').next().into();
            objects.0.insert(asked.target.clone(), body.clone());
            return Some(Answer::json(201, body));
        }
        let zone = query.split('&').next()?;
        let of_zone = objects.0.iter().filter(|(at, _)| at.ends_with(zone));
        let is_list = path.matches('/').count() == 1;
        is_list.then(|| Answer::json(200, of_zone.map(|(_, it)| it.clone()).collect()))
    })
}

/// Six names in each of the zones `a` and `b`, all with texts of their own.
fn in_two_zones(type_name: &str) -> String {
    let arguments = "count = 12\nzone = count.index < 6 ? \"a\" : \"b\"\nname = \"n${count.index % 6}\"\ntext = \"t${count.index}\"";
    resource(type_name, arguments)
}

#[test]
fn lists_that_differ_only_in_their_query_are_kept_apart() {
    let (api, hcl) = (zoned(), in_two_zones("fx_record"));
    let mut tf = workspace(&api.mock.url);
    tf.try_apply(&hcl).assert_success();
    api.mock.asked();
    tf.plan(&hcl).assert_no_changes();
    assert_eq!(api.mock.asked().len(), 2);

    api.objects().0.remove("/records/n0?zone=b");
    let plan = tf.plan(&hcl);
    plan.assert_change("fx_record.it[6]", Change::Create);
    assert_eq!(plan.events("planned_change").count(), 1);
    tf.abandon();
}

#[test]
fn a_list_that_is_not_told_a_field_of_the_read_does_not_answer_for_it() {
    let (api, hcl) = (zoned(), in_two_zones("fx_machine"));
    let mut tf = workspace(&api.mock.url);
    tf.try_apply(&hcl).assert_success();
    api.objects().0.remove("/machines/n0?zone=b");
    let plan = tf.plan(&hcl);
    plan.assert_change("fx_machine.it[6]", Change::Create);
    assert_eq!(plan.events("planned_change").count(), 1);
    tf.abandon();
}

#[test]
fn a_name_that_was_released_in_one_zone_is_not_taken_from_somebody_in_another() {
    let api = zoned();
    let theirs = json!({"name": "n", "text": "theirs"});
    api.put("/machines/n?zone=b", theirs.clone());
    let machine = |zone| {
        let arguments = format!("zone = \"{zone}\"\nname = \"n\"\ntext = \"ours\"");
        resource("fx_machine", &arguments)
    };
    let mut tf = workspace(&api.mock.url);
    tf.apply(&machine("a"));
    tf.try_apply(&machine("b")).assert_error("already");
    assert_eq!(api.get("/machines/n?zone=b"), theirs);
}

#[test]
fn a_handler_that_polls_gets_a_new_list_each_time() {
    let mut lists_since_create = 0;
    let api = Store::start(move |asked, objects| {
        (asked.line() == "GET /builds").then(|| {
            lists_since_create += objects.0.len();
            let mut builds = Vec::from_iter(objects.0.values().cloned());
            for build in &mut builds {
                build["is_done"] = (lists_since_create > 5).into();
            }
            Answer::json(200, builds.into())
        })
    });
    let mut tf = workspace(&api.mock.url);
    tf.apply(&resource("fx_build", "name = \"b\""));
    assert_eq!(super::store::stored(&tf)["is_done"], true);
}

#[test]
fn a_refresh_that_polls_gets_a_new_list_each_time() {
    let mut lists = 0;
    let api = Store::start(move |asked, objects| {
        let is_scanning = objects.0.contains_key("/scanning");
        (asked.line() == "GET /scans").then(|| {
            lists += usize::from(is_scanning);
            let scans = objects.0.iter().filter(|(at, _)| at.starts_with("/scans/"));
            let mut scans = Vec::from_iter(scans.map(|(_, it)| it.clone()));
            for scan in &mut scans {
                scan["is_busy"] = (is_scanning && lists < 3).into();
            }
            Answer::json(200, scans.into())
        })
    });
    let hcl = resource("fx_scan", "name = \"s\"");
    let mut tf = workspace(&api.mock.url);
    tf.apply(&hcl);
    api.put("/scanning", json!({}));
    api.mock.asked();
    tf.plan(&hcl).assert_no_changes();
    assert_eq!(api.mock.lines(), ["GET /scans"; 3]);
    tf.abandon();
}

#[test]
fn writes_side_by_side_do_not_keep_a_list_from_showing_that_a_name_is_free() {
    let api = zoned();
    let arguments = "count = 80\nzone = \"a\"\nname = \"n${count.index}\"\ntext = \"t\"";
    let mut tf = workspace(&api.mock.url);
    tf.apply(&resource("fx_record", arguments));
    assert_eq!(api.objects().0.len(), 80);
}

#[test]
fn objects_that_are_gone_share_the_listings_that_show_it() {
    let (api, hcl) = (zoned(), in_two_zones("fx_record"));
    let mut tf = workspace(&api.mock.url);
    tf.apply(&hcl);
    let is_kept = |at: &str| at.ends_with("zone=a") || at.contains("n0");
    api.objects().0.retain(|at, _| is_kept(at));
    api.mock.asked();
    assert_eq!(tf.plan(&hcl).events("planned_change").count(), 5);
    // One for the first zone. For the other, two listings and a try at the second page of each.
    assert_eq!(api.mock.asked().len(), 5);
    tf.abandon();
}

#[test]
fn the_entries_of_a_parent_are_refreshed_from_one_read_of_it() {
    let api = Store::plain();
    api.put("/firewalls/f", json!({"name": "f"}));
    let arguments = "count = 30\nfirewall = \"f\"\nport = count.index + 1\ncomment = \"a\"";
    let hcl = resource("fx_rule", arguments);
    let mut tf = workspace(&api.mock.url);
    tf.apply(&hcl);
    api.mock.asked();
    tf.plan(&hcl).assert_no_changes();
    assert_eq!(api.mock.lines(), ["GET /firewalls/f"; 5]);

    let rules = |ports: &mut dyn Iterator<Item = u16>| {
        let rules = Vec::from_iter(ports.map(|port| json!({"port": port, "comment": "b"})));
        api.put("/firewalls/f", json!({"name": "f", "rules": rules}));
    };
    rules(&mut (1..=20));
    let plan = tf.plan(&hcl);
    (0..20).for_each(|it| _ = plan.assert_change(&format!("fx_rule.it[{it}]"), Change::Update));
    (20..30).for_each(|it| _ = plan.assert_change(&format!("fx_rule.it[{it}]"), Change::Create));

    rules(&mut (1..=30).chain(1..=30));
    let refused = tf.try_plan(&hcl);
    refused.assert_error("several entries");
    assert_eq!(refused.events("refresh_complete").count(), 0);
    tf.abandon();
}
