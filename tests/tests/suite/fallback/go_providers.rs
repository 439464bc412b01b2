//! Real Go providers, wholly forwarded, beside themselves alone.

use super::go;
use crate::{FIXTURE, resource};
use serde_json::{Value, json};
use std::path::PathBuf;
use tfsdk_test::{Change, Outcome, Workspace};
use tfsdk_tests::host::{Host, read, state};
use tfsdk_tests::{assert_contains, run_under};

fn forwarded(host: Host, name: &str) -> Workspace {
    let mut tf = host.workspace(FIXTURE, &format!("hashicorp/{name}"));
    tf.env("FX_RELEASE", "forwarding")
        .env("TFSDK_FALLBACK", go(name));
    tf
}

/// Asserts that `step` gives the same with each, and leaves the forwarding provider in use.
#[track_caller]
fn alike(tf: &mut Workspace, name: &str, step: impl Fn(&mut Workspace) -> Value) -> Value {
    let [alone, forwarded] = [go(name), PathBuf::from(FIXTURE)].map(|it| step(tf.use_binary(it)));
    assert_eq!(forwarded, alone);
    forwarded
}

/// They are only validated, since a plan would configure them.
fn muxed_providers_validate_as_they_do_alone(host: Host) {
    let examples = [
        (
            "vault",
            resource("vault_policy", "name = \"a\"\npolicy = \"\""),
        ),
        ("grafana", resource("grafana_team", "name = \"a\"")),
    ];
    for (name, hcl) in examples {
        let validate = |tf: &mut Workspace| {
            printed(tf.configure(&hcl), &["validate", "-json"])["error_count"].take()
        };
        assert_eq!(alike(&mut forwarded(host, name), name, validate), 0);
    }
}

run_under!(both_clis: muxed_providers_validate_as_they_do_alone);

fn printed(tf: &Workspace, arguments: &[&str]) -> Value {
    serde_json::from_slice(&tf.command(arguments).output().unwrap().stdout).unwrap()
}

fn schema(tf: &mut Workspace) -> Value {
    printed(tf, &["providers", "schema", "-json"])["provider_schemas"].take()
}

fn planned_changes(tf: &mut Workspace, hcl: &str) -> Value {
    tf.configure(hcl)
        .run(&["plan", "-out=plan"])
        .assert_success();
    printed(tf, &["show", "-json", "plan"])["resource_changes"].take()
}

fn diagnostics(outcome: Outcome) -> Value {
    let all = outcome.events("diagnostic");
    all.map(|it| it["diagnostic"].clone()).collect()
}

fn random_behaves_as_it_does_alone(host: Host) {
    let mut tf = forwarded(host, "random");
    let hcl = |length| {
        resource("random_password", &format!("length = {length}"))
            + &resource("random_integer", "min = 1\nmax = 1000\nseed = \"fixed\"")
            + "ephemeral \"random_password\" \"it\" { length = 5 }\n"
    };
    assert!(alike(&mut tf, "random", schema).is_object());
    tf.assert_takes_over(go("random"), &hcl(8));
    let changes = alike(&mut tf, "random", |tf| planned_changes(tf, &hcl(9)));
    assert_contains(changes, r#""replace_paths":[["length"]]"#);
    let refusal = alike(&mut tf, "random", |tf| diagnostics(tf.try_plan(&hcl(0))));
    assert_contains(refusal, "must be at least 1");

    let import = "import {\nto = random_id.it\nid = \"p-9hUg\"\n}\n";
    let hcl = hcl(9) + import + &resource("random_id", "byte_length = 4");
    tf.apply(&hcl)
        .assert_value("random_id.it", "hex", "a7ef6152");
    tf.use_binary(go("random")).plan(&hcl).assert_no_changes();
    tf.use_binary(FIXTURE).destroy();
    assert_eq!(state(&tf)["resources"], json!([]));
}

fn time_behaves_as_it_does_alone(host: Host) {
    let mut tf = forwarded(host, "time");
    let hcl = |days, instant| {
        let offset = format!("base_rfc3339 = \"2020-01-01T00:00:00Z\"\noffset_days = {days}");
        let parsed = format!("provider::time::rfc3339_parse(\"{instant}\").unix");
        resource("time_offset", &offset) + &format!("output \"unix\" {{ value = {parsed} }}")
    };
    let instant = "1970-01-02T00:00:00Z";
    assert!(alike(&mut tf, "time", schema).is_object());
    let stored = alike(&mut tf, "time", |tf| {
        let _ = std::fs::remove_file(tf.path("terraform.tfstate"));
        tf.try_apply(&hcl(1, instant)).assert_output("unix", 86400);
        state(tf)["resources"].take()
    });
    assert_eq!(stored[0]["instances"][0]["attributes"]["day"], 2);
    let refusal = alike(&mut tf, "time", |tf| {
        diagnostics(tf.try_plan(&hcl(1, "noon")))
    });
    assert_contains(refusal, "not a valid RFC3339 timestamp");
    tf.apply(&hcl(2, instant))
        .assert_change("time_offset.it", Change::Update)
        .assert_value("time_offset.it", "day", 3);
}

run_under!(both_clis: random_behaves_as_it_does_alone, time_behaves_as_it_does_alone);

#[test]
fn a_go_provider_is_forwarded_to_over_protocol_5() {
    let mut tf = forwarded(Host::TERRAFORM.over_protocol_5(), "local");
    assert!(alike(&mut tf, "local", schema).is_object());
    let hcl = resource("local_file", "filename = \"note\"\ncontent = \"hello\"")
        + r#"data "local_file" "it" { filename = local_file.it.filename }
             action "local_command" "it" {
               config {
                 command   = "sh"
                 arguments = ["-c", "echo ran | tee ran"]
               }
             }"#;
    tf.try_apply(&hcl)
        .assert_value("data.local_file.it", "content", "hello");
    tf.run(&["apply", "-auto-approve", "-invoke=action.local_command.it"])
        .assert_success();
    assert_eq!(read(&tf, "ran"), "ran\n");
}

/// Without `legacy_type_system`, Terraform would refuse a plan with defaults for arguments that are not computed.
#[test]
fn an_sdkv2_provider_plans_as_it_does_alone() {
    let mut tf = forwarded(Host::TERRAFORM, "postgresql");
    // With a version given, it does not connect until it has to.
    let provider =
        "provider \"postgresql\" {\nhost = \"localhost\"\nexpected_version = \"16.0.0\"\n}\n";
    let hcl = provider.to_owned() + &resource("postgresql_role", "name = \"a\"");
    let changes = alike(&mut tf, "postgresql", |tf| planned_changes(tf, &hcl));
    assert_eq!(changes[0]["change"]["after"]["connection_limit"], -1);

    tf.try_validate(&hcl.replace("host = \"localhost\"", "scheme = \"none\""))
        .assert_error("expected scheme to be one of")
        .assert_error("This is about `scheme` in the provider block.");
}

#[test]
fn its_log_reaches_the_hosts() {
    let mut tf = forwarded(Host::TERRAFORM, "time");
    let log = tf.path("log");
    tf.env("TF_LOG_PROVIDER", "trace").env("TF_LOG_PATH", log);
    tf.try_validate(&resource("time_static", ""))
        .assert_success();
    let log = read(&tf, "log");
    let is_childs = |line: &&str| line.contains("@module=sdk.proto");
    let record = log.lines().find(is_childs).expect("it logged nothing");
    assert_contains(
        record,
        "[TRACE] provider.terraform-provider-time: Received request",
    );
}
