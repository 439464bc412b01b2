//! State over time: upgrades, moves, imports, identity, private state and write-only values.

use crate::{fixture, resource, take_calls};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, read, state};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

fn instance(tf: &Workspace) -> Value {
    state(tf)["resources"][0]["instances"][0].clone()
}

fn edit_instance(tf: &Workspace, edit: impl FnOnce(&mut Value)) {
    let mut state = state(tf);
    edit(&mut state["resources"][0]["instances"][0]);
    tf.write("terraform.tfstate", state.to_string());
}

fn old_state_climbs_the_chain_of_upgrades(host: Host) {
    let (mut tf, timeouts) = (fixture(host), "timeouts { read = \"1m\" }");
    tf.env("FX_RELEASE", "old").apply(&resource(
        "fx_account",
        &format!("login = \"me@here\"\n{timeouts}"),
    ));
    let current = resource(
        "fx_account",
        &format!("user = \"me\"\nhosts = [\"here\"]\n{timeouts}"),
    );
    tf.env("FX_RELEASE", "new")
        .plan(&current)
        .assert_no_changes();

    edit_instance(&tf, |it| it["attributes"]["login"] = json!("nobody"));
    tf.try_plan(&current).assert_error("the login has no host");
    edit_instance(&tf, |it| it["schema_version"] = json!(1));
    tf.try_plan(&current).assert_error("missing field `user`");
    edit_instance(&tf, |it| it["schema_version"] = json!(2));
    tf.try_plan(&current)
        .assert_error("`user`: expected text, found null")
        .assert_error("needs a state upgrade");

    edit_instance(&tf, |it| {
        it["schema_version"] = json!(1);
        (it["attributes"]["user"], it["attributes"]["host"]) = (json!("me"), json!("here"));
    });
    tf.apply(&current)
        .assert_change("fx_account.it", Change::None);
    assert_eq!(instance(&tf)["schema_version"], 2);
}

fn moves_from_another_provider(host: Host) {
    let mut tf = fixture(host);
    tf.apply(&resource("terraform_data", ""));
    let moved = |to: &str, body| {
        format!(
            "{}moved {{\nfrom = terraform_data.it\nto = {to}.it\n}}",
            resource(to, body)
        )
    };
    tf.try_plan(&moved("fx_echo", ""))
        .assert_error("this type can be moved from no other type");
    tf.apply(&moved("fx_account", "user = \"36 characters\"\nhosts = []"))
        .assert_change("fx_account.it", Change::None);
    assert!(take_calls(&tf).is_empty());
}

fn imports_by_id(host: Host) {
    let mut tf = fixture(host);
    tf.write("remote.json", r#"{"text": "remote", "tags": []}"#);
    tf.apply(&resource("fx_remote", "text = \"remote\""));
    tf.assert_import("fx_remote.it", "1", &[]);
    let import = |to: &str, id: &str| {
        format!("resource \"{to}\" \"new\" {{}}\nimport {{\nto = {to}.new\nid = \"{id}\"\n}}")
    };
    tf.try_plan(&import("fx_remote", "missing"))
        .assert_error("found no object with this ID");
    tf.try_plan(&import("fx_echo", "1"))
        .assert_error("cannot be imported by an ID");
}

fn identities_are_stored_upgraded_and_imported(host: Host) {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "old")
        .apply(&resource("fx_zone", "domain = \"a.test\""));
    assert_eq!(instance(&tf)["identity"], json!({"domain": "a.test"}));
    tf.env("FX_RELEASE", "new")
        .apply(&resource("fx_zone", "name = \"a.test\""))
        .assert_change("fx_zone.it", Change::None);
    assert_eq!(
        instance(&tf)["identity"],
        json!({"name": "a.test", "region": "north"})
    );
    assert_contains(take_calls(&tf).concat(), "identity upgraded");
    tf.apply(&resource("fx_zone", "name = \"b.test\""))
        .assert_change("fx_zone.it", Change::Replace);

    let import = "resource \"fx_zone\" \"new\" { name = \"c.test\" }\nimport {\nto = fx_zone.new\nidentity = { name = \"c.test\" }\n}";
    tf.apply(import)
        .assert_change("fx_zone.new", Change::Update)
        .assert_value("fx_zone.new", "region", "north");
}

fn private_state_survives_and_keeps_foreign_entries(host: Host) {
    let mut tf = fixture(host);
    let private = |tf: &Workspace| {
        String::from_utf8(
            BASE64_STANDARD
                .decode(instance(tf)["private"].as_str().unwrap())
                .unwrap(),
        )
        .unwrap()
    };
    tf.apply(&resource("fx_faulty", "script = \"id count\""));
    assert_eq!(private(&tf), r#"{"attempts":"MQ=="}"#);
    // As HashiCorp's framework would have written it.
    edit_instance(&tf, |it| {
        it["private"] = BASE64_STANDARD
            .encode(r#"{".go":"e30=","attempts":"NDE="}"#)
            .into()
    });
    tf.apply(&resource("fx_faulty", "script = \"count\""));
    assert_eq!(private(&tf), r#"{".go":"e30=","attempts":"NDI="}"#);
    tf.write("delete.script", "tell");
    tf.destroy();
    assert_eq!(take_calls(&tf).last().unwrap(), "attempts=42 password=None");
}

fn write_only_values_reach_the_handler_and_nothing_else(host: Host) {
    let mut tf = fixture(host);
    let hcl = |password: &str, first: &str| {
        resource(
            "fx_faulty",
            &format!("script = \"id tell\"\npassword = \"{password}\"\nfirst = \"{first}\""),
        )
    };
    tf.apply(&hcl("hunter2", "1"));
    assert_lacks(read(&tf, "terraform.tfstate"), "hunter2");
    tf.plan(&hcl("hunter3", "1")).assert_no_changes();
    tf.apply(&hcl("hunter3", "2"));
    let told: Vec<_> = take_calls(&tf)
        .into_iter()
        .filter(|call| call.starts_with("attempts"))
        .collect();
    assert_eq!(
        told,
        [
            "attempts=0 password=Some(\"hunter2\")",
            "attempts=0 password=Some(\"hunter3\")"
        ]
    );
}

#[test]
fn write_only_values_are_refused_by_hosts_that_would_store_them() {
    let mut tf = fixture(Host {
        version: "1.8.5",
        ..Host::TERRAFORM
    });
    tf.try_validate(&resource("fx_faulty", "password = \"p\""))
        .assert_error_at("needs Terraform or OpenTofu 1.11", "password");
}

run_under!(both_clis_and_protocols: moves_from_another_provider, imports_by_id, write_only_values_reach_the_handler_and_nothing_else);
run_under!(both_clis: old_state_climbs_the_chain_of_upgrades, private_state_survives_and_keeps_foreign_entries);
run_under!(terraform_only("OpenTofu 1.11 has no resource identity"): identities_are_stored_upgraded_and_imported);
