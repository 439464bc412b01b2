//! What is provider-wide: a context in `configure`, `close`, hooks, listings and deferral.

use crate::{FIXTURE, fixture, late, resource, take_calls};
use serde_json::json;
use std::fs;
use std::process::Stdio;
use tfsdk::value::{Type, Value, msgpack};
use tfsdk_proto::tfplugin6::{ClientCapabilities, deferred::Reason};
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::values::packed;
use tfsdk_tests::{assert_contains, assert_lacks, call, run_under, signal, wait_until};

const SUBNET: &str = "fx_subnet.it";
const IMAGE: &str = "fx_image.it";
const VOLUME: &str = "fx_volume.it";

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "provider_wide");
    tf
}

fn calls_starting(tf: &Workspace, starts: &[&str]) -> Vec<String> {
    let mut calls = take_calls(tf);
    calls.retain(|call| starts.iter().any(|start| call.starts_with(start)));
    calls
}

fn tagged(defaults: &str, own: &str) -> String {
    let provider = format!("provider \"fx\" {{\n default_tags = {defaults}\n}}\n");
    provider
        + &resource(
            "fx_subnet",
            &format!("network = \"n\"\nname = \"s\"\ntags = {own}"),
        )
}

/// Subnets with these names, in each of these networks.
fn subnets(networks: &str, names: &str) -> String {
    let each =
        format!("{{ for pair in setproduct({networks}, {names}) : join(\"/\", pair) => pair }}");
    resource(
        "fx_subnet",
        &format!("for_each = {each}\nnetwork = each.value[0]\nname = each.value[1]"),
    )
}

fn configure_retries_warns_and_is_closed(host: Host) {
    let mut tf = workspace(host);
    tf.write("busy", "");
    tf.plan(&tagged("{ name = 1 }", "null"))
        .assert_warning_at("Every object will have this name", "default_tags");
    let calls = take_calls(&tf);
    assert_eq!(
        calls[0],
        format!("log in as terraform/{} fx/1.2.3", host.version)
    );
    assert!(calls[1].starts_with("log out of"), "{calls:?}");
    assert_eq!(calls.len(), 2);

    tf.write("slow-log-out", "");
    tf.env("TF_LOG", "warn")
        .env("TF_LOG_PATH", "log")
        .plan(&tagged("{}", "null"));
    assert_contains(read(&tf, "log"), "`close` did not finish");
    assert_lacks(read(&tf, "log"), "plugin failed to exit gracefully");
}

