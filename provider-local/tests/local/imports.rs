//! Importing files, and moving them between the two types.

use crate::{FILE, SECRET, file, local, mode, sh};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_lacks, run_under};

fn import(address: &str, id: &str) -> String {
    format!("import {{\nto = {address}\nid = \"{id}\"\n}}\n")
}

fn the_same_bytes_are_adopted_in_place(host: Host) {
    let mut tf = local(host);
    let cases = [
        ("local_file.text", r#"content = "hunter2""#, "664"),
        (
            "local_file.encoded",
            r#"content_base64 = "aHVudGVyMg==" ; file_permission = "0640""#,
            "640",
        ),
        ("local_sensitive_file.copy", r#"source = "original""#, "600"),
        (
            "local_sensitive_file.wo",
            r#"content_wo = "hunter2""#,
            "600",
        ),
    ];
    tf.write("original", "hunter2");
    cases.iter().for_each(|(name, ..)| {
        sh(
            &tf,
            &format!("cp original {name}; chmod 664 {name}; ln {name} {name}.twin"),
        )
    });
    let hcl = cases
        .map(|(address, body, _)| {
            file(address, address, body) + &import(address, &format!("./{address}"))
        })
        .concat();
    let applied = tf.apply(&hcl);
    for (address, _, bits) in cases {
        applied.assert_change(address, Change::Update);
        assert_eq!(mode(&tf, &format!("{address}.twin")), bits);
    }
    applied.assert_value("local_sensitive_file.wo", "content_sha1", None::<&str>);
    tf.plan(&hcl.replace("0640", "0600"))
        .assert_change("local_file.encoded", Change::Replace);
}

fn an_import_that_ignores_the_content_is_still_tightened(host: Host) {
    let mut tf = local(host);
    sh(&tf, "echo theirs > a");
    tf.apply(
        &(file(
            SECRET,
            "a",
            r#"content = "ours" ; lifecycle { ignore_changes = [content] }"#,
        ) + &import(SECRET, "a")),
    );
    assert_eq!([read(&tf, "a"), mode(&tf, "a")], ["theirs\n", "600"]);
}

fn an_import_stores_no_content_and_other_bytes_replace(host: Host) {
    let (mut tf, hcl) = (local(host), file(FILE, "a", r#"content = "other""#));
    tf.write("a", "hunter2");
    tf.configure(&hcl)
        .run(&["import", FILE, "a"])
        .assert_success();
    assert_lacks(read(&tf, "terraform.tfstate"), "hunter2");
    tf.plan(&file(FILE, "b", r#"content = "hunter2""#))
        .assert_change(FILE, Change::Replace);
    tf.apply(&hcl).assert_change(FILE, Change::Replace);
    tf.try_plan(&(file(SECRET, "absent", r#"content = """#) + &import(SECRET, "absent")))
        .assert_error("Nothing to import");
}

fn generated_configuration_adopts_the_file(host: Host) {
    let (mut tf, hcl) = (local(host), import(FILE, "a") + &import(SECRET, "b"));
    sh(&tf, "echo hunter2 > a; cp a b");
    tf.configure(&hcl)
        .run(&["plan", "-json", "-generate-config-out=generated.tf"])
        .assert_success();
    assert_lacks(read(&tf, "generated.tf"), "hunter2");
    tf.apply(&hcl)
        .assert_change(FILE, Change::Update)
        .assert_change(SECRET, Change::Update);
    assert_eq!(read(&tf, "a"), "hunter2\n");
}

fn files_move_between_the_two_types(host: Host) {
    let mut tf = local(host);
    let modes = r#"file_permission = "0700" ; directory_permission = "0700""#;
    let moved = |from: &str, to: &str| {
        file(to, "a", &format!("content = \"x\" ; {modes}"))
            + &format!("moved {{\nfrom = {from}\nto = {to}\n}}")
    };
    tf.apply(&file(
        FILE,
        "a",
        &format!("sensitive_content = \"x\" ; {modes}"),
    ));
    sh(&tf, "ln a twin");
    for (from, to) in [(FILE, SECRET), (SECRET, FILE)] {
        let edited = moved(from, to).replace("\"x\"", "\"public\"");
        assert_lacks(
            tf.configure(&edited)
                .run(&["plan", "-no-color"])
                .assert_success(),
            "\"x\"",
        );
        tf.apply(&moved(from, to)).assert_value(to, "content", "x");
        sh(&tf, "test a -ef twin");
    }
}

run_under!(both_clis:
    the_same_bytes_are_adopted_in_place,
    an_import_stores_no_content_and_other_bytes_replace,
    an_import_that_ignores_the_content_is_still_tightened,
    files_move_between_the_two_types,
);
run_under!(terraform_only("OpenTofu 1.11 does not call GenerateResourceConfig"): generated_configuration_adopts_the_file);
