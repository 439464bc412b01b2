//! The two file resources, where they act as `hashicorp/local` does.

use crate::{FILE, SECRET, block, file, local, local_after, mode, sh};
use serde_json::json;
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

fn lifecycle(host: Host) {
    let (mut tf, hello) = (local(host), file(FILE, "out/a.txt", r#"content = "hello""#));
    tf.plan(&hello)
        .assert_change(FILE, Change::Create)
        .assert_unknown(FILE, "id")
        .assert_unknown(FILE, "content_sha256");
    tf.apply(&hello).assert_value(FILE, "", json!({
        "filename": "out/a.txt", "content": "hello", "file_permission": "0777", "directory_permission": "0777",
        "content_base64": null, "sensitive_content": null, "source": null, "keep_on_destroy": null,
        "id": "aaf4c61ddcc5e8a2dabede0f3b482cd9aea9434d",
        "content_sha1": "aaf4c61ddcc5e8a2dabede0f3b482cd9aea9434d",
        "content_md5": "5d41402abc4b2a76b9719d911017c592",
        "content_sha256": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
        "content_base64sha256": "LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ=",
        "content_sha512": "9b71d224bd62f3785d96d46ad3ea3d73319bfbc2890caadae2dff72519673ca72323c3d99ba5c11d7c7acc6e14b8c5da0c4663475c2e5c3adef46f73bcdec043",
        "content_base64sha512": "m3HSJL1i83hdltRq0+o9czGb+8KJDKra4t/3JRlnPKcjI8PZm6XBHXx6zG4UuMXaDEZjR1wuXDre9G9zvN7AQw==",
    }));
    assert_eq!(
        [
            read(&tf, "out/a.txt"),
            mode(&tf, "out/a.txt"),
            mode(&tf, "out")
        ],
        ["hello", "755", "755"]
    );

    for drift in ["echo edited > out/a.txt", "rm out/a.txt"] {
        sh(&tf, drift);
        tf.apply(&hello).assert_change(FILE, Change::Create);
        assert_eq!(read(&tf, "out/a.txt"), "hello");
    }
    tf.apply(&hello.replace("hello", "changed"))
        .assert_change(FILE, Change::Replace);
    assert_eq!(read(&tf, "out/a.txt"), "changed");
    tf.destroy();
    sh(&tf, "test -d out -a ! -e out/a.txt");
}

fn kinds_of_content(host: Host) {
    let mut tf = local(host);
    sh(&tf, "seq 200000 > big; chmod 600 big; cp big same");
    let cases = [
        ("empty", r#"content = """#),
        ("empty64", r#"content_base64 = """#),
        ("binary", r#"content_base64 = "AP8Q\r\nAA=\n=""#),
        ("stray", r#"content_base64 = "aGl=""#),
        ("copy", r#"source = "big""#),
        ("same", r#"source = "./same""#),
        ("old", r#"sensitive_content = "shh""#),
        ("late", "content = terraform_data.late.output"),
    ];
    let hcl = cases
        .map(|(name, content)| file(&format!("local_file.{name}"), name, content))
        .concat();
    let applied = tf.apply(&(hcl + &block("terraform_data.late", r#"input = "later""#)));
    applied.assert_warning_at("local_sensitive_file", "sensitive_content");
    assert_eq!(
        ["empty", "empty64", "stray", "old", "late"].map(|name| read(&tf, name)),
        ["", "", "hi", "shh", "later"]
    );
    assert_eq!(
        std::fs::read(tf.path("binary")).unwrap(),
        b"\x00\xff\x10\x00"
    );
    assert_eq!(mode(&tf, "copy"), "755");
    for digest in ["md5", "sha1", "sha256", "sha512"] {
        let sum = applied.value("local_file.copy", &format!("content_{digest}"));
        sh(
            &tf,
            &format!("cmp big copy; cmp big same; {digest}sum big | grep -q {sum}"),
        );
    }
}

fn modes_are_less_the_umask_and_keep_their_spelling(host: Host) {
    let mut tf = local_after(host, "umask 027");
    sh(&tf, "mkdir -m 711 x");
    let modes = |spelling: &str| {
        file(
            FILE,
            "x/y/z/a",
            &format!(
                r#"content = "a" ; file_permission = "{spelling}" ; directory_permission = "+775""#
            ),
        ) + &file(SECRET, "k/key", r#"content = "hunter2""#)
    };
    assert_lacks(
        tf.configure(&modes("666"))
            .run(&["plan", "-no-color"])
            .assert_success(),
        "hunter2",
    );
    tf.apply(&modes("666"))
        .assert_value(FILE, "file_permission", "666")
        .assert_value(SECRET, "file_permission", "0700");
    assert_eq!(
        ["x", "x/y", "x/y/z", "x/y/z/a", "k", "k/key"].map(|path| mode(&tf, path)),
        ["711", "750", "750", "640", "700", "700"]
    );
    tf.plan(&modes("0666"))
        .assert_change(FILE, Change::Replace)
        .assert_change(SECRET, Change::None);
}

fn invalid_configurations(host: Host) {
    let mut tf = local(host);
    for (address, body, message) in [
        (
            FILE,
            "",
            "exactly one of `content`, `content_base64`, `source` or `sensitive_content`",
        ),
        (
            FILE,
            r#"content = "" ; source = "b""#,
            "`content` and `source` are set together",
        ),
        (
            SECRET,
            "",
            "exactly one of `content`, `content_base64`, `source` or `content_wo`",
        ),
        (
            SECRET,
            r#"content = "" ; source = "b" ; content_wo = "c""#,
            "are set together",
        ),
    ] {
        assert_eq!(
            tf.try_validate(&file(address, "a", body))
                .assert_error(message)
                .errors()
                .len(),
            1
        );
    }
    let spellings = [
        "644", "0644", "+644", "-000", "1777", "77", "00700", "0o77", "rw", "0888", "-644",
    ];
    let with_mode = |(n, mode)| {
        file(
            &format!("local_file.f{n}"),
            "a",
            &format!(r#"content_base64 = "not checked yet" ; file_permission = "{mode}""#),
        )
    };
    let refused = tf.try_validate(
        &spellings
            .iter()
            .enumerate()
            .map(with_mode)
            .collect::<String>(),
    );
    let mut refused: Vec<_> = refused
        .errors()
        .iter()
        .map(|error| error.source.split('"').nth(1).unwrap().to_owned())
        .collect();
    refused.sort_by_key(|mode| spellings.iter().position(|it| it == mode));
    assert_eq!(refused, spellings[5..]);
}

fn failed_creates_name_the_cause_and_leave_nothing(host: Host) {
    let mut tf = local(host);
    sh(&tf, "mkdir dir; echo precious > keep");
    let cases = [
        ("new/a", r#"content_base64 = "aG\nk ""#, "see byte 4"),
        ("new/b", r#"content_base64 = "aGk""#, "not padded"),
        ("new/c", r#"content_base64 = "a-_=""#, "see byte 1"),
        ("new/d", r#"content_base64 = "aGk=aGk=""#, "see byte 3"),
        ("new/e", r#"source = """#, "open : No such file"),
        ("keep", r#"source = "absent""#, "open absent: No such file"),
        ("keep", r#"source = "dir""#, "read dir: Is a directory"),
        ("dir", r#"content = """#, "open dir: Is a directory"),
        ("", r#"content = """#, "open : No such file"),
        ("keep/a", r#"content = """#, "mkdir keep:"),
        ("m/../f", r#"content = """#, "open m/../f: No such file"),
        ("made/", r#"content = """#, "open made/: Is a directory"),
    ];
    let hcl: String = cases
        .iter()
        .enumerate()
        .map(|(n, (name, body, _))| file(&format!("local_file.f{n}"), name, body))
        .collect();
    let failed = tf.try_apply(&(hcl + &file(SECRET, "dir", r#"content = """#)));
    cases
        .iter()
        .for_each(|(_, _, message)| _ = failed.assert_error(message));
    failed
        .assert_error("Create local file error")
        .assert_error("Create local sensitive file error");
    assert_eq!(failed.errors().len(), cases.len() + 1);
    sh(
        &tf,
        "grep -qx precious keep; test -d made -a ! -e new -a ! -e m -a ! -e f",
    );
}

fn links_are_followed_and_only_the_name_is_deleted(host: Host) {
    let mut tf = local(host);
    sh(&tf, "echo old > hard; ln hard twin; ln -s target dangling");
    let names = ["hard", "dangling", "~", "edited", "swapped"];
    let hcl = names
        .iter()
        .enumerate()
        .map(|(n, name)| file(&format!("local_file.f{n}"), name, r#"content = "new""#))
        .collect::<String>();
    tf.apply(&hcl);
    assert_eq!(
        ["twin", "target", "~"].map(|name| read(&tf, name)),
        ["new"; 3]
    );
    sh(&tf, "chmod 600 hard; ln -sf twin swapped");
    tf.plan(&hcl).assert_no_changes();
    sh(&tf, "echo mine > edited");
    tf.destroy();
    sh(
        &tf,
        "test -f twin -a -f target -a -f edited -a ! -e hard -a ! -L dangling -a ! -L swapped",
    );

    tf.apply(&file(FILE, "a", r#"content = """#));
    sh(&tf, "rm a; mkdir a");
    tf.run(&["destroy", "-auto-approve", "-refresh=false"])
        .assert_success();
    assert!(!tf.path("a").exists());
}

fn unnoticed_changes_leave_the_disk_alone(host: Host) {
    let mut tf = local(host);
    let hcl = |content: &str| {
        file(FILE, "a", &format!("content = {content}")) + &file(SECRET, "b", r#"source = "from""#)
    };
    tf.write("from", "one");
    tf.apply(&hcl(r#""x""#));
    sh(
        &tf,
        "rm from; touch -t 200101010000 a; touch -t 200201010000 then",
    );
    tf.apply(&hcl(r#"sensitive("x")"#))
        .assert_change(FILE, Change::Update)
        .assert_change(SECRET, Change::None);
    sh(&tf, "test a -ot then");
}

fn large_content_passes(host: Host) {
    let mut tf = local(host);
    sh(&tf, "seq 800000 > big");
    tf.configure(&file(FILE, "copy", r#"content = sensitive(file("big"))"#))
        .run(&["apply", "-auto-approve"])
        .assert_success();
    sh(&tf, "cmp big copy");
}

#[test]
fn older_terraform_releases_apply() {
    for version in ["0.12.31", "1.3.9", "1.5.7", "1.8.5"] {
        let mut tf = local(Host {
            version,
            ..Host::TERRAFORM
        });
        let run = |tf: &tfsdk_test::Workspace, arguments: &[&str]| {
            tf.run(arguments).assert_success().stdout()
        };
        tf.env("TFSDK_PROTOCOL", "")
            .configure(&file(FILE, "a", r#"content = "old""#));
        if version == "0.12.31" {
            // It has no overrides, and finds plugins in the working directory.
            sh(
                &tf,
                "rm providers.tf; ln -s ../wrapper terraform-provider-local",
            );
            tf.env("TF_CLI_CONFIG_FILE", "/dev/null");
            run(&tf, &["init", "-get-plugins=false"]);
        }
        run(&tf, &["apply", "-auto-approve"]);
        assert_eq!(read(&tf, "a"), "old");
        assert_contains(run(&tf, &["plan", "-detailed-exitcode"]), "No changes");
        run(&tf, &["destroy", "-auto-approve"]);
        assert!(!tf.path("a").exists());
    }
}

run_under!(both_clis_and_protocols:
    lifecycle,
    kinds_of_content,
    modes_are_less_the_umask_and_keep_their_spelling,
    invalid_configurations,
    failed_creates_name_the_cause_and_leave_nothing,
);
run_under!(both_clis: links_are_followed_and_only_the_name_is_deleted, unnoticed_changes_leave_the_disk_alone, large_content_passes);
