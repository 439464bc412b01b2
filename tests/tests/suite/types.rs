//! Every row of the field table reaches the handler, and comes back.

use crate::{fixture, late, resource};
use serde_json::json;
use tfsdk_test::Change;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

const LEAST: &str = "text = \"t\"\ndemanded = \"d\"\n";

fn every_type_reaches_the_handler(host: Host) {
    let body = r#"
        aliased = "a"
        flag = false
        access = "rw"
        share = "007%"
        type = "renamed"
        small = 255
        single = 0.1
        path = "a/b"
        set = [1.5, 1.5]
        ordered_set = ["b", "a"]
        hashed_set = [-1]
        map = { k = [true, null] }
        hashed_map = { port = 80 }
        tuple = ["t", -2]
        anything = { list = [1, "x"] }
        address = "0:0:0:0:0:0:0:1"
        json = "\ufeff[ 1,\r\n 2 ]"
        wait = "1h30m"
        moment = "1970-01-01T01:00:05+01:00"
        point = { x = 1, label = null }
        grid = [[{ x = 2, label = "g" }]]
        login = { user = "u", password = "hunter2" }
        pin = 12
        url = "u"
        chosen = "by the user"
    "#;
    let mut tf = fixture(host);
    let applied = tf.apply(&resource("fx_types", &format!("{LEAST}{body}")));
    let seen = applied
        .value("fx_types.it", "seen")
        .as_str()
        .unwrap()
        .to_owned();
    for part in [
        r#"text: "t", aliased: Some("a"), demanded: Some("d"), flag: false, access: ReadWrite, share: Percent(7)"#,
        r#"list: [1, 2], kind: Some("renamed"), small: Some(255)"#,
        r#"single: Some(0.1), exact: None, path: Some("a/b"), set: Some(Set([1.5])), ordered_set: Some({"a", "b"})"#,
        r#"hashed_set: Some({-1}), map: Some({"k": [Some(true), None]}), hashed_map: Some({"port": 80})"#,
        r#"tuple: Some(("t", -2)), anything: Some(Dynamic { ty: Object({"list": Tuple([Number, String])})"#,
        "address: Some(Parsed(::1)), json: Some(Json([1, 2])), wait: Some(5400s), moment: Some(SystemTime { tv_sec: 5,",
        r#"point: Some(Point { x: 1, label: None }), grid: Some([[Point { x: 2, label: Some("g") }]])"#,
        r#"password: (sensitive) }), pin: Some(12), origin: Some(Url("u")), audit: Audit { owner: "nobody" }"#,
        r#"chosen: "by the user", absent: (unset)"#,
    ] {
        assert_contains(&seen, part);
    }
    applied
        .assert_value("fx_types.it", "address", "0:0:0:0:0:0:0:1")
        .assert_value("fx_types.it", "share", "007%");
    let shown = tf.run(&["show", "-no-color"]);
    assert_contains(&shown, "pin         = (sensitive value)");
    assert_lacks(&shown, "hunter2");
}

