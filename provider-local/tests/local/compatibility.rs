//! Switching to and from `hashicorp/local`. Each file in `states` is what that release wrote for
//! `states/main.tf`, or for those of its resources that the release has.

use crate::{FILE, PROVIDER, file, local};
use serde_json::Value;
use std::path::Path;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, state, tool};
use tfsdk_tests::run_under;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/local/states")
            .join(name),
    )
    .unwrap()
}

fn use_reference(tf: &mut Workspace) -> &mut Workspace {
    tf.use_binary(tool("terraform-provider-local", "2.9.0"))
}

#[test]
fn takes_over_from_the_go_provider() {
    let hcl = file(FILE, "it.txt", r#"content = "hello""#);
    let go = tool("terraform-provider-local", "2.9.0");
    local(Host::TERRAFORM).assert_takes_over(go, &hcl);
}

fn state_of_every_release_plans_no_change(host: Host) {
    for (release, resources) in [
        ("1.4.0", 4),
        ("2.0.0", 5),
        ("2.2.3", 6),
        ("2.4.0", 6),
        ("2.9.0", 6),
    ] {
        let mut tf = local(host);
        let hcl = fixture("main.tf")
            .split_inclusive("\n\n")
            .take(resources)
            .collect::<String>();
        tf.write("from", "copied");
        tf.try_apply(&hcl).assert_success();
        tf.write("terraform.tfstate", fixture(&format!("{release}.json")));
        tf.plan(&hcl).assert_no_changes();

        // Digests that the release lacked are not filled in, even by an update.
        let updated =
            tf.apply(&hcl.replace("\"out/text\"", "\"out/text\"\nkeep_on_destroy = true"));
        updated.assert_change("local_file.text", Change::Update);
        assert_eq!(
            updated.value("local_file.text", "content_md5").is_null(),
            release < "2.4.0"
        );
    }
}

fn content_added_to_a_file_that_had_none_replaces_it(host: Host) {
    let (mut tf, mut old) = (local(host), fixture("1.4.0.json").parse::<Value>().unwrap());
    old["resources"]
        .as_array_mut()
        .unwrap()
        .retain(|resource| resource["name"] == "empty");
    old["resources"][0]["instances"][0]["attributes"]["content"] = Value::Null;
    tf.write("terraform.tfstate", old.to_string());
    tf.write("empty", "");
    tf.plan(&file("local_file.empty", "empty", r#"content = """#))
        .assert_change("local_file.empty", Change::Replace);
}

fn our_state_plans_no_change_with_the_reference(host: Host) {
    let (mut tf, hcl) = (local(host), fixture("main.tf"));
    let import = format!("import {{\nto = {FILE}\nid = \"found\"\n}}");
    let hcl = hcl + &file(FILE, "found", r#"content = "x""#);
    tf.write("from", "copied");
    tf.write("found", "x");
    tf.apply(&format!("{hcl}{import}"));
    let state = state(&tf);
    let resources = state["resources"].as_array().unwrap().iter();
    let has_private = |it: &&Value| !it["instances"][0]["private"].is_null();
    // The imported one notes that its `keep_on_destroy` is not known, which Go must accept.
    let with_private = Vec::from_iter(resources.filter(has_private));
    assert_eq!(with_private.len(), 1);
    assert_eq!(
        with_private[0]["instances"][0]["attributes"]["filename"],
        "found"
    );
    use_reference(&mut tf).plan(&hcl).assert_no_changes();
    let edited = hcl.replace("text\\n", "more\\n");
    tf.apply(&edited)
        .assert_change("local_file.text", Change::Replace);
    tf.use_binary(PROVIDER).plan(&edited).assert_no_changes();
}

fn assert_covers(ours: &Value, theirs: &Value, path: &str) {
    let Value::Object(entries) = theirs else {
        return match theirs.as_array().filter(|items| items[0].is_object()) {
            Some(items) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| assert_covers(&ours[index], item, path)),
            None => assert_eq!(ours, theirs, "{path}"),
        };
    };
    let flags = [
        "required",
        "optional",
        "computed",
        "sensitive",
        "deprecated",
        "write_only",
        "is_nullable",
    ];
    let is_prose = |key: &str| {
        key.starts_with("description") || key == "summary" || key == "deprecation_message"
    };
    for key in entries
        .keys()
        .map(String::as_str)
        .chain(flags)
        .filter(|key| !is_prose(key))
    {
        assert_covers(&ours[key], &theirs[key], &format!("{path}.{key}"));
    }
}

fn the_schema_has_all_that_the_reference_has(host: Host) {
    let mut tf = local(host);
    let schema = |tf: &mut Workspace| {
        tf.configure("")
            .run(&["providers", "schema", "-json"])
            .assert_success()
            .stdout()
            .parse::<Value>()
            .unwrap()
    };
    let (ours, theirs) = (schema(&mut tf), schema(use_reference(&mut tf)));
    assert!(theirs.to_string().contains("allow_non_zero_exit_code"));
    assert_covers(&ours, &theirs, "");
}

run_under!(both_clis:
    state_of_every_release_plans_no_change,
    content_added_to_a_file_that_had_none_replaces_it,
    our_state_plans_no_change_with_the_reference,
);
run_under!(both_clis_and_protocols: the_schema_has_all_that_the_reference_has);
