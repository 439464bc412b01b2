//! A fallback that is missing, crashes, is interrupted or is left behind.

use super::{go, half_ported, take_children, write_script};
use crate::{FIXTURE, resource, take_calls};
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use tfsdk_tests::client::text;
use tfsdk_tests::host::{Host, state};
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::{assert_contains, call, is_running, run_under, signal, wait_until};

fn a_missing_or_crashing_fallback_loses_no_state(host: Host) {
    let mut tf = half_ported(host);
    let zone = resource("fx_zone", "name = \"a.test\"");
    let faulty = |script| zone.clone() + &resource("fx_faulty", &format!("script = \"{script}\""));
    tf.try_apply(&faulty("id count")).assert_success();
    let stored = state(&tf)["resources"].clone();
    assert!(stored[0]["instances"][0]["private"].is_string());

    tf.try_apply(&faulty("count exit"))
        .assert_error("The fallback provider crashed")
        .assert_error("(exit status: 1) before it answered ApplyResourceChange")
        .assert_error("the change may have been made");
    assert_eq!(state(&tf)["resources"], stored);

    tf.write("read.script", "exit");
    tf.try_apply(&faulty("id count"))
        .assert_error("The fallback provider crashed");
    assert_eq!(state(&tf)["resources"], stored);
    tf.write("read.script", "");

    tf.write("delete.script", "exit");
    tf.try_apply(&zone)
        .assert_error("The fallback provider crashed");
    assert_eq!(state(&tf)["resources"], stored);
    tf.write("delete.script", "");

    tf.env("TFSDK_FALLBACK", "/no/such/program")
        .try_apply(&zone)
        .assert_error("Cannot start the fallback provider")
        .assert_error("/no/such/program: there is no such file");
    assert_eq!(state(&tf)["resources"], stored);
    tf.env("TFSDK_FALLBACK", "");
}

run_under!(both_clis: a_missing_or_crashing_fallback_loses_no_state);

#[test]
fn a_crash_report_is_quoted() {
    let mut tf = half_ported(Host::TOFU);
    tf.env("FX_CHILD_RELEASE", "process")
        .env("FX_RELEASE", "forwarding")
        .env(
            "TFSDK_FALLBACK",
            tfsdk_tests::checkout().join("tests/fixture/child"),
        )
        .try_apply(&resource("fx_unruly", "action = \"abort\""))
        .assert_error("The fallback provider crashed")
        .assert_error("out of cheese");
}

#[test]
fn main_runs_once_with_a_fallback_that_starts_after_the_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let binary = folder.path().join("provider");
    // Not `fs::copy`, whose open file a test that starts a process meanwhile would inherit.
    crate::succeed(std::process::Command::new("cp").arg(FIXTURE).arg(&binary));
    let mut launch = command(&binary);
    launch.env("TFSDK_FALLBACK", go("random"));
    let process = Process::start(
        launch
            .env("FX_RELEASE", "forwarding")
            .env("FX_NOTE_MAIN", folder.path().join("calls.log")),
    );
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let client = runtime.block_on(process.connect());
    fs::remove_file(&binary).unwrap();
    write_script(&binary, "exit 1");
    let schema = runtime.block_on(call!(client, "GetProviderSchema", get_provider_schema {}));
    assert_eq!(text(&schema.diagnostics), "");
    assert!(schema.resource_schemas.contains_key("random_pet"));
    assert_eq!(
        fs::read_to_string(folder.path().join("calls.log")).unwrap(),
        "main forwarding\n"
    );
}

#[test]
fn a_provider_is_not_its_own_fallback() {
    half_ported(Host::TERRAFORM)
        .env("TFSDK_FALLBACK", FIXTURE)
        .try_validate(&resource("fx_echo", ""))
        .assert_error("The provider is its own fallback");
}

#[test]
fn ctrl_c_stops_a_forwarded_call_and_keeps_its_state() {
    let mut tf = half_ported(Host::TERRAFORM);
    tf.configure(&resource("fx_faulty", "script = \"id checkpoint wait\""));
    let mut apply = tf.command(&["apply", "-auto-approve", "-no-color"]);
    apply
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let cli = apply.spawn().unwrap();
    wait_until("the create waits", || {
        take_calls(&tf).contains(&"wait".into())
    });
    signal("INT", format!("-{}", cli.id()));

    let said = cli.wait_with_output().unwrap().stderr;
    assert_contains(String::from_utf8_lossy(&said), "nterrupted");
    let instance = &state(&tf)["resources"][0]["instances"][0];
    assert_eq!(instance["attributes"]["id"], "i-123");
    let children = take_children(&tf);
    assert!(!children.is_empty() && !children.iter().any(|pid| is_running(pid)));
}

/// A Go provider does not notice by itself that its host has gone.
#[tokio::test]
async fn a_go_fallback_does_not_outlive_a_killed_provider() {
    let mut launch = command(FIXTURE);
    launch
        .env("FX_RELEASE", "half-ported")
        .env("FX_CHILD", go("time"))
        .env("PLUGIN_UNIX_SOCKET_DIR", ".");
    let mut process = Process::start(&mut launch);
    let client = process.connect().await;
    let schema = call!(client, "GetProviderSchema", get_provider_schema {}).await;
    assert!(schema.resource_schemas.contains_key("time_static"));
    let child = fs::read_to_string(process.scratch.path().join("children")).unwrap();
    assert!(is_running(&child));

    process.child.kill().unwrap();
    wait_until("the fallback has ended", || !is_running(&child));
    let mut left = fs::read_dir(&process.scratch).unwrap();
    assert!(!left.any(|it| {
        it.unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with("plugin")
    }));
}

#[tokio::test(flavor = "multi_thread")]
async fn stop_interrupts_a_call_that_waits_for_the_fallback_to_start() {
    let folder = tempfile::TempDir::new().unwrap();
    let silent = folder.path().join("silent");
    write_script(&silent, "echo $$ >child; exec sleep 600");
    let mut launch = command(FIXTURE);
    launch
        .env("FX_RELEASE", "forwarding")
        .env("TFSDK_FALLBACK", silent);
    let process = Process::start(&mut launch);
    let client = process.connect().await;
    let caller = client.clone();
    let apply = tokio::spawn(async move {
        call!(
            caller,
            "ApplyResourceChange",
            apply_resource_change {
                type_name: "a_b".into()
            }
        )
        .await
    });
    let child = || fs::read_to_string(process.scratch.path().join("child")).unwrap_or_default();
    wait_until("the fallback has been launched", || !child().is_empty());

    call!(client, "StopProvider", stop_provider {}).await;
    assert_contains(
        text(&apply.await.unwrap().diagnostics),
        "before the fallback provider was ready",
    );
    wait_until("the fallback has ended", || !is_running(&child()));
}
