//! The arguments that `hashicorp/local` does not have.

use crate::{FILE, SECRET, block, file, local, mode, sh};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_lacks, run_under};

const HUNTER2_SHA1: &str = "f3bbbd66a63d4bf1747940578ec3d0103530e21d";

fn plan_checksums_spare_dependents(host: Host) {
    let mut tf = local(host);
    tf.write("from", "x");
    let hcl = [
        "provider \"local\" { plan_checksums = true }\n".into(),
        file(FILE, "a", r#"content = "hunter2""#),
        file("local_file.copy", "b", r#"source = "from""#),
        file("local_file.late", "c", "content = terraform_data.user.id"),
        file(SECRET, "d", r#"content_wo = "hunter2""#),
        block(
            "terraform_data.user",
            "triggers_replace = local_file.it.content_sha256",
        ),
    ]
    .concat();
    let planned = tf.plan(&hcl);
    planned.assert_value(FILE, "id", HUNTER2_SHA1);
    ["local_file.copy", "local_file.late", SECRET]
        .iter()
        .for_each(|address| _ = planned.assert_unknown(address, "content_sha1"));
    tf.apply(&hcl);
    sh(&tf, "rm a");
    tf.apply(&hcl)
        .assert_change(FILE, Change::Create)
        .assert_change("terraform_data.user", Change::None);
}

fn detect_drift_repairs_modes_and_copies(host: Host) {
    let mut tf = local(host);
    sh(&tf, "echo one > from; echo old > b; chmod 600 b");
    let hcl = "provider \"local\" { detect_drift = true }\n".to_owned()
        + &file(SECRET, "a", r#"source = "from" ; file_permission = "600""#)
        + &file(FILE, "b", r#"content = "x" ; keep_on_destroy = true"#);
    tf.apply(&hcl);
    for drift in ["chmod 666 a; chmod 400 b", "chmod 777 a b"] {
        sh(&tf, drift);
        tf.apply(&hcl)
            .assert_change(SECRET, Change::Replace)
            .assert_change(FILE, Change::Replace);
        assert_eq!([mode(&tf, "a"), mode(&tf, "b")], ["600", "755"]);
    }
    sh(&tf, "echo two > from");
    tf.apply(&hcl)
        .assert_change(SECRET, Change::Replace)
        .assert_change(FILE, Change::None);
    assert_eq!(read(&tf, "a"), "two\n");
}

fn keep_on_destroy_rewrites_nothing(host: Host) {
    let mut tf = local(host);
    let files = |more: &str| {
        [(FILE, "a"), (SECRET, "b")]
            .map(|(it, name)| file(it, name, &format!("content = \"x\" ; {more}")))
            .concat()
    };
    let first = tf.apply(&files(""));
    sh(&tf, "touch -t 200101010000 a b; touch -t 200201010000 then");
    tf.apply(&files("keep_on_destroy = true"))
        .assert_change(FILE, Change::Update)
        .assert_value(FILE, "id", first.value(FILE, "id"));
    sh(&tf, "test a -ot then -a b -ot then");
    tf.apply(&files(
        r#"keep_on_destroy = true ; file_permission = "0644""#,
    ));
    tf.destroy();
    assert_eq!([read(&tf, "a"), mode(&tf, "b")], ["x", "644"]);
}

fn write_only_content_leaves_no_trace(host: Host) {
    let mut tf = local(host);
    let secret = |text: &str, version: u8| {
        file(
            SECRET,
            "key",
            &format!(
                "content_wo = join(\"\", [\"hun\", \"{text}\"]) ; content_wo_version = {version}"
            ),
        )
    };
    tf.configure(&secret("ter2", 1))
        .run(&["plan", "-out=saved"])
        .assert_success();
    let plan = tf.run(&["show", "-json", "saved"]).stdout();
    let first = tf.apply(&secret("ter2", 1));
    assert_eq!(read(&tf, "key"), "hunter2");
    for stored in [plan, read(&tf, "terraform.tfstate")] {
        [
            "hunter2",
            HUNTER2_SHA1,
            "f52fbd32b2b3b86f",
            "2ab96390c7dbe343",
        ]
        .iter()
        .for_each(|trace| assert_lacks(&stored, trace));
    }
    tf.plan(&secret("ter3", 1)).assert_no_changes();
    tf.write("key", "edited");
    assert_ne!(
        tf.apply(&secret("ter2", 1))
            .assert_change(SECRET, Change::Create)
            .value(SECRET, "id"),
        first.value(SECRET, "id")
    );
    tf.apply(&secret("ter3", 2));
    assert_eq!(read(&tf, "key"), "hunter3");

    for (body, text) in [
        (r#"content_wo = "unversioned""#, "unversioned"),
        (r#"content = "plain""#, "plain"),
    ] {
        tf.apply(&file(SECRET, "key", body))
            .assert_change(SECRET, Change::Replace);
        assert_eq!(read(&tf, "key"), text);
    }
}

run_under!(both_clis:
    plan_checksums_spare_dependents,
    detect_drift_repairs_modes_and_copies,
    keep_on_destroy_rewrites_nothing,
    write_only_content_leaves_no_trace,
);
