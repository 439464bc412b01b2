//! Plans that other SDKs get wrong. Every `apply` also asserts that the next plan is empty.

use crate::{fixture, late, resource, take_calls};
use serde_json::{Value, json};
use tfsdk_test::{Change, Outcome};
use tfsdk_tests::host::{Host, state};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

const COLLECTIONS: [&str; 5] = ["keyed_list", "keyed_set", "map", "plain_list", "plain_set"];
const RESOURCES: [&str; 2] = ["fx_in_attributes.it", "fx_in_blocks.it"];

/// The same elements, given as a name and further arguments, in every kind of collection: as
/// attributes and as blocks, at the top and inside a set.
fn everywhere(top: &str, elements: &[(&str, &str)]) -> String {
    let (mut attributes, mut blocks) = (String::new(), String::new());
    for collection in COLLECTIONS {
        let is_map = collection == "map";
        let mut items = String::new();
        for (name, more) in elements {
            let (body, label) = (
                format!("{{\nname = \"{name}\"\n{more}\n}}"),
                format!("\"{name}\""),
            );
            items += &if is_map {
                format!("{label} = {body},")
            } else {
                format!("{body},")
            };
            blocks += &format!("{collection} {} {body}\n", if is_map { &label } else { "" });
        }
        attributes += &if is_map {
            format!("map = {{{items}}}\n")
        } else {
            format!("{collection} = [{items}]\n")
        };
    }
    resource(
        "fx_in_attributes",
        &format!("{top}\n{attributes}parent = [{{\nname = \"p\"\n{attributes}}}]"),
    ) + &resource(
        "fx_in_blocks",
        &format!("{top}\n{blocks}parent {{\nname = \"p\"\n{blocks}}}"),
    )
}

/// The element of that name in each place of [`everywhere`], with the collection that it is in.
fn each(outcome: &Outcome, name: &str) -> Vec<(&'static str, Value)> {
    let holders = RESOURCES
        .iter()
        .flat_map(|address| ["", "parent.0"].map(|path| outcome.value(address, path)));
    let found = holders.flat_map(|holder| {
        COLLECTIONS.map(|collection| match &holder[collection] {
            Value::Array(items) => (
                collection,
                items
                    .iter()
                    .find(|item| item["name"] == name)
                    .unwrap()
                    .clone(),
            ),
            map => (collection, map[name].clone()),
        })
    });
    found.collect()
}

fn ids(outcome: &Outcome, name: &str) -> Vec<Option<String>> {
    each(outcome, name)
        .iter()
        .map(|(_, element)| element["id"].as_str().map(str::to_owned))
        .collect()
}

#[track_caller]
fn assert_both(outcome: &Outcome, change: Change) {
    RESOURCES
        .iter()
        .for_each(|address| _ = outcome.assert_change(address, change));
}

fn defaults_in_sets_do_not_flip(host: Host) {
    let (mut tf, hcl) = (
        fixture(host),
        everywhere("", &[("x", "a = true"), ("y", "b = true")]),
    );
    tf.apply(&hcl);
    let again = tf.apply(&hcl);
    for (name, a, b) in [("x", true, false), ("y", false, true)] {
        each(&again, name).iter().for_each(|(_, element)| {
            assert_eq!((&element["a"], &element["b"]), (&json!(a), &json!(b)))
        });
    }
}

fn kept_values_come_from_the_same_element(host: Host) {
    let mut tf = fixture(host);
    let first = tf.apply(&everywhere("", &[("a", ""), ("b", "")]));
    assert_eq!(
        ids(&tf.plan(&everywhere("", &[("b", ""), ("a", "")])), "b"),
        ids(&first, "b")
    );
    assert_eq!(
        ids(&tf.plan(&everywhere("", &[("b", "")])), "b"),
        ids(&first, "b")
    );
    // Without a key, an edited element cannot be told from a new one.
    let edited = tf.plan(&everywhere("", &[("b", "a = true")]));
    for ((collection, element), own) in each(&edited, "b").iter().zip(ids(&first, "b")) {
        assert_eq!(
            element["id"].as_str(),
            own.as_deref().filter(|_| !collection.starts_with("plain")),
            "{collection}"
        );
    }
}

fn a_new_element_keeps_nothing_and_an_existing_null_stays(host: Host) {
    let mut tf = fixture(host);
    let first = tf.apply(&everywhere("", &[("a", "")]));
    let hcl = everywhere("", &[("a", ""), ("b", "")]);
    let planned = tf.plan(&hcl);
    assert_eq!(ids(&planned, "a"), ids(&first, "a"));
    assert!(
        each(&planned, "a")
            .iter()
            .all(|(_, a)| a.get("never") == Some(&Value::Null) && a.get("revision").is_none())
    );
    assert!(
        each(&planned, "b")
            .iter()
            .all(|(_, b)| b.get("id").is_none() && b.get("never").is_none())
    );
    assert_both(&tf.apply(&hcl), Change::Update);
}

