//! `schema`, in both formats, and `--breaking-since`.

use crate::{by_hand, finish, fixture, succeed};
use serde_json::{Value, json};
use tfsdk_test::Workspace;
use tfsdk_tests::assert_contains;
use tfsdk_tests::host::Host;

fn schema(tf: &Workspace, arguments: &[&str]) -> Value {
    // The fixture prints a line of its own first.
    succeed(&mut by_hand(tf, &[&["schema"], arguments].concat()))
        .split_once('\n')
        .unwrap()
        .1
        .parse()
        .unwrap()
}

fn assert_same(ours: &Value, theirs: &Value, path: &str) {
    match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) => a
            .keys()
            .chain(b.keys())
            .for_each(|key| assert_same(&ours[key], &theirs[key], &format!("{path}.{key}"))),
        _ => assert_eq!(ours, theirs, "{path}"),
    }
}

#[test]
fn is_what_terraform_prints() {
    let mut tf = fixture(Host::TERRAFORM);
    let theirs = tf
        .configure("")
        .run(&["providers", "schema", "-json"])
        .assert_success()
        .stdout()
        .parse()
        .unwrap();
    let mut ours = schema(&tf, &[]);
    ours.as_object_mut().unwrap().remove("tfsdk").unwrap();
    assert_same(&ours, &theirs, "");
}

#[test]
fn the_json_schema_agrees_with_terraform() {
    let mut tf = fixture(Host::TERRAFORM);
    let validator = jsonschema::validator_for(&schema(&tf, &["--format", "json-schema"])).unwrap();
    let table = |body: Value| json!({"resource": {"fx_table": {"it": body}}});
    let blocks = |name: &str, body: Value| json!({"resource": {"fx_blocks": {"it": {"needed": {"name": "n"}, "list": [{"name": "l"}], name: body}}}});
    let cases = [
        (
            true,
            table(json!({"name": "t", "left": 3, "right": "4", "//": "a comment"})),
        ),
        (
            true,
            table(
                json!({"name": 5, "left": "${1 + count.index}", "right": null, "count": 2, "lifecycle": {"prevent_destroy": true}}),
            ),
        ),
        (
            true,
            json!({"resource": [{"terraform_data": {"it": {"input": 1}}}, {"fx_echo": [{"it": [{"input": {"any": []}}]}]}]}),
        ),
        (
            true,
            json!({"provider": {"fx": [{"region": "south"}, {"alias": "b"}]}, "data": {"fx_info": {"it": {}}}}),
        ),
        (
            true,
            json!({"action": {"fx_steps": {"it": {"config": {"steps": ["a"]}}}}}),
        ),
        (true, blocks("map", json!({"label": {"name": "m"}}))),
        (
            true,
            blocks(
                "dynamic",
                json!({"set": {"for_each": "${[1]}", "content": {"name": "${set.value}"}}}),
            ),
        ),
        (false, table(json!({"name": "t", "lefft": 3}))),
        (false, table(json!({"left": 3}))),
        (false, table(json!({"name": "t", "left": 11}))),
        (false, table(json!({"name": "t", "left": "many"}))),
        (false, table(json!({"name": "t", "total": 1}))),
        (false, json!({"resource": {"fx_tabel": {"it": {}}}})),
        (
            false,
            json!({"provider": {"fx": {"region": "west"}}, "data": {"fx_info": {"it": {}}}}),
        ),
        (
            false,
            json!({"ephemeral": {"fx_lease": {"it": {"nmae": "n"}}}}),
        ),
        (
            false,
            blocks("map", json!({"label": {"name": "m", "nmae": "m"}})),
        ),
        (
            false,
            blocks(
                "dynamic",
                json!({"set": {"for_each": "${[1]}", "content": {"nmae": "x"}}}),
            ),
        ),
    ];
    for (is_valid, file) in cases {
        tf.write("main.tf.json", file.to_string());
        assert_eq!(
            (validator.is_valid(&file), tf.try_validate("").succeeded()),
            (is_valid, is_valid),
            "{file}"
        );
    }
}

#[test]
fn breaking_changes_are_listed() {
    let mut tf = fixture(Host::TERRAFORM);
    let own = tf
        .configure("")
        .run(&["providers", "schema", "-json"])
        .stdout();
    let compare = |saved: Vec<u8>| {
        tf.write("saved.json", saved);
        finish(&mut by_hand(
            &tf,
            &["schema", "--breaking-since", "saved.json"],
        ))
    };
    let as_powershell_saves_it = format!("\u{feff}{own}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(compare(as_powershell_saves_it).0, 0);
    assert_contains(compare(b"{}".into()).1, "it has no provider `fx`");

    let mut saved: Value = own.parse().unwrap();
    let old = &mut saved["provider_schemas"]["registry.terraform.io/tests/fx"];
    let optional = |ty: &str| json!({"type": ty, "optional": true});
    old["data_source_schemas"]["fx_gone"] = json!({"block": {}});
    old["functions"]["sum"]["return_type"] = json!("string");
    let resources = &mut old["resource_schemas"];
    resources["fx_table"]["block"]["attributes"] = json!({"left": optional("string"), "total": optional("number"), "colour": optional("bool")});
    resources["fx_blocks"]["block"]["block_types"]["list"]["block"]["attributes"]["name"] =
        optional("string");
    resources["fx_blocks"]["block"]["block_types"]["set"]["max_items"] = json!(5);
    resources["fx_types"]["block"]["attributes"]["pin"] = optional("number");
    resources["fx_account"]["block"]["attributes"]["hosts"] =
        json!({"type": "string", "required": true});
    resources["fx_account"]["version"] = json!(1);
    let (code, said) = compare(saved.to_string().into());
    let listed: Vec<_> = said
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect();
    assert_eq!(code, 1);
    assert_eq!(
        listed,
        [
            "resource fx_account.hosts: retyped from string to list(string)",
            "resource fx_blocks.list.name: now required",
            "resource fx_blocks.set: allows fewer blocks",
            "resource fx_table.colour: removed",
            "resource fx_table.left: retyped from string to number",
            "resource fx_table.total: now read-only",
            "resource fx_table.name: new, and required",
            "resource fx_table: its shape changed without a new version and an upgrade",
            "resource fx_types.pin: now sensitive, which breaks outputs that use it",
            "data source fx_gone: removed",
            "function sum, result: retyped from string to number",
        ]
    );
}
