//! Signals, output, crashes, leaks and the environment, through `fx_unruly`.

use crate::{FIXTURE, fixture, resource};
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, read, state};
use tfsdk_tests::{assert_contains, assert_lacks, is_running, run_under, signal, wait_until};

const APPLY: [&str; 3] = ["apply", "-auto-approve", "-no-color"];

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "process");
    tf
}

fn logging(host: Host, level: &str) -> Workspace {
    let mut tf = workspace(host);
    tf.env("TF_LOG", level).env("TF_LOG_PATH", "log");
    tf
}

/// A resource that is named after its action.
fn unruly(action: &str, rest: &str) -> String {
    format!("resource \"fx_unruly\" \"{action}\" {{\naction = \"{action}\"\n{rest}\n}}\n")
}

fn start_apply(tf: &mut Workspace, hcl: &str) -> Child {
    let mut apply = tf.configure(hcl).command(&APPLY);
    apply.process_group(0);
    apply.stdout(Stdio::null()).stderr(Stdio::piped());
    apply.spawn().unwrap()
}

fn sigterm_to_the_group_orphans_nothing(host: Host) {
    let mut tf = fixture(host);
    // The API answers only after the signal, and the handler can still print.
    let body = "count = 6\nscript = \"wait-quietly pause pause print id\"";
    let cli = start_apply(&mut tf, &resource("fx_faulty", body));
    wait_until("all six are in flight", || {
        fs::read_to_string(tf.path("calls.log")).is_ok_and(|calls| calls.lines().count() == 6)
    });
    signal("TERM", format!("-{}", cli.id()));
    let said = String::from_utf8(cli.wait_with_output().unwrap().stderr).unwrap();
    assert_lacks(&said, "panic");
    let stored = &state(&tf)["resources"][0]["instances"];
    assert_eq!(stored.as_array().map(Vec::len), Some(6), "{said}");
}

#[test]
fn sigterm_ends_a_debugging_session() {
    let mut command = Command::new(FIXTURE);
    command.arg("--debug").stdout(Stdio::piped());
    let mut provider = command.spawn().unwrap();
    std::io::Read::read_exact(provider.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    signal("TERM", provider.id());
    wait_until("it exits", || provider.try_wait().unwrap().is_some());
    assert!(provider.wait().unwrap().success());
}

fn output_of_any_length_reaches_the_log(host: Host) {
    let mut tf = logging(host, "debug");
    tf.apply(&unruly("print", "timeouts { create = \"20s\" }"));
    let log = read(&tf, "log");
    let long_lines = log.lines().filter(|line| line.ends_with("xxxx"));
    let lengths = long_lines.map(|line| line.len() - line.trim_end_matches('x').len());
    assert_eq!(lengths.sum::<usize>(), 300_000);
    for part in ["{\"@timestamp\": 1}", "last of stdout", "unfinished line"] {
        assert_contains(&log, part);
    }
    assert_lacks(&log, "fatal error");
}

fn the_host_does_not_wait_for_a_child_that_outlives_the_provider(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&unruly("daemon", ""));
    let daemon = read(&tf, "daemon");
    assert!(is_running(&daemon), "the host waited for it to end");
    signal("TERM", daemon);
}

fn a_create_that_is_cut_short_says_that_the_object_may_exist(host: Host) {
    let brief = "timeouts { create = \"200ms\" }";
    let hcl = [
        unruly("block", brief),
        unruly("hang", brief),
        unruly("panic", ""),
        unruly("refuse", ""),
    ];
    let errors = workspace(host).try_apply(&hcl.concat()).errors();
    assert_eq!(errors.len(), 4);
    for error in errors {
        let text = error.text;
        let expected = usize::from(!text.contains("the name is taken"));
        assert_eq!(text.matches("may exist").count(), expected, "{text}");
    }
}

fn a_crash_shows_the_panic_before_it(host: Host) {
    // OpenTofu 1.11 drops a provider's stderr unless logging is on.
    let mut tf = workspace(host);
    if host == Host::TOFU {
        tf.env("TF_LOG", "error");
    }
    let mut said_after = |action| {
        let cli = start_apply(&mut tf, &unruly(action, ""));
        String::from_utf8(cli.wait_with_output().unwrap().stderr).unwrap()
    };
    assert_contains(said_after("abort"), "out of cheese");
    // The CLI's words depend on whether it first sees the connection or the process end.
    let said = said_after("overflow");
    assert!(
        said.contains("Plugin did not respond") || said.contains("Request cancelled"),
        "{said}"
    );
}

#[test]
fn main_runs_once_and_no_other_process_takes_its_output() {
    let mut launch = tfsdk_tests::process::command(FIXTURE);
    let folder = tempfile::tempdir().unwrap();
    launch.env("FX_NOTE_MAIN", folder.path().join("calls.log"));
    let process = tfsdk_tests::process::Process::start(&mut launch);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let client = runtime.block_on(process.connect());
    runtime.block_on(tfsdk_tests::call!(client, "GetMetadata", get_metadata {}));
    assert_eq!(
        fs::read_to_string(folder.path().join("calls.log")).unwrap(),
        "main \n"
    );
}

fn checkpointed_secrets_and_strings_in_secret_json_are_struck(host: Host) {
    let mut tf = logging(host, "info");
    let document = r#"document = jsonencode({ users = [{ password = "hunter2 \"inner\"" }] })"#;
    tf.apply(&unruly("leak", document))
        .assert_warning("dropping (sensitive) and (sensitive)");
    let log = read(&tf, "log");
    assert_contains(&log, "logging (sensitive) and (sensitive)");
    assert_lacks(&log, "hunter2");
}

fn a_variable_stands_for_the_block_around_it(host: Host) {
    let hcl = resource("fx_unruly", "action = \"none\"");
    let settings = |tf: &mut Workspace| tf.apply(&hcl).value("fx_unruly.it", "connection_settings");
    assert_eq!(
        settings(workspace(host).env("FX_PROXY", "")),
        "None [] None"
    );

    let mut tf = workspace(host);
    tf.env("FX_AUTHORITY", "ca.pem").env("FX_PROXY", "socks");
    assert_eq!(
        settings(&mut tf),
        r#"Some(Tls { version: "1.3", trust: Some(Trust { authority: Some("ca.pem") }) }) [Proxy { url: "socks" }] None"#
    );
    tf.env("FX_PASSWORD", "hunter2")
        .try_plan(&hcl)
        .assert_error("FX_PASSWORD is set, so `login` counts as written, and it needs `user`");
    // Unless the user has written what excludes the block.
    tf.plan(&format!("provider \"fx\" {{ anonymous = true }}\n{hcl}"));
    tf.env("FX_PASSWORD", "");
}

fn a_level_that_the_host_does_not_know_is_trace(host: Host) {
    let mut tf = logging(host, "1");
    tf.try_validate(&unruly("none", "")).assert_success();
    assert_contains(read(&tf, "log"), "GetProviderSchema answered");
}

run_under!(both_clis:
    sigterm_to_the_group_orphans_nothing,
    output_of_any_length_reaches_the_log,
    the_host_does_not_wait_for_a_child_that_outlives_the_provider,
    a_create_that_is_cut_short_says_that_the_object_may_exist,
    a_crash_shows_the_panic_before_it,
    checkpointed_secrets_and_strings_in_secret_json_are_struck,
    a_variable_stands_for_the_block_around_it,
    a_level_that_the_host_does_not_know_is_trace,
);
