//! No default destroys, leaks or loses anything.

use crate::{fixture, resource, take_calls};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, read, state};
use tfsdk_tests::{assert_contains, assert_lacks, run_under, signal, wait_until};

const MEMO: &str = "fx_memo.it";

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "defaults");
    tf
}

fn an_id_is_stable_unless_the_author_says_otherwise(host: Host) {
    let hcl = |note: &str| {
        let body = format!("note = \"{note}\"");
        let dependent = resource("terraform_data", "triggers_replace = fx_memo.it.id");
        resource("fx_memo", &body) + &resource("fx_revision", &body) + &dependent
    };
    let mut tf = workspace(host);
    tf.apply(&hcl("a"));
    tf.plan(&hcl("b"))
        .assert_change(MEMO, Change::Update)
        .assert_change("terraform_data.it", Change::None)
        .assert_unknown("fx_revision.it", "id");
}

fn elements_whose_other_arguments_are_unchanged_are_the_same(host: Host) {
    for name in ["mount", "share"] {
        let hcl = |mounts: [(&str, &str); 2]| {
            let blocks = mounts.map(|(path, mode)| {
                format!("{name} {{\npath = \"{path}\"\nmode = \"{mode}\"\n}}\n")
            });
            resource("fx_memo", &blocks.concat())
        };
        let mut tf = workspace(host);
        tf.apply(&hcl([("/a", "ro"), ("/b", "rw")]));
        tf.plan(&hcl([("/a", "rw"), ("/b", "ro")]))
            .assert_change(MEMO, Change::Replace);
        tf.plan(&hcl([("/b", "rw"), ("/c", "ro")]))
            .assert_change(MEMO, Change::Update);
    }
}

fn a_secret_shows_under_neither_name_of_an_argument(host: Host) {
    for name in ["note", "text"] {
        let mut tf = workspace(host);
        let variable = "variable \"secret\" { sensitive = true }\n";
        tf.configure(&(resource("fx_memo", &format!("{name} = var.secret")) + variable));
        for (command, secret) in [
            ("apply", "hunter2-a"),
            ("apply", "hunter2-b"),
            ("destroy", "hunter2-b"),
        ] {
            let said =
                tf.env("TF_VAR_secret", secret)
                    .run(&[command, "-auto-approve", "-no-color"]);
            assert_contains(said.assert_success().stdout(), "(sensitive value)");
            assert_lacks(said.stdout(), "hunter2");
        }
    }
}

fn a_removed_value_is_ignored_under_either_name(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&resource("fx_memo", "note = \"kept\""));
    for (written, ignored) in [
        ("note", "note"),
        ("note", "text"),
        ("text", "note"),
        ("text", "text"),
    ] {
        let body = format!("{written} = null\nlifecycle {{ ignore_changes = [{ignored}] }}");
        tf.plan(&resource("fx_memo", &body)).assert_no_changes();
    }
}

fn what_is_written_after_an_import_is_sent_and_a_default_is_not(host: Host) {
    let import = "import {\nto = fx_mailbox.it\nid = \"ann\"\n}\n";
    let hcl = |more: &str| {
        resource(
            "fx_mailbox",
            &format!("password = \"new\"\nmust_change = false\n{more}"),
        ) + import
    };
    let mut tf = workspace(host);
    tf.apply(&hcl(""))
        .assert_warning("The import could not read `language`.");
    assert_eq!(take_calls(&tf), ["update [true, true, false]"]);

    let mut tf = workspace(host);
    let applied = tf.apply(&hcl("language = \"en\""));
    assert!(applied.warnings().is_empty(), "{applied}");
    assert_eq!(take_calls(&tf), ["update [true, true, true]"]);
}

fn imported_vault(host: Host) -> (Workspace, String) {
    let mut tf = workspace(host);
    let hcl = resource("fx_vault", "secret = \"s\"\nseed = \"t\"");
    tf.configure(&hcl)
        .run(&["import", "fx_vault.it", "any"])
        .assert_success();
    (tf, hcl)
}

