//! Plans in which a value is written otherwise than in state, and what a checkpoint makes of elements.

use crate::{fixture, late, resource};
use serde_json::{Value, json};
use tfsdk_test::{Change, Outcome, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::run_under;

const LATE: &str = "terraform_data.late.output";

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "spellings");
    tf
}

fn block(kind: &str, name: &str, doc: &str) -> String {
    format!("{kind} {{\nname = {name}\ndoc = \"{doc}\"\n}}\n")
}

/// One resource for each kind of block, so that none hides a fault in another.
fn policies(body: impl Fn(&str) -> String) -> String {
    let policy = |kind| format!("resource \"fx_policy\" \"{kind}\" {{\n{}}}\n", body(kind));
    ["rule", "keyed", "listed", "note"].map(policy).concat()
}

fn a_moved_element_may_be_spelt_otherwise(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&policies(|kind| block(kind, "\"a\"", "[1,2]")));
    tf.apply(&policies(|kind| {
        block(kind, "\"z\"", "[]") + &block(kind, "\"a\"", "[1, 2]")
    }))
    .assert_change("fx_policy.rule", Change::Update);
}

fn an_unknown_may_stand_beside_another_spelling(host: Host) {
    let mut tf = workspace(host);
    let nested = |name: &str, doc: &str| {
        resource(
            "fx_policy",
            &format!("nested = [{{ name = {name}, doc = {doc:?} }}]"),
        )
    };
    // Under protocol 5 Terraform takes a nested attribute only whole.
    let respelt = if host.protocol == 5 {
        "[1,2]"
    } else {
        "[1, 2]"
    };
    tf.apply(&(policies(|kind| block(kind, "\"a\"", "[1,2]")) + &nested("\"a\"", "[1,2]")));
    let hcl =
        late("\"a\"") + &policies(|kind| block(kind, LATE, "[1, 2]")) + &nested(LATE, respelt);
    tf.apply(&hcl)
        .assert_value("fx_policy.rule", "rule.0.doc", "[1,2]")
        .assert_value("fx_policy.note", "note.0.doc", "[1,2]");
}