fn an_unrelated_edit_does_not_replace(host: Host) {
    let mut tf = fixture(host);
    let first = tf.apply(&everywhere("", &[("a", "kind = \"k\""), ("b", "")]));
    let edited = tf.plan(&everywhere(
        "description = \"new\"",
        &[("c", ""), ("a", "kind = \"k\"\nb = true")],
    ));
    assert_both(&edited, Change::Update);
    edited.assert_value(RESOURCES[0], "zone", first.value(RESOURCES[0], "zone"));

    let unchanged = [("a", "kind = \"k\""), ("b", "")];
    assert_both(
        &tf.plan(&(late("\"z\"") + &everywhere("zone = terraform_data.late.output", &unchanged))),
        Change::Replace,
    );
    for changed in [
        &[("a", "kind = \"other\""), ("b", "")][..],
        &[("b", "")],
        &[unchanged[0], ("b", "zone = \"z\"")],
    ] {
        assert_both(&tf.plan(&everywhere("", changed)), Change::Replace);
    }
}

fn no_endless_known_after_apply(host: Host) {
    let mut tf = fixture(host);
    tf.apply(&everywhere("", &[]))
        .assert_value(RESOURCES[0], "members", json!(["root"]));
    tf.plan(&everywhere("a = false\nmembers = [\"root\"]", &[]))
        .assert_no_changes();
    tf.plan(&everywhere("a = true", &[]))
        .assert_unknown(RESOURCES[0], "revision");
}

fn computed_values_stay_with_their_parent_in_a_set(host: Host) {
    let parents = |names: &[&str]| {
        let parent = |name: &&str| {
            format!("parent {{\nname = \"{name}\"\nplain_list {{ name = \"child\" }}\n}}\n")
        };
        resource(
            "fx_in_blocks",
            &names.iter().map(parent).collect::<String>(),
        )
    };
    let id_under = |outcome: &Outcome, name: &str| {
        let parents = outcome.value(RESOURCES[1], "parent");
        parents
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == name)
            .unwrap()["plain_list"][0]["id"]
            .clone()
    };
    let mut tf = fixture(host);
    let (first, second) = (
        tf.apply(&parents(&["p", "q"])),
        tf.apply(&parents(&["a", "q"])),
    );
    assert_eq!(id_under(&first, "q"), id_under(&second, "q"));
    assert_ne!(id_under(&first, "p"), id_under(&second, "a"));
}