fn what_an_import_lacks_outlasts_an_old_name_and_a_move(host: Host) {
    let (mut tf, hcl) = imported_vault(host);
    tf.env("FX_RELEASE", "defaults-later")
        .apply(&hcl)
        .assert_change("fx_vault.it", Change::Update);
    tf.plan(&hcl.replace("\"t\"", "\"u\""))
        .assert_change("fx_vault.it", Change::Replace);

    let (mut tf, _) = imported_vault(host);
    let moved = "moved {\nfrom = fx_vault.it\nto = fx_safe.it\n}\n";
    tf.apply(&(resource("fx_safe", "combination = \"s\"\nentropy = \"t\"") + moved))
        .assert_change("fx_safe.it", Change::Update);
}

fn elements_that_the_rust_type_would_merge_are_refused_before_the_create(host: Host) {
    let mut tf = workspace(host);
    tf.try_apply(&resource("fx_memo", r#"paths = ["a/b", "a/b/"]"#))
        .assert_error_at("takes for the same", "paths");
    assert!(take_calls(&tf).is_empty());
    tf.apply(&resource("fx_memo", r#"paths = ["a/b", "a/c/"]"#));
}

fn one_interrupt_orphans_no_slow_create(host: Host) {
    let mut tf = workspace(host);
    let hcl = resource(
        "fx_slow",
        "count = 10\nseconds = 8\nblocks = count.index < 5",
    );
    let mut apply = tf.configure(&hcl).command(&["apply", "-auto-approve"]);
    let cli = apply
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("all ten are in flight", || {
        std::fs::read_to_string(tf.path("calls.log")).is_ok_and(|it| it.lines().count() == 10)
    });
    signal("INT", format!("-{}", cli.id()));
    let said = String::from_utf8(cli.wait_with_output().unwrap().stderr).unwrap();
    let stored = &state(&tf)["resources"][0]["instances"];
    assert_eq!(stored.as_array().map(Vec::len), Some(10), "{said}");
}

fn a_second_interrupt_ends_it(host: Host) {
    let mut tf = workspace(host);
    let hcl = resource("fx_slow", "seconds = 600\nblocks = false");
    let mut apply = tf.configure(&hcl).command(&["apply", "-auto-approve"]);
    let mut cli = apply
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("it is in flight", || tf.path("calls.log").exists());
    wait_until("the CLI ends", || {
        signal("INT", cli.id());
        std::thread::sleep(std::time::Duration::from_millis(300));
        cli.try_wait().unwrap().is_some()
    });
    assert!(!cli.wait().unwrap().success());
}

#[test]
fn an_exercise_touches_only_what_it_made() {
    let mut tf = workspace(Host::TERRAFORM);
    let others = ["7/token2", "7/token3", "8/token", "9/token", "6/token"];
    others.iter().for_each(|file| tf.write(file, "theirs"));
    let example = resource(
        "fx_variable",
        "project = 7\nname = \"token\"\nvalue = \"mine\"",
    );
    let report = tf.exercise("fx_variable.it", &example).run();
    assert_contains(report.tried.join("\n"), "change `name`");
    assert_contains(
        report.skipped.join("\n"),
        "change `project`: a made-up value may name somebody's object",
    );
    others
        .iter()
        .for_each(|file| assert_eq!(read(&tf, file), "theirs"));
}

run_under!(both_clis:
    an_id_is_stable_unless_the_author_says_otherwise,
    elements_whose_other_arguments_are_unchanged_are_the_same,
    a_secret_shows_under_neither_name_of_an_argument,
    a_removed_value_is_ignored_under_either_name,
    what_is_written_after_an_import_is_sent_and_a_default_is_not,
    what_an_import_lacks_outlasts_an_old_name_and_a_move,
    elements_that_the_rust_type_would_merge_are_refused_before_the_create,
    one_interrupt_orphans_no_slow_create,
    a_second_interrupt_ends_it,
);
