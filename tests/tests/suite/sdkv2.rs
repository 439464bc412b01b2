//! State and schemas as Go's SDKv2 has them.

use crate::{fixture, late, resource, take_calls};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, state};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

const IT: &str = "fx_database.it";
const BLOCKS: &str = r#"
backup {}
owner { role = "o" }
grant { role = "a" }
grant { role = "b" }
replica { role = "r" }
"#;

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "sdkv2");
    tf
}

fn database(more: &str) -> String {
    resource("fx_database", &format!("name = \"db\"\n{more}"))
}

/// Has `BLOCKS`, and a zero for everything else.
fn written_by_sdkv2(host: Host) -> Workspace {
    let mut tf = workspace(host);
    tf.apply(&database(BLOCKS));
    let grant = |role| json!({"role": role, "admin": false});
    let attributes = json!({
        "id": "db", "name": "db", "encoding": "", "encrypted": false, "size": 0, "port": "", "tags": {},
        "backup": [{"days": 0, "bucket": "", "job": "first"}],
        "owner": [grant("o")], "grant": [grant("a"), grant("b")], "replica": [grant("r")],
    });
    tf.rewrite_state(IT, 1, attributes);
    take_calls(&tf);
    tf
}

#[track_caller]
fn assert_no_change(tf: &mut Workspace, hcl: &str) {
    tf.plan(hcl).assert_no_changes();
    tf.run(&["plan", "-detailed-exitcode", "-refresh=false"])
        .assert_success();
}

fn a_stored_zero_is_no_change(host: Host) {
    let mut tf = written_by_sdkv2(host);
    assert_no_change(&mut tf, &database(BLOCKS));
    let blocks = BLOCKS
        .replace("{}", "{ days = 0 }")
        .replace("\"a\" }", "\"a\"\nadmin = false\n}")
        .replace("grant { role = \"a\"", "grant {\nrole = \"a\"");
    assert_no_change(
        &mut tf,
        &database(&format!(
            "encrypted = false\ntags = {{ a = null }}\n{blocks}"
        )),
    );
    // What refers to it must not change either.
    tf.apply(&(database(BLOCKS) + "output \"text\" { value = \"<${fx_database.it.encoding}>\" }"))
        .assert_output("text", "<>");
    assert_eq!(take_calls(&tf), [""; 0]);
}

fn a_real_change_still_counts(host: Host) {
    let mut tf = written_by_sdkv2(host);
    let edits = [
        (format!("encoding = \"UTF8\"\n{BLOCKS}"), Change::Replace),
        (format!("encrypted = true\n{BLOCKS}"), Change::Replace),
        (BLOCKS.replace("{}", "{ bucket = \"b\" }"), Change::Replace),
        (BLOCKS.replace("backup {}", ""), Change::Update),
        (BLOCKS.replace("\"b\"", "\"c\""), Change::Update),
        (format!("tags = {{ a = \"\" }}\n{BLOCKS}"), Change::Update),
    ];
    for (body, change) in edits {
        tf.plan(&database(&body)).assert_change(IT, change);
    }
    tf.apply(&database("encoding = \"UTF8\"\nsize = 2"));
    tf.plan(&database("encoding = \"UTF8\""))
        .assert_change(IT, Change::Update);
    tf.plan(&database("size = 2"))
        .assert_change(IT, Change::Replace);
}

fn handlers_get_only_the_zeros_that_were_written(host: Host) {
    let mut tf = written_by_sdkv2(host);
    let blocks = BLOCKS.replace("{}", "{ days = 7 }");
    tf.apply(&database(&format!(
        "encrypted = false\ntags = {{ a = null, b = \"1\" }}\n{blocks}"
    )))
    .assert_value(IT, "backup.0.job", "first");
    let calls = take_calls(&tf);
    assert_contains(&calls[0], r#"tags: Some({"b": "1"})"#);
    for object in &calls {
        assert_contains(
            object,
            "encoding: None, encrypted: Some(false), size: None, port: None",
        );
        assert_lacks(object, "admin: Some");
        assert_lacks(object, "bucket: Some");
    }
}

fn an_unknown_in_a_set_plans_consistently(host: Host) {
    let mut tf = written_by_sdkv2(host);
    let blocks = BLOCKS.replace("\"b\"", "terraform_data.late.output");
    tf.apply(&(late("\"b\"") + &database(&blocks)));
    assert_eq!(take_calls(&tf), [""; 0]);
}

fn a_plain_list_takes_blocks_or_is_filled_in(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&database(""))
        .assert_value(IT, "replica.0.role", "automatic")
        .assert_value(IT, "backup", json!([]));
    tf.apply(&database(
        "replica { role = \"a\" }\nreplica { role = \"b\" }",
    ))
    .assert_value(IT, "replica.1.role", "b");
    tf.plan(&database("")).assert_no_changes();
    tf.apply(&database("replica = []"))
        .assert_value(IT, "replica", json!([]));
    tf.try_validate(&database("backup {}\nbackup {}"))
        .assert_error("Too many backup blocks");
    tf.try_validate(&database("id = \"mine\""))
        .assert_error("cannot be configured");
}

