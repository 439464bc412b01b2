//! `local_initial_file`.

use crate::{FILE, file, local, mode, sh};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::run_under;

const INITIAL: &str = "local_initial_file.it";

fn is_written_once_and_then_left_alone(host: Host) {
    let mut tf = local(host);
    let with = |content: &str| file(INITIAL, "a/f", &format!("content = {content:?}"));
    tf.apply(&with("first"));
    assert_eq!([read(&tf, "a/f"), mode(&tf, "a/f")], ["first", "644"]);

    tf.write("a/f", "edited");
    tf.apply(&with("second"))
        .assert_change(INITIAL, Change::Update);
    assert_eq!(read(&tf, "a/f"), "edited");

    sh(&tf, "rm a/f");
    tf.apply(&with("second"))
        .assert_change(INITIAL, Change::Create);
    tf.destroy();
    assert_eq!(read(&tf, "a/f"), "second");
    sh(&tf, r#"test "$(ls -A a)" = f"#);
}

fn nothing_is_overwritten_or_half_written(host: Host) {
    let mut tf = local(host);
    sh(
        &tf,
        "echo -n mine > old; chmod 600 old; ln -s missing link; mkdir folder",
    );
    let named = |name: &str, body| file(&format!("local_initial_file.{name}"), name, body);
    let text = r#"content = "new""#;
    let hcl = [
        named("old", text),
        named("link", text),
        named("folder", text),
        named("copy", r#"source = "folder""#),
    ];
    let applied = tf.try_apply(&hcl.concat());
    applied
        .assert_error("write folder: is a directory")
        .assert_error("write copy: Is a directory");
    assert_eq!(applied.errors().len(), 2);
    assert_eq!([read(&tf, "old"), mode(&tf, "old")], ["mine", "600"]);
    sh(
        &tf,
        "test -L link -a ! -e missing -a ! -e copy; ! ls -d .tmp* 2>/dev/null",
    );
}

fn survives_the_delete_of_the_file_that_it_follows(host: Host) {
    let mut tf = local(host);
    tf.apply(&file(FILE, "f", r#"content = "same""#));
    tf.apply(&file(INITIAL, "f", r#"content = "same""#));
    assert_eq!(read(&tf, "f"), "same");
}

run_under!(both_clis:
    is_written_once_and_then_left_alone,
    nothing_is_overwritten_or_half_written,
    survives_the_delete_of_the_file_that_it_follows,
);