fn null_and_empty_keep_the_configured_spelling(host: Host) {
    let tags = |tags: &str| {
        resource(
            "fx_remote",
            &format!("tags = {tags}\ninner {{\nname = \"i\"\ntags = {tags}\n}}"),
        )
    };
    let (mut tf, it) = (fixture(host), "fx_remote.it");
    for (answer, configured) in [
        ("null", "null"),
        ("[]", "null"),
        ("[]", "[]"),
        ("null", "[]"),
    ] {
        tf.write("remote.json", format!(r#"{{"tags": {answer}}}"#));
        let expected: Value = configured.parse().unwrap();
        tf.apply(&tags(configured))
            .assert_value(it, "tags", expected.clone())
            .assert_value(it, "inner.0.tags", expected);
    }
    tf.write("remote.json", "{}");
    tf.apply(&tags(r#"["x"]"#));
    tf.write("remote.json", r#"{"tags": []}"#);
    tf.plan(&tags(r#"["x"]"#))
        .assert_drift(it)
        .assert_change(it, Change::Update);
}

fn blocks_over_an_unknown_wait(host: Host) {
    let listeners = |ports: &str| {
        let block = "for_each = terraform_data.late.output\ncontent {\nname = \"n${listener.key}\"\nport = listener.value\n}";
        late(ports)
            + &resource(
                "fx_rules",
                &format!("host = \"h\"\nlow = 1\ndynamic \"listener\" {{\n{block}\n}}"),
            )
    };
    let mut tf = fixture(host);
    tf.apply(&listeners("[80, 81]"))
        .assert_value("fx_rules.it", "listener.1.port", 81);
    tf.plan(&listeners("[2000]"));
    tf.try_apply(&listeners("[2000]"))
        .assert_error("`listener[0].port` must be at most 1024");
}

fn equal_by_meaning_is_no_change(host: Host) {
    let (mut tf, it) = (fixture(host), "fx_remote.it");
    tf.write(
        "remote.json",
        r#"{"policy": {"a": 1, "b": [2]}, "host": "EXAMPLE.com", "document": ["x"], "text": "e\u0301"}"#,
    );
    let policy = r#"policy = "{ \"b\": [2],\n \"a\": 1 }""#;
    let body =
        format!("{policy}\nhost = \"example.com\"\ndocument = tolist([\"x\"])\ntext = \"\\u00e9\"");
    let hcl = resource("fx_remote", &body);
    tf.apply(&format!("{hcl}import {{\nto = {it}\nid = \"1\"\n}}"))
        .assert_change(it, Change::None);
    for (from, to) in [
        ("[2]", "[3]"),
        ("example", "sample"),
        ("\"x\"", "\"y\""),
        ("\\u00e9", "\\u00c9"),
    ] {
        tf.plan(&hcl.replace(from, to))
            .assert_change(it, Change::Update);
    }
    let nested = resource(
        "fx_remote",
        &format!("{body}\ninner {{\nname = \"i\"\n{policy}\n}}"),
    );
    tf.apply(&nested)
        .assert_value(it, "inner.0.policy", "{ \"b\": [2],\n \"a\": 1 }");
    tf.plan(&nested.replace("{ \\\"b", "{\\\"b"))
        .assert_no_changes();
}

fn a_respelt_value_survives_an_unknown_that_turns_out_unchanged(host: Host) {
    let remote = |generation: u8, policy: &str, document: &str| {
        let body = format!(
            "text = terraform_data.it.output\ndocument = {document}\ninner {{\nname = \"i\"\npolicy = {policy:?}\n}}"
        );
        resource(
            "terraform_data",
            &format!("input = \"same\"\ntriggers_replace = {generation}"),
        ) + &resource("fx_remote", &body)
    };
    let mut tf = fixture(host);
    tf.apply(&remote(1, "[1]", "[1]"));
    tf.apply(&remote(2, "[ 1 ]", "tolist([1])")).assert_value(
        "fx_remote.it",
        "inner.0.policy",
        "[1]",
    );
}

fn elements_that_differ_only_in_what_they_leave_open_are_told_apart(host: Host) {
    let twins = "plain_set = [{ name = \"a\" }, { name = \"a\", zone = \"x\" }]";
    let many = |zone: &str| {
        let list = format!(
            "concat([for n in range(500) : {{ name = \"n\", zone = n < 250 ? \"x\" : {zone:?} }}], [{{ name = \"n\" }}])"
        );
        resource("fx_in_attributes", &format!("{twins}\nplain_list = {list}"))
    };
    let mut tf = fixture(host);
    tf.apply(&many("y"));
    tf.plan(&many("x"))
        .assert_change(RESOURCES[0], Change::Replace);
}

fn a_resource_with_no_update_takes_what_is_no_real_change(host: Host) {
    let (mut tf, it) = (fixture(host), "fx_frozen.it");
    tf.env("FX_RELEASE", "no-update");
    let frozen = |more: &str| resource("fx_frozen", &format!("seed = \"s\"\ntags = []\n{more}"));
    tf.apply(&format!(
        "{}import {{\nto = {it}\nid = \"7\"\n}}",
        frozen("")
    ))
    .assert_change(it, Change::Update)
    .assert_value(it, "id", "7");
    tf.try_apply(&frozen("forgotten = 1"))
        .assert_error("it must implement `update`");
}

fn numbers_do_not_change_in_transit(host: Host) {
    let numbers = [
        ("floats", "tolist([1 - 0.99, 100 / 3, 0.1, pow(0.1, 2)])"),
        ("huge", "9223372036854775808"),
        ("exact", "1e400"),
        ("single", "1 / 3"),
        ("set", "toset([2 / 3, 0.7])"),
    ];
    let body: String = numbers
        .iter()
        .map(|(name, value)| format!("{name} = {value}\n"))
        .collect();
    let checks: Vec<_> = numbers
        .iter()
        .map(|(name, value)| format!("fx_types.it.{name} == {value}"))
        .collect();
    let types = |body: &str| {
        resource(
            "fx_types",
            &format!("text = \"t\"\ndemanded = \"d\"\n{body}"),
        )
    };
    let mut tf = fixture(host);
    let seen = "strcontains(fx_types.it.seen, \"huge: Some(9223372036854775808), floats: Some([0.01, 33.333333333333336, 0.1,\")";
    tf.apply(&format!(
        "{}output \"same\" {{ value = [{}, {seen}] }}",
        types(&body),
        checks.join(", ")
    ))
    .assert_output("same", vec![true; 6]);
    for bad in ["300", "1.5"] {
        tf.try_validate(&types(&format!("small = {bad}")))
            .assert_error_at("a whole number from 0 to 255", "small");
    }
}

fn faulty(script: &str, more: &str) -> String {
    resource("fx_faulty", &format!("script = \"{script}\"\n{more}"))
}

fn a_failed_create_leaves_no_orphan(host: Host) {
    let timeout = "timeouts { create = \"100ms\" }";
    for (ending, more, message) in [
        ("fail", "", "disk on fire"),
        ("panic", "", "out of cheese"),
        ("wait", timeout, "within 100ms"),
    ] {
        let mut tf = fixture(host);
        tf.try_apply(&faulty(&format!("id checkpoint {ending}"), more))
            .assert_error(message);
        let instance = &state(&tf)["resources"][0]["instances"][0];
        assert_eq!(
            (&instance["status"], &instance["attributes"]["id"]),
            (&json!("tainted"), &json!("i-123"))
        );
    }
    let mut tf = fixture(host);
    let failed = tf.try_apply(&faulty("id issue fail", ""));
    assert_contains(&failed, "Known so far:\n  id = \"i-123\"");
    assert_lacks(&failed, "issued =");
    assert_eq!(state(&tf)["resources"][0]["instances"][0], Value::Null);
}

fn a_failed_update_is_not_recorded_as_done(host: Host) {
    let (mut tf, it, new) = (
        fixture(host),
        "fx_faulty.it",
        "first = \"new\"\nsecond = \"new\"",
    );
    tf.apply(&faulty("id", "first = \"old\"\nsecond = \"old\""));
    for (script, first, etag) in [
        ("etag fail", "old", None),
        ("etag checkpoint fail", "old", Some("e2")),
        ("infinity checkpoint fail", "old", Some("e2")),
        ("checkpoint-first checkpoint panic", "new", Some("e2")),
    ] {
        let failed = tf.try_apply(&faulty(script, new));
        assert_eq!(failed.errors().len(), 1, "{failed}");
        failed
            .assert_value(it, "first", first)
            .assert_value(it, "second", "old")
            .assert_value(it, "etag", etag);
    }
    tf.apply(&faulty("id", new))
        .assert_change(it, Change::Update);
}

fn timeouts_stay_out_of_the_model(host: Host) {
    let (mut tf, it) = (fixture(host), "fx_remote.it");
    tf.apply(&format!(
        "{}import {{\nto = {it}\nid = \"1\"\n}}",
        resource("fx_remote", "")
    ))
    .assert_change(it, Change::None);
    for body in [
        "timeouts { create = \"1m\" }",
        "timeouts { create = \"2m\" }",
        "",
    ] {
        tf.apply(&resource("fx_remote", body))
            .assert_change(it, Change::Update);
    }
    assert!(take_calls(&tf).iter().all(|call| call == "read"));
}

fn a_new_field_does_not_break_old_state(host: Host) {
    let (mut tf, it, disk) = (fixture(host), "fx_growing.it", "disk { name = \"d\" }");
    tf.env("FX_RELEASE", "old").apply(&resource(
        "fx_growing",
        &format!("name = \"n\"\ndropped = \"x\"\n{disk}"),
    ));
    tf.env("FX_RELEASE", "new")
        .plan(&resource("fx_growing", &format!("name = \"n\"\n{disk}")))
        .assert_no_changes();
    tf.apply(&resource(
        "fx_growing",
        &format!("name = \"edited\"\n{disk}"),
    ))
    .assert_change(it, Change::Update)
    .assert_value(it, "disk.0.tier", "standard");
}

run_under!(both_clis:
    defaults_in_sets_do_not_flip,
    kept_values_come_from_the_same_element,
    a_new_element_keeps_nothing_and_an_existing_null_stays,
    an_unrelated_edit_does_not_replace,
    no_endless_known_after_apply,
    computed_values_stay_with_their_parent_in_a_set,
    null_and_empty_keep_the_configured_spelling,
    blocks_over_an_unknown_wait,
    equal_by_meaning_is_no_change,
    a_respelt_value_survives_an_unknown_that_turns_out_unchanged,
    elements_that_differ_only_in_what_they_leave_open_are_told_apart,
    a_resource_with_no_update_takes_what_is_no_real_change,
    numbers_do_not_change_in_transit,
    a_failed_create_leaves_no_orphan,
    a_failed_update_is_not_recorded_as_done,
    timeouts_stay_out_of_the_model,
    a_new_field_does_not_break_old_state,
);