fn a_hook_can_keep_an_argument_that_is_left_out(host: Host) {
    let (mut tf, group) = (workspace(host), |body| resource("fx_group", body));
    tf.apply(&group(r#"policies = ["a", "b"]"#));
    tf.apply(&group("external = true"))
        .assert_value("fx_group.it", "policies", json!(["a", "b"]));
    assert_eq!(take_calls(&tf), ["Some(2)"]);
    tf.apply(&group(""))
        .assert_value("fx_group.it", "policies", json!([]));
    assert_eq!(take_calls(&tf), ["None"]);
}

fn what_rust_creates_or_imports_has_the_zeros_of_sdkv2(host: Host) {
    let mut tf = workspace(host);
    let output =
        "output \"text\" { value = \"<${fx_database.it.encoding}${fx_database.it.size}>\" }";
    tf.apply(&(database(BLOCKS) + output))
        .assert_output("text", "<0>")
        .assert_value(IT, "tags", json!({}))
        .assert_value(IT, "backup.0.bucket", "")
        .assert_value(IT, "grant.0.admin", false);
    assert_contains(
        &take_calls(&tf)[0],
        "encoding: None, encrypted: None, size: None, port: None, tags: None",
    );

    let import = "import {\nto = fx_group.it\nid = \"a\"\n}";
    tf.apply(&(resource("fx_group", "") + import))
        .assert_value("fx_group.it", "external", false)
        .assert_value("fx_group.it", "policies", json!([]))
        .assert_value("fx_group.it", "password", Value::Null);
}

fn with_the_same_flags_a_zero_is_erased_in_place(host: Host) {
    let mut tf = workspace(host);
    let hcl = resource("fx_same_flags", "");
    tf.apply(&hcl);
    tf.rewrite_state("fx_same_flags.it", 0, json!({"id": "one", "encoding": ""}));
    tf.plan(&hcl)
        .assert_change("fx_same_flags.it", Change::Update);
    tf.apply(&hcl)
        .assert_value("fx_same_flags.it", "encoding", Value::Null);
}

#[test]
fn the_schema_is_as_sdkv2_would_have_it() {
    let mut tf = workspace(Host::TERRAFORM);
    let printed = tf
        .configure("")
        .run(&["providers", "schema", "-json"])
        .stdout();
    let schemas: Value = printed.parse().unwrap();
    let resources =
        &schemas["provider_schemas"]["registry.terraform.io/tests/fx"]["resource_schemas"];
    let blocks = &resources["fx_database"]["block"]["block_types"];
    for (name, mode) in [("backup", "list"), ("owner", "set")] {
        assert_eq!(
            (&blocks[name]["nesting_mode"], &blocks[name]["max_items"]),
            (&json!(mode), &json!(1))
        );
    }
    let flags = |name: &str| {
        let attribute = &resources["fx_same_flags"]["block"]["attributes"][name];
        ["optional", "computed"].map(|flag| attribute[flag] == true)
    };
    assert_eq!(
        (flags("id"), flags("encoding")),
        ([true, true], [true, false])
    );
}

#[test]
fn private_state_stays_as_sdkv2_reads_it() {
    const TIMEOUTS: &str = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0";
    let mut tf = written_by_sdkv2(Host::TERRAFORM);
    let mut stored = state(&tf);
    let private = json!({"schema_version": "1", TIMEOUTS: {"create": 1, "delete": 1}});
    stored["resources"][0]["instances"][0]["private"] =
        BASE64_STANDARD.encode(private.to_string()).into();
    tf.write("terraform.tfstate", stored.to_string());
    tf.apply(&database(&format!(
        "size = 1\n{BLOCKS}\ntimeouts {{ delete = \"2s\" }}"
    )));

    let instance = &state(&tf)["resources"][0]["instances"][0];
    let private = BASE64_STANDARD
        .decode(instance["private"].as_str().unwrap())
        .unwrap();
    let expected = json!({"schema_version": "1", TIMEOUTS: {"create": 1_200_000_000_000_u64, "delete": 2_000_000_000}});
    assert_eq!(serde_json::from_slice::<Value>(&private).unwrap(), expected);
    assert_eq!(
        instance["identity"],
        json!({"account": "main", "name": "db"})
    );
}

run_under!(both_clis_and_protocols: a_stored_zero_is_no_change);
run_under!(both_clis:
    a_real_change_still_counts,
    a_hook_can_keep_an_argument_that_is_left_out,
    what_rust_creates_or_imports_has_the_zeros_of_sdkv2,
    handlers_get_only_the_zeros_that_were_written,
    an_unknown_in_a_set_plans_consistently,
    a_plain_list_takes_blocks_or_is_filled_in,
    with_the_same_flags_a_zero_is_erased_in_place,
);
