//! The file data sources, the ephemeral file, and `direxists`.

use crate::{FILE, block, file, local, local_unprivileged, sh};
use serde_json::json;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

fn text_is_read_as_it_is(host: Host) {
    let mut tf = local(host);
    sh(
        &tf,
        r"printf '\357\273\277e\314\201\r\n\0' > text; ln -s text link; : > empty",
    );
    let (plain, secret, empty) = (
        "data.local_file.it",
        "data.local_sensitive_file.it",
        "data.local_file.empty",
    );
    let applied = tf.apply(
        &[
            file(plain, "link", ""),
            file(secret, "text", ""),
            file(empty, "empty", ""),
        ]
        .concat(),
    );
    for address in [plain, secret] {
        applied
            .assert_value(address, "content", "\u{feff}\u{e9}\r\n\0")
            .assert_value(address, "content_base64", "77u/ZcyBDQoA");
        sh(
            &tf,
            &format!("sha1sum text | grep -q {}", applied.value(address, "id")),
        );
    }
    applied
        .assert_value(empty, "content", "")
        .assert_value(empty, "content_base64", "");
    assert!(applied.warnings().is_empty());
    assert_eq!(
        tf.run(&["show", "-no-color"])
            .stdout()
            .matches("(sensitive value)")
            .count(),
        2
    );

    let failed = tf.try_plan(&(file(plain, "absent", "") + &file(secret, ".", "")));
    failed.assert_error("Read local file data source error: read absent: No such file");
    failed.assert_error("Read local file data source error: read .: Is a directory");
}

fn bytes_that_are_not_text_warn_and_pass(host: Host) {
    let mut tf = local(host);
    sh(&tf, r"printf 'a\377\342\202b' > in");
    let hcl = file("data.local_file.it", "in", "")
        + &file(FILE, "copy", "content = data.local_file.it.content");
    tf.try_apply(&hcl)
        .assert_success()
        .assert_warning("Use `content_base64`")
        .assert_value(
            "data.local_file.it",
            "content",
            "a\u{fffd}\u{fffd}\u{fffd}b",
        )
        .assert_value("data.local_file.it", "content_base64", "Yf/igmI=");
    let expected: &[u8] = if host.name == "tofu" {
        "a\u{fffd}\u{fffd}\u{fffd}b".as_bytes()
    } else {
        b"a\xff\xe2\x82b"
    };
    assert_eq!(std::fs::read(tf.path("copy")).unwrap(), expected);
}

fn an_ephemeral_file_is_never_stored(host: Host) {
    let mut tf = local(host);
    tf.write("in", "hunter2");
    tf.apply(
        &(file("ephemeral.local_file.it", "in", "")
            + &file(
                crate::SECRET,
                "out",
                "content_wo = ephemeral.local_file.it.content",
            )),
    );
    assert_eq!(read(&tf, "out"), "hunter2");
    ["hunter2", "aHVudGVyMg"]
        .iter()
        .for_each(|form| assert_lacks(read(&tf, "terraform.tfstate"), form));
}

fn direxists(host: Host) {
    let mut tf = local_unprivileged(host);
    sh(
        &tf,
        "mkdir d; mkdir -m 600 shut; touch f; ln -s d link; ln -s nothing dangling; ln -s f to-file; ln -s loop loop",
    );
    let calls = |paths: &[&str]| {
        let calls: Vec<_> = paths
            .iter()
            .map(|path| format!("provider::local::direxists({path:?}),\n"))
            .collect();
        block(
            "terraform_data.it",
            &format!("input = [\n{}]", calls.concat()),
        )
    };
    tf.apply(&calls(&[
        "d",
        "link",
        "",
        "missing/../d",
        "f/..",
        "absent",
        "dangling",
    ]))
    .assert_value(
        "terraform_data.it",
        "input",
        json!([true, true, true, true, true, false, false]),
    );
    let failed = tf.try_plan(&calls(&["f", "to-file", "f/x", "loop", "shut/x"]));
    failed
        .assert_error_at("\"f\" is not a directory", "f")
        .assert_error("\"to-file\" is not a directory");
    [
        "/work/f/x: Not a directory",
        "/work/loop: Too many levels",
        "/work/shut/x: Permission denied",
    ]
    .iter()
    .for_each(|it| assert_contains(&failed, it));
}

run_under!(both_clis_and_protocols: text_is_read_as_it_is, direxists);
run_under!(both_clis: bytes_that_are_not_text_warn_and_pass, an_ephemeral_file_is_never_stored);