/// The limit that the manual states.
fn an_unknown_beside_another_spelling_in_one_attribute_needs_a_second_apply(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&resource("fx_policy", r#"docs = ["[1,2]", "3"]"#));
    let hcl = late("\"3\"") + &resource("fx_policy", &format!(r#"docs = ["[1, 2]", {LATE}]"#));
    tf.try_apply(&hcl).assert_error("inconsistent final plan");
    tf.plan(&hcl).assert_no_changes();
}

fn an_unknown_element_may_have_write_only_fields(host: Host) {
    let body = format!("users = [{LATE}]\nby_name = {{ a = {LATE} }}");
    workspace(host)
        .apply(&(late(r#"{ name = "ann", password = "p" }"#) + &resource("fx_team", &body)))
        .assert_value(
            "fx_team.it",
            "users.0",
            json!({"name": "ann", "password": null}),
        );
}

fn a_dynamic_value_survives_a_trip_through_json(host: Host) {
    let values = [
        r#"tolist(["a"])"#,
        r#"toset(["b", "a"])"#,
        r#"{ k = tomap({ a = tolist([]) }), n = tostring(null) }"#,
        "[1 / 11, 0.9998999999999999]",
    ];
    let one =
        |(index, value)| format!("resource \"fx_rebuilt\" \"r{index}\" {{ value = {value} }}\n");
    let hcl: String = values.iter().enumerate().map(one).collect();
    let mut tf = workspace(host);
    tf.apply(&hcl);
    // Another type for the same contents is stored, but replaces nothing. Other contents do.
    tf.apply(
        &hcl.replace(r#"tolist(["a"])"#, r#"["a"]"#)
            .replace("\"b\"", "\"c\""),
    )
    .assert_change("fx_rebuilt.r0", Change::Update)
    .assert_change("fx_rebuilt.r1", Change::Replace);
}

fn elements_that_mean_the_same_may_merge(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&resource("fx_rebuilt", r#"addresses = ["::1", "::0:1"]"#))
        .assert_value("fx_rebuilt.it", "addresses", json!(["::0:1", "::1"]));
    tf.plan(&resource("fx_rebuilt", r#"addresses = ["::1"]"#))
        .assert_no_changes();
    tf.plan(&resource("fx_rebuilt", r#"addresses = ["::1", "::2"]"#))
        .assert_change("fx_rebuilt.it", Change::Replace);
}

fn a_checkpoint_changes_the_element_that_it_names(host: Host) {
    let port =
        |name: &str, number: u16| format!("port {{\nname = {name:?}\nnumber = {number}\n}}\n");
    let numbers = |outcome: &Outcome| -> Vec<Value> {
        let ports = outcome.value("fx_stepwise.it", "port");
        ports
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["name"], it["number"]]))
            .collect()
    };
    let mut tf = workspace(host);
    let created = tf.apply(&resource("fx_stepwise", &(port("a", 1) + &port("b", 2))));

    let moved = tf.try_apply(&resource("fx_stepwise", &port("b", 20)));
    assert_eq!(
        numbers(moved.assert_error("the rest failed")),
        [json!(["a", 1]), json!(["b", 20])]
    );
    moved.assert_value(
        "fx_stepwise.it",
        "port.1.id",
        created.value("fx_stepwise.it", "port.1.id"),
    );

    let entry = "entry \"k\" {\nname = \"e\"\nnumber = 5\n}\n";
    let inserted = tf.try_apply(&resource(
        "fx_stepwise",
        &(port("z", 9) + &port("a", 10) + entry),
    ));
    assert_eq!(
        numbers(&inserted),
        [json!(["z", 9]), json!(["a", 1]), json!(["b", 20])]
    );
    inserted
        .assert_value("fx_stepwise.it", "port.0.id", "new")
        .assert_value("fx_stepwise.it", "entry.k.number", 5);

    let removed = tf.try_apply(&resource("fx_stepwise", &port("z", 9)));
    removed.assert_value("fx_stepwise.it", "entry", json!({}));
}

fn an_element_that_sets_nothing_takes_no_other_elements_place(host: Host) {
    let server = "server {\ndisk { zone = \"z\" }\n}";
    let mut tf = workspace(host);
    tf.apply(&resource("fx_fleet", server));
    tf.plan(&resource("fx_fleet", &format!("server {{}}\n{server}")))
        .assert_change("fx_fleet.it", Change::Update);
}

fn a_key_that_is_spelt_otherwise_keeps_its_id_beside_an_unknown(host: Host) {
    let mesh = |address: &str, note: &str| {
        resource(
            "fx_mesh",
            &format!("peer {{\naddress = {address:?}\nnote = {note}\n}}"),
        )
    };
    let mut tf = workspace(host);
    tf.apply(&mesh("::1", "\"old\""));
    let hcl = late("\"new\"") + &mesh("::0:1", LATE);
    tf.plan(&hcl).assert_value("fx_mesh.it", "peer.0.id", "p1");
    tf.apply(&hcl)
        .assert_value("fx_mesh.it", "peer.0.address", "::1");
}

fn an_element_is_known_again_after_its_numbers_were_rounded(host: Host) {
    workspace(host)
        .apply(&resource("fx_rebuilt", "item { value = [1 / 3] }"))
        .assert_change("fx_rebuilt.it", Change::Create);
}

fn a_checkpoint_records_one_element_of_a_collection_that_is_null_on_one_side(host: Host) {
    let stepwise = |more: &str| {
        resource(
            "fx_stepwise",
            &format!("port {{\nname = \"a\"\nnumber = 1\n}}\n{more}"),
        )
    };
    let mut tf = workspace(host);
    tf.apply(&stepwise(r#"labels = { k = "1", other = "2" }"#));
    tf.try_apply(&stepwise(r#"names = ["x", "y"]"#))
        .assert_value("fx_stepwise.it", "names", json!(["x"]))
        .assert_value("fx_stepwise.it", "labels", json!({"other": "2"}));
}

run_under!(both_clis_and_protocols: a_moved_element_may_be_spelt_otherwise, an_unknown_may_stand_beside_another_spelling);
run_under!(both_clis:
    a_checkpoint_records_one_element_of_a_collection_that_is_null_on_one_side,
    an_element_is_known_again_after_its_numbers_were_rounded,
    a_key_that_is_spelt_otherwise_keeps_its_id_beside_an_unknown,
    an_element_that_sets_nothing_takes_no_other_elements_place,
    an_unknown_beside_another_spelling_in_one_attribute_needs_a_second_apply,
    an_unknown_element_may_have_write_only_fields,
    a_dynamic_value_survives_a_trip_through_json,
    elements_that_mean_the_same_may_merge,
    a_checkpoint_changes_the_element_that_it_names,
);