fn default_tags_are_planned_and_converge(host: Host) {
    let mut tf = workspace(host);
    let first = tagged(
        "{ team = \"a\", env = \"dev\", same = 1 }",
        "{ env = \"prod\", same = 1 }",
    );
    let all = json!({"team": "a", "env": "prod", "same": "1"});
    tf.plan(&first).assert_value(SUBNET, "tags_all", all);
    tf.apply(&first);

    let second = tagged("{ team = \"b\", env = \"dev\" }", "{ env = \"prod\" }");
    tf.apply(&second).assert_change(SUBNET, Change::Update);
    assert_eq!(read(&tf, "n/s"), r#"{"env":"prod","team":"b"}"#);
    tf.assert_import(SUBNET, "n/s", &[]);

    tf.write("n/s", r#"{"env":"prod","stray":"x"}"#);
    tf.apply(&second).assert_change(SUBNET, Change::Update);
    assert_eq!(read(&tf, "n/s"), r#"{"env":"prod","team":"b"}"#);

    tf.apply(&(late("\"c\"") + &tagged("{ team = terraform_data.late.output }", "null")));
    assert_eq!(read(&tf, "n/s"), r#"{"team":"c"}"#);
}

fn a_new_default_tag_waits_for_what_is_never_updated(host: Host) {
    let image = |defaults: &str, own: &str| {
        format!("provider \"fx\" {{\n default_tags = {defaults}\n}}\n")
            + &resource("fx_image", &format!("tags = {own}"))
    };
    let mut tf = workspace(host);
    tf.apply(&image("{}", "{ env = \"a\" }"));

    tf.apply(&image("{ team = \"b\" }", "{ env = \"a\" }"))
        .assert_change(IMAGE, Change::None)
        .assert_warning("`tags_all` changes only when it is replaced");
    let unknown = image("{ team = terraform_data.late.output }", "{ env = \"a\" }");
    tf.apply(&(late("\"b\"") + &unknown))
        .assert_change(IMAGE, Change::None);

    tf.apply(&image("{ team = \"b\" }", "{ env = \"c\" }"))
        .assert_change(IMAGE, Change::Replace)
        .assert_value(IMAGE, "tags_all", json!({"env": "c", "team": "b"}));
    tf.plan(&image("{ team = \"d\" }", "{ env = \"c\" }"))
        .assert_no_changes();
    tf.plan(&image("{}", "{ env = \"c\" }")).assert_no_changes();
}

fn writes_take_turns_within_a_limit_and_a_span(host: Host) {
    let mut tf = workspace(host);
    tf.env("TF_LOG_PROVIDER", "info").env("TF_LOG_PATH", "log");
    tf.try_apply(&subnets(r#"["a", "b", "c"]"#, "[1, 2, 3]"))
        .assert_success();
    let mut running = Vec::new();
    let calls = calls_starting(&tf, &["start", "end"]);
    for call in &calls {
        match call.split_once(' ').unwrap() {
            ("start", network) => {
                assert!(
                    !running.contains(&network) && running.len() < 2,
                    "{calls:?}"
                );
                running.push(network);
            }
            (_, network) => running.retain(|it| *it != network),
        }
    }
    assert_eq!(calls.len(), 18);
    let log = read(&tf, "log");
    let line = log
        .lines()
        .find(|line| line.contains("writing a subnet"))
        .unwrap();
    assert_contains(line, "of=fx_subnet");
    assert_contains(line, "operation=create");
}

fn waiting_for_a_turn_can_be_interrupted(host: Host) {
    let mut tf = workspace(host);
    tf.write("hang", "");
    tf.env("TF_LOG_PROVIDER", "debug").env("TF_LOG_PATH", "log");
    tf.configure(&subnets(r#"["a"]"#, "[1, 2]"));
    let mut apply = tf.command(&["apply", "-auto-approve", "-json"]);
    let running = apply.stdout(Stdio::piped()).spawn().unwrap();
    wait_until("both creates are called", || {
        let log = fs::read_to_string(tf.path("log")).unwrap_or_default();
        log.matches("calling the provider's `create`").count() == 2
            && read(&tf, "calls.log").contains("start")
    });
    signal("INT", running.id());
    let said = String::from_utf8(running.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(
        said.matches(r#""summary":"Interrupted""#).count(),
        2,
        "{said}"
    );
    assert_eq!(said.matches("may exist").count(), 1, "{said}");
    let calls = calls_starting(&tf, &["start", "log out"]);
    let starts = calls.iter().filter(|call| call.starts_with("start"));
    assert_eq!(starts.count(), 1);
    assert!(calls.last().unwrap().starts_with("log out"), "{calls:?}");
}

fn a_hook_that_skips_a_handler_is_an_error(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&tagged("{}", "null"));
    tf.write("forgetful", "");
    tf.try_destroy()
        .assert_error("the handler failed or never ran")
        .assert_value(SUBNET, "name", "s");
    fs::remove_file(tf.path("forgetful")).unwrap();
}

fn reads_share_a_listing_and_confirm_what_it_lacks(host: Host) {
    let mut tf = workspace(host);
    // The first four of a network are read by themselves, and these wait for those.
    let first = subnets(r#"["a", "b"]"#, r#"["f1", "f2", "f3", "f4"]"#).replacen(
        "\"it\" {",
        "\"first\" {",
        1,
    );
    let config = first
        + &subnets(r#"["a", "b"]"#, r#"["one", "two", "shy"]"#).replacen(
            "\"it\" {",
            "\"it\" {\ndepends_on = [fx_subnet.first]",
            1,
        );
    tf.try_apply(&config).assert_success();
    fs::remove_file(tf.path("a/one")).unwrap();
    // A file that is no subnet makes the listing of `b` fail.
    tf.write("b/junk", "?");
    take_calls(&tf);
    let plan = tf.plan(&config);
    plan.assert_change(r#"fx_subnet.it["a/one"]"#, Change::Create);
    assert_eq!(plan.events("planned_change").count(), 1);
    let mut calls = calls_starting(&tf, &["get", "list"]);
    assert!(
        calls
            .drain(..8)
            .all(|it| it.starts_with("get") && it.contains("/f"))
    );
    calls.sort();
    assert_eq!(
        calls,
        [
            "get a/one",
            "get a/shy",
            "get b/one",
            "get b/shy",
            "get b/two",
            "list a",
            "list b"
        ]
    );
}

fn a_read_that_asks_again_is_not_answered_from_the_listing(host: Host) {
    let mut tf = workspace(host);
    let config = subnets(r#"["a"]"#, r#"["1", "2", "3", "4", "5", "6", "7"]"#);
    tf.try_apply(&config).assert_success();
    tf.write("read-twice", "");
    take_calls(&tf);
    tf.plan(&config).assert_no_changes();
    // The first four go by themselves anyway.
    assert_eq!(calls_starting(&tf, &["get"]).len(), 4 + 7);
}

fn a_write_ends_the_listing(host: Host) {
    let mut tf = workspace(host);
    tf.write("clusters/main", r#"{"age":"old"}"#);
    let config = late("\"main\"")
        + r#"
        data "fx_cluster" "before" {
          count = 5
          name  = terraform_data.late.output
        }
        resource "fx_subnet" "it" {
          network    = "clusters"
          name       = "main"
          tags       = { age = "new" }
          depends_on = [data.fx_cluster.before]
        }
        data "fx_cluster" "after" {
          count      = 5
          name       = "main"
          depends_on = [fx_subnet.it]
        }"#;
    let applied = tf.try_apply(&config);
    for index in 0..5 {
        applied
            .assert_value(
                &format!("data.fx_cluster.before[{index}]"),
                "tags.age",
                "old",
            )
            .assert_value(
                &format!("data.fx_cluster.after[{index}]"),
                "tags.age",
                "new",
            );
    }
}

fn a_hook_keeps_or_excuses_one_field(host: Host) {
    let volume = |size: u32, version: &str, mount: &str| {
        resource(
            "fx_volume",
            &format!("size = {size}\nversion = {version}\nmount {{\npath = \"/\"\n{mount}\n}}"),
        )
    };
    let (v1, latest, read_only) = ("\"1\"", "\"latest\"", "mode = \"ro\"");
    let mut tf = workspace(host);
    let first = tf.apply(&volume(2, v1, read_only));
    tf.plan(&volume(2, latest, read_only)).assert_no_changes();
    for replacing in [
        volume(1, latest, read_only),
        volume(3, "\"2\"", read_only),
        volume(2, v1, "mode = \"rw\"\ndriver = \"nfs\""),
    ] {
        tf.plan(&replacing).assert_change(VOLUME, Change::Replace);
    }
    let grown = tf.apply(&volume(3, latest, "mode = \"rw\""));
    grown
        .assert_change(VOLUME, Change::Update)
        .assert_value(VOLUME, "version", "1")
        .assert_value(VOLUME, "checked", first.value(VOLUME, "checked"));
    assert_ne!(
        grown.value(VOLUME, "revision"),
        first.value(VOLUME, "revision")
    );

    tf.apply(&volume(3, "null", "mode = \"rw\""));
    tf.plan(&volume(3, latest, "mode = \"rw\""))
        .assert_change(VOLUME, Change::Replace);
}

fn what_cannot_be_deferred_is_an_error(host: Host) {
    let mut tf = workspace(host);
    let volume = resource("fx_volume", "size = 1\nlabel = terraform_data.late.output");
    tf.try_plan(&(late("1") + &volume))
        .assert_error("The label is not known");
    // Terraform allows deferral in every apply, though no later round will come.
    let lookup = r#"data "fx_cluster" "it" { name = terraform_data.late.output }"#;
    tf.try_apply(&(late("1") + lookup))
        .assert_error("The cluster does not exist yet");
    tf.abandon();
}

/// No stable CLI allows deferral while planning.
#[tokio::test]
async fn a_handler_defers_where_the_host_allows_it() {
    let process = Process::start(command(FIXTURE).env("FX_RELEASE", "provider_wide"));
    let client = process.connect().await;
    let client_capabilities = Some(ClientCapabilities {
        deferral_allowed: true,
        ..Default::default()
    });
    let encode = |ty: serde_json::Value, value: Value| {
        let ty = Type::from_json(json!(["object", ty]).to_string().as_bytes()).unwrap();
        packed(msgpack::encode(&value, &ty).unwrap())
    };
    let provider = encode(
        json!({"default_tags": ["map", "string"]}),
        Value::Map([].into()),
    );
    call!(
        client,
        "ConfigureProvider",
        configure_provider { config: provider }
    )
    .await;
    let mount =
        json!(["list", ["object", {"path": "string", "mode": "string", "driver": "string"}]]);
    let ty = json!({
        "size": "number", "version": "string", "mount": mount,
        "label": "string", "revision": "string", "checked": "string"
    });
    let volume = |label: Value| {
        let attributes = [
            ("size".into(), 1.into()),
            ("mount".into(), Value::List(Vec::new())),
            ("label".into(), label),
        ];
        encode(ty.clone(), Value::Map(attributes.into()))
    };

    let plan = call!(
        client,
        "PlanResourceChange",
        plan_resource_change {
            type_name: "fx_volume".into(),
            config: volume(Value::UNKNOWN),
            client_capabilities
        }
    )
    .await;
    assert_eq!(
        plan.deferred.unwrap().reason(),
        Reason::ResourceConfigUnknown
    );
    assert!(plan.planned_state.is_some());

    fs::write(process.scratch.path().join("no-cluster"), "").unwrap();
    let read = call!(
        client,
        "ReadResource",
        read_resource {
            type_name: "fx_volume".into(),
            current_state: volume(Value::Null),
            client_capabilities
        }
    )
    .await;
    assert_eq!(read.deferred.unwrap().reason(), Reason::AbsentPrereq);
    assert_eq!(read.new_state, volume(Value::Null));
    assert_eq!(
        read.diagnostics[0].summary,
        "The cluster does not exist yet"
    );
}

run_under!(both_clis:
    configure_retries_warns_and_is_closed,
    default_tags_are_planned_and_converge,
    a_new_default_tag_waits_for_what_is_never_updated,
    writes_take_turns_within_a_limit_and_a_span,
    waiting_for_a_turn_can_be_interrupted,
    a_hook_that_skips_a_handler_is_an_error,
    reads_share_a_listing_and_confirm_what_it_lacks,
    a_read_that_asks_again_is_not_answered_from_the_listing,
    a_write_ends_the_listing,
    a_hook_keeps_or_excuses_one_field,
    what_cannot_be_deferred_is_an_error,
);
