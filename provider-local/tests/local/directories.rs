//! `local_directory`.

use crate::{block, local, mode, sh};
use serde_json::json;
use tfsdk_test::Change;
use tfsdk_tests::host::Host;
use tfsdk_tests::run_under;

const DIRECTORY: &str = "local_directory.it";

fn lifecycle(host: Host) {
    let mut tf = local(host);
    let with_mode = |bits: &str| {
        block(
            DIRECTORY,
            &format!(r#"path = "x/y" ; permission = "{bits}""#),
        )
    };
    tf.apply(&with_mode("2770"));
    assert_eq!([mode(&tf, "x"), mode(&tf, "x/y")], ["755", "2770"]);
    tf.assert_import(DIRECTORY, "x/y", &[]);
    for change in ["touch x/y/mine", "chmod 777 x/y"] {
        sh(&tf, change);
        tf.apply(&with_mode("700"))
            .assert_change(DIRECTORY, Change::Update);
        assert_eq!(mode(&tf, "x/y"), "700");
    }
    tf.try_destroy()
        .assert_error("remove x/y: Directory not empty")
        .assert_value(DIRECTORY, "path", "x/y");
    sh(&tf, "rm x/y/mine");
    tf.apply(&with_mode("700").replace("\"it\"", "\"renamed\""));
    tf.destroy();
    sh(&tf, "test -d x -a ! -e x/y; ln -s .. x/y");
    tf.try_apply(&with_mode("700"))
        .assert_error_at("symbolic link", "path");
}

fn is_listed_and_imported_by_identity(host: Host) {
    let mut tf = local(host);
    sh(
        &tf,
        "mkdir -p top/b top/c; mkdir -m 700 top/a; touch top/file; ln -s a top/alias",
    );
    tf.write(
        "find.tfquery.hcl",
        "list \"local_directory\" \"it\" {\nprovider = local\nlimit = 2\nconfig { path = \"top\" }\n}",
    );
    let listed = tf
        .configure("")
        .run(&["query", "-json", "-generate-config-out=found.tf"]);
    let found: Vec<_> = listed
        .assert_success()
        .listed()
        .iter()
        .map(|it| &it["identity"])
        .collect();
    assert_eq!(
        found,
        [&json!({"path": "top/a"}), &json!({"path": "top/b"})]
    );
    tf.apply("")
        .assert_change("local_directory.it_0", Change::None)
        .assert_value("local_directory.it_0", "permission", "0700");
}

run_under!(both_clis: lifecycle);
run_under!(terraform_only("OpenTofu 1.11 has no query and no identity"): is_listed_and_imported_by_identity);