fn defaults_and_computed_values_fill_what_is_left_out(host: Host) {
    let (mut tf, hcl, it) = (fixture(host), resource("fx_types", LEAST), "fx_types.it");
    tf.plan(&hcl)
        .assert_value(it, "access", "read-only")
        .assert_value(it, "share", "5%")
        .assert_unknown(it, "chosen");
    tf.apply(&hcl)
        .assert_value(it, "chosen", "by the provider")
        .assert_value(it, "absent", json!(null))
        .assert_value(it, "points", json!([{"x": 7, "label": null}]));
    tf.try_validate(&resource("fx_types", "text = \"t\""))
        .assert_error(r#""demanded" is required"#);
}

fn values_that_do_not_fit_the_rust_type_fail_at_validate(host: Host) {
    let cases = [
        (
            "access",
            "\"read_only\"",
            r#"must be `"read-only"` or `"rw"`"#,
        ),
        ("share", "\"5\"", "not a valid Percent: it needs a % sign"),
        (
            "address",
            "\"nowhere\"",
            "not a valid IpAddr: invalid IP address syntax",
        ),
        ("json", "\"[1,\"", "invalid JSON"),
        ("wait", "\"soon\"", "expected a duration"),
        ("moment", "\"2030-01-31\"", "expected an RFC 3339 timestamp"),
        ("single", "1e39", "expected a number within"),
        ("list", "[1, null]", "`list[1]` must not be null"),
        ("exact", "1 / 0", "infinite number"),
        (
            "hashed_map",
            "{ port = -1 }",
            r#"`hashed_map["port"]` is invalid: expected a whole number from 0 to 65535"#,
        ),
    ];
    let body: String = cases
        .iter()
        .map(|(name, value, _)| format!("{name} = {value}\n"))
        .collect();
    let refused = fixture(host).try_validate(&resource("fx_types", &format!("{LEAST}{body}")));
    for (name, _, message) in cases {
        refused.assert_error_at(message, name);
    }
    assert_eq!(refused.errors().len(), cases.len());
}

const BLOCKS: &str = "needed { name = \"n\" }\nlist { name = \"l\" }\n";

fn all_five_block_modes(host: Host) {
    let (mut tf, it) = (fixture(host), "fx_blocks.it");
    tf.apply(&resource("fx_blocks", BLOCKS))
        .assert_value(it, "single", json!(null))
        .assert_value(it, "group", json!({"level": 3}))
        .assert_value(it, "set", json!([]))
        .assert_value(it, "map", json!({}));
    let more = "single { name = \"s\" }\ngroup { level = 9 }\nset { name = \"e\" }\nmap \"label\" { name = \"m\" }";
    let applied = tf.apply(&resource("fx_blocks", &format!("{BLOCKS}{more}")));
    applied
        .assert_change(it, Change::Update)
        .assert_value(it, "group.level", 9);
    for (path, owner) in [
        ("needed", "n"),
        ("single", "s"),
        ("list.0", "l"),
        ("set.0", "e"),
        ("map.label", "m"),
    ] {
        assert!(
            applied
                .value(it, &format!("{path}.id"))
                .as_str()
                .unwrap()
                .starts_with(owner)
        );
    }
    tf.try_validate(&resource("fx_blocks", "list { name = \"l\" }"))
        .assert_error("needed");
    tf.try_validate(&resource("fx_blocks", "needed { name = \"n\" }"))
        .assert_error("At least 1");
    let three = "set { name = \"1\" }\nset { name = \"2\" }\nset { name = \"3\" }";
    tf.try_validate(&resource("fx_blocks", &format!("{BLOCKS}{three}")))
        .assert_error("No more than 2");
}

fn blocks_may_hold_values_of_any_type(host: Host) {
    let loose = r#"
        loose { value = ["a", 1] }
        loose {
          value = terraform_data.late.output
          inner { value = true }
          inner { value = { x = "y" } }
        }
        loose {}
        loose_map "one" { value = 1 }
        loose_map "two" { value = "2" }
    "#;
    let (mut tf, it) = (fixture(host), "fx_blocks.it");
    let hcl = late("2.5") + &resource("fx_blocks", &format!("{BLOCKS}{loose}"));
    let applied = tf.apply(&hcl);
    applied
        .assert_value(it, "loose.1.value", 2.5)
        .assert_value(it, "loose.1.inner.1.value.x", "y");
    applied.assert_value(
        it,
        "loose_map",
        json!({"one": {"value": 1}, "two": {"value": "2"}}),
    );
    tf.apply(&hcl.replace("\"2\"", "[2]")).assert_value(
        it,
        "loose.0.id",
        applied.value(it, "loose.0.id"),
    );
}

fn foreign_serde_types_need_no_mirror(host: Host) {
    let (mut tf, it) = (fixture(host), "fx_foreign.it");
    let spec = |spec: &str| resource("fx_foreign", &format!("spec = {spec}"));
    tf.apply(&spec(r#"{ type = "FREE_TIER" }"#))
        .assert_value(it, "spec.replica_count", 3)
        .assert_value(
            it,
            "request",
            r#"{"replicaCount":3,"type":"FREE_TIER","labels":{},"healthCheck":null}"#,
        );
    let full = r#"{ type = "PAID", labels = { keepCase = "v" }, ports = [[80, 0.1]], health_check = { http_get = { path = "/" } } }"#;
    let request = r#"{"replicaCount":3,"type":"PAID","labels":{"keepCase":"v"},"healthCheck":{"HttpGet":{"path":"/"}},"ports":[[80,0.1]]}"#;
    tf.apply(&spec(full))
        .assert_value(it, "request", request)
        .assert_value(it, "copy.health_check.http_get.path", "/");
    tf.try_validate(&spec(
        r#"{ type = "Paid", replica_count = 10, health_check = {} }"#,
    ))
    .assert_error(r#"`spec.type` must be `"PAID"` or `"FREE_TIER"`"#)
    .assert_error("`spec.replica_count` must be at most 9")
    .assert_error("Set exactly one of `http_get` or `port`");
    assert_contains(
        tf.run(&["providers", "schema", "-json"]).stdout(),
        "How many to run.",
    );
}

fn protocol_5_refuses_by_name_what_it_cannot_express(host: Host) {
    let mut tf = fixture(host.over_protocol_5());
    let refused = tf
        .env("FX_RELEASE", "nested")
        .try_validate(&resource("fx_echo", ""));
    let said = refused
        .to_string()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert_contains(
        said,
        "Foreign::spec: `spec` is a nested attribute with computed, defaulted or write-only fields",
    );
}

fn a_resource_can_be_assembled_at_run_time(host: Host) {
    let (mut tf, it) = (fixture(host), "fx_table.it");
    tf.apply(&resource("fx_table", "name = \"t\"\nleft = 4"))
        .assert_value(it, "total", 5);
    tf.apply(&resource("fx_table", "name = \"t\"\nright = 9"))
        .assert_change(it, Change::Update)
        .assert_value(it, "total", 10);
    tf.try_validate(&resource("fx_table", "name = \"t\"\nright = 11"))
        .assert_error_at("at most 10", "right");
    tf.try_apply(&resource("fx_table", "name = \"mistyped\""))
        .assert_change(it, Change::Replace)
        .assert_error("`total`: expected a number, found a string")
        .assert_value(it, "name", "mistyped");
}

run_under!(both_clis_and_protocols:
    every_type_reaches_the_handler,
    defaults_and_computed_values_fill_what_is_left_out,
    all_five_block_modes,
    blocks_may_hold_values_of_any_type,
);
run_under!(both_clis:
    values_that_do_not_fit_the_rust_type_fail_at_validate,
    foreign_serde_types_need_no_mirror,
    protocol_5_refuses_by_name_what_it_cannot_express,
    a_resource_can_be_assembled_at_run_time,
);
