//! `local_symlink`.

use crate::{block, local, mode, sh};
use tfsdk_test::Change;
use tfsdk_tests::host::Host;
use tfsdk_tests::run_under;

const LINK: &str = "local_symlink.it";

fn link(path: &str, target: &str) -> String {
    block(LINK, &format!("path = {path:?} ; target = {target:?}"))
}

fn lifecycle(host: Host) {
    let mut tf = local(host);
    sh(&tf, "mkdir -m 700 kept; echo mine > kept/file");
    tf.apply(&link("a/link", "nowhere"));
    tf.assert_import(LINK, "a/link", &[]);

    sh(
        &tf,
        r#"test "$(readlink a/link)" = nowhere; ln -sfn . a/link"#,
    );
    tf.apply(&link("a/link", "../kept"))
        .assert_change(LINK, Change::Update);
    // The delete of the old name must not undo the create of the new.
    tf.apply(&link("a/link", "../kept").replace("\"it\"", "\"renamed\""));
    sh(&tf, r#"test -f a/link/file; test "$(ls -A a)" = link"#);

    tf.destroy();
    sh(&tf, "test ! -L a/link; test -f kept/file");
    assert_eq!(mode(&tf, "kept"), "700");
}

fn nothing_else_is_replaced_or_deleted(host: Host) {
    let mut tf = local(host);
    sh(&tf, "mkdir folder; ln -s theirs other");
    let in_the_way = link("folder", "x").replace("\"it\"", "\"folder\"")
        + &link("other", "x").replace("\"it\"", "\"other\"");
    tf.try_apply(&(in_the_way + &link("link", "x")))
        .assert_error_at("symlink folder: a file or directory is there", "path")
        .assert_error("symlink other: a link to something else is there");

    tf.apply(&link("link", "z"))
        .assert_change(LINK, Change::Update);
    sh(&tf, "rm link; echo mine > link");
    let unrefreshed = ["-json", "-auto-approve", "-refresh=false"];
    tf.configure(&link("link", "y"))
        .run(&[&["apply"], &unrefreshed[..]].concat())
        .assert_error("a file or directory is there");
    tf.run(&[&["destroy"], &unrefreshed[..]].concat())
        .assert_success();
    sh(
        &tf,
        r#"grep -q mine link; test -d folder; test "$(readlink other)" = theirs"#,
    );
}

run_under!(both_clis: lifecycle, nothing_else_is_replaced_or_deleted);
