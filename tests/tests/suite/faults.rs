//! Panics, interrupts, blocked handlers and dead hosts.

use crate::{FIXTURE, fixture, resource};
use serde_json::json;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use tfsdk_proto::tfplugin6::RawState;
use tfsdk_test::Workspace;
use tfsdk_tests::client::{framed, text};
use tfsdk_tests::host::{Host, read, state};
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::values::Resource;
use tfsdk_tests::{assert_contains, call, is_running, run_under, signal, wait_until};

fn faulty(script: &str) -> String {
    resource("fx_faulty", &format!("script = \"{script}\""))
}

fn has_called(log: &std::path::Path, step: &str, times: usize) -> bool {
    std::fs::read_to_string(log)
        .unwrap_or_default()
        .lines()
        .filter(|line| *line == step)
        .count()
        >= times
}

/// Starts an apply in a process group of its own, as a terminal would, and waits for `step`.
fn apply_until(tf: &mut Workspace, script: &str, step: &str) -> Child {
    let mut apply = tf
        .configure(&faulty(script))
        .command(&["apply", "-auto-approve", "-no-color"]);
    let cli = apply
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until(step, || has_called(&tf.path("calls.log"), step, 1));
    cli
}

fn a_panic_fails_only_its_own_resource(host: Host) {
    let mut tf = fixture(host);
    let hcl = faulty("panic") + "resource \"fx_faulty\" \"other\" { script = \"pause id\" }";
    let failed = tf.try_apply(&hcl);
    failed
        .assert_error("The provider panicked: out of cheese\n\nat tests/fixture/faults.rs:")
        .assert_value("fx_faulty.other", "id", "i-123");
    assert_eq!(failed.errors().len(), 1);

    for script in ["read.script", "delete.script"] {
        tf.write(script, "panic");
        tf.try_destroy().assert_error("out of cheese").assert_value(
            "fx_faulty.other",
            "id",
            "i-123",
        );
        tf.write(script, "");
    }
}

fn a_panic_in_the_background_is_a_warning(host: Host) {
    fixture(host)
        .apply(&faulty("stray id"))
        .assert_warning("a background task broke\n\nat tests/fixture/faults.rs:");
}

fn a_crash_outside_a_handler_reaches_the_terminal(host: Host) {
    let crashed = fixture(host).configure(&faulty("stray exit")).run(&[
        "apply",
        "-auto-approve",
        "-no-color",
    ]);
    assert_contains(
        crashed,
        "panic: a background task broke\n\nat tests/fixture/faults.rs:",
    );
}

fn ctrl_c_ends_with_the_truest_state(host: Host) {
    for (script, step, status) in [
        ("id checkpoint wait", "wait", json!("tainted")),
        // A call in flight finishes within the grace, and reports its id.
        ("wait-quietly pause id", "wait-quietly", json!(null)),
    ] {
        let mut tf = fixture(host);
        let cli = apply_until(&mut tf, script, step);
        signal("INT", format!("-{}", cli.id()));
        let said = String::from_utf8(cli.wait_with_output().unwrap().stderr).unwrap();
        let instance = &state(&tf)["resources"][0]["instances"][0];
        assert_eq!(
            (&instance["attributes"]["id"], &instance["status"]),
            (&json!("i-123"), &status),
            "{said}"
        );
    }
}

fn a_timeout_ends_handlers_that_do_not_listen(host: Host) {
    let mut tf = fixture(host);
    let stuck = |how: &str| {
        format!(
            "resource \"fx_faulty\" \"{how}\" {{\nscript = \"id checkpoint {how}\"\ntimeouts {{ create = \"200ms\" }}\n}}\n"
        )
    };
    let failed = tf.try_apply(&["hang", "block", "child"].map(stuck).concat());
    failed.assert_error("is blocked, and was left running");
    assert_eq!(
        failed
            .errors()
            .iter()
            .filter(|error| error.text.starts_with("Timed out"))
            .count(),
        3
    );
    ["hang", "block", "child"]
        .iter()
        .for_each(|how| _ = failed.assert_value(&format!("fx_faulty.{how}"), "id", "i-123"));
    read(&tf, "pids")
        .split(' ')
        .for_each(|pid| assert!(!is_running(pid)));
}

fn the_provider_does_not_outlive_a_killed_host(host: Host) {
    let mut tf = fixture(host);
    let sockets = tempfile::TempDir::new().unwrap();
    let mut cli = apply_until(
        tf.env("PLUGIN_UNIX_SOCKET_DIR", sockets.path()),
        "child",
        "child",
    );
    wait_until("the child runs", || {
        std::fs::read_to_string(tf.path("pids")).is_ok_and(|pids| pids.ends_with('\n'))
    });
    assert_eq!(sockets.path().read_dir().unwrap().count(), 1);
    cli.kill().unwrap();
    cli.wait().unwrap();
    wait_until("the provider and its child are gone", || {
        !read(&tf, "pids").split(' ').any(is_running)
    });
    assert_eq!(sockets.path().read_dir().unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn blocked_and_printing_handlers_hold_up_nothing_else() {
    let mut process = Process::start(&mut command(FIXTURE));
    let client = process.connect().await.configured().await;
    let (faulty, log) = (
        Resource::of(&client, "fx_faulty").await,
        process.scratch.path().join("calls.log"),
    );
    let create = |script: &str| {
        let (faulty, config) = (faulty.clone(), faulty.encode(&json!({"script": script})));
        tokio::spawn(async move { text(&faulty.apply(&None, &config).await.diagnostics) })
    };
    let (blocked, waiting): (Vec<_>, _) = (
        (0..32).map(|_| create("print block")).collect(),
        create("wait"),
    );
    wait_until("all are stuck", || {
        has_called(&log, "block", 32) && has_called(&log, "wait", 1)
    });
    let (other, raw_state) = (
        client.clone(),
        Some(RawState {
            json: "{}".into(),
            ..Default::default()
        }),
    );
    let upgrading = tokio::spawn(async move {
        call!(
            other,
            "UpgradeResourceState",
            upgrade_resource_state {
                type_name: "fx_faulty".into(),
                raw_state
            }
        )
        .await
    });
    wait_until("an upgrade is stuck too", || has_called(&log, "block", 33));

    assert_eq!(create("pause id").await.unwrap(), "");
    call!(client, "StopProvider", stop_provider {}).await;
    assert_contains(waiting.await.unwrap(), "Interrupted");
    assert_eq!(
        create("flaky id").await.unwrap(),
        "",
        "Stop must not interrupt later calls"
    );
    blocked.iter().for_each(|call| call.abort());
    upgrading.abort();
    client.send("Shutdown", framed(&[])).await.unwrap();
    wait_until("it exits", || process.child.try_wait().unwrap().is_some());
}

run_under!(both_clis:
    a_panic_fails_only_its_own_resource,
    a_panic_in_the_background_is_a_warning,
    ctrl_c_ends_with_the_truest_state,
    a_timeout_ends_handlers_that_do_not_listen,
    the_provider_does_not_outlive_a_killed_host,
);
run_under!(terraform_only("OpenTofu 1.11 drops a provider's stderr unless TF_LOG is set"): a_crash_outside_a_handler_reaches_the_terminal);
