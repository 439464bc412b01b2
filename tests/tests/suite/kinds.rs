//! Data sources, functions, ephemeral resources, actions, lists and generated configuration.

use crate::{FIXTURE, fixture, late, resource, take_calls};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::{assert_contains, assert_lacks, call, run_under};

fn data_sources_wait_for_their_arguments_and_see_provider_meta(host: Host) {
    let hcl = r#"
        terraform {
          required_providers { fx = { source = "tests/fx" } }
          provider_meta "fx" { module = "mine" }
        }
        data "fx_info" "it" { padding_mib = terraform_data.late.output }
    "#;
    fixture(host)
        .apply(&(late("0") + hcl))
        .assert_change("data.fx_info.it", Change::Read)
        .assert_value(
            "data.fx_info.it",
            "summary",
            "north None None Some(\"mine\")",
        );
}

fn functions_take_and_return_plain_types(host: Host) {
    let mut tf = fixture(host);
    let output = |call: &str| format!("output \"it\" {{ value = {call} }}");
    let calls = "[provider::fx::sum(1), provider::fx::sum(1, [2, 3]...), provider::fx::greet(null), provider::fx::greet(\"you\").text]";
    tf.apply(&output(calls)).assert_output(
        "it",
        json!([1, 6, {"text": "Hello, stranger", "words": ["Hello", "stranger"]}, "Hello, you"]),
    );
    tf.try_plan(&output("provider::fx::sum(\n300,\n1)"))
        .assert_error_at("a whole number from 0 to 255", "300");
    tf.try_plan(&output("provider::fx::sum(\n200,\n55,\n7)"))
        .assert_error_at("the sum overflows here", "7");
    tf.try_plan(&output("provider::fx::greet(\"panic\")"))
        .assert_error("asked to panic");
}

fn ephemeral_resources_are_opened_renewed_and_closed(host: Host) {
    let lease = "ephemeral \"fx_lease\" \"it\" {\nname = \"db\"\nrenew_every = \"20ms\"\n}\n";
    let user = resource(
        "fx_faulty",
        "script = \"id tell pause pause\"\npassword = ephemeral.fx_lease.it.key",
    );
    let mut tf = fixture(host);
    tf.try_apply(&format!("{lease}{user}")).assert_success();
    let calls = take_calls(&tf).join("\n");
    [
        "password=Some(\"leased-db\")",
        "renew 1",
        "close db after 2",
    ]
    .iter()
    .for_each(|part| assert_contains(&calls, part));
    assert_eq!(
        calls.matches("open").count(),
        calls.matches("close").count()
    );
    assert_lacks(read(&tf, "terraform.tfstate"), "leased-db");
}

fn actions_stream_their_progress(host: Host) {
    let action =
        |config: &str| format!("action \"fx_steps\" \"it\" {{\nconfig {{\n{config}\n}}\n}}");
    let mut tf = fixture(host);
    let invoke = [
        "apply",
        "-json",
        "-auto-approve",
        "-invoke=action.fx_steps.it",
    ];
    // The action goes on only once its first progress has been seen here.
    let mut cli = tf
        .configure(&action(r#"steps = ["wait", "last"]"#))
        .command(&invoke)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(cli.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(lines.any(|line| line.contains("step wait")));
    tf.write("seen", "");
    assert_contains(lines.collect::<String>(), "step last");
    assert!(cli.wait().unwrap().success());

    tf.configure(&action(r#"steps = ["fail"]"#))
        .run(&invoke)
        .assert_error("it went wrong");
    tf.configure(&action("steps = [\"a\"]\nprefix = \"forbidden\""))
        .run(&["plan", "-json", invoke[3]])
        .assert_error("Refused at plan");
    tf.try_validate(&action("steps = []"))
        .assert_error("at least 1 element");
}

fn lists_stop_at_the_limit(host: Host) {
    let mut tf = fixture(host);
    tf.configure("provider \"fx\" {}");
    let query = |suffix: &str, flags: &[&str]| {
        let list = "list \"fx_zone\" \"it\" {\nprovider = fx\nlimit = 3\ninclude_resource = true";
        tf.write(
            "find.tfquery.hcl",
            format!("{list}\nconfig {{ suffix = \"{suffix}\" }}\n}}"),
        );
        tf.run(&[&["query", "-json"], flags].concat())
    };
    let listed = query("test", &[]);
    let found = listed.assert_success().listed();
    assert_eq!((found.len(), take_calls(&tf).len()), (3, 3));
    assert_eq!(
        found[2]["identity"],
        json!({"name": "2.test", "region": "north"})
    );
    assert_eq!(
        (
            &found[2]["display_name"],
            &found[2]["resource_object"]["ttl"]
        ),
        (&json!("Zone 2"), &json!(300))
    );
    query("broken", &[]).assert_error("the second page is missing");
    query("", &[]).assert_error("at least 1 character");
    query("test", &["-generate-config-out=found.tf"]).assert_success();
    tf.run(&["validate", "-json"]).assert_success();
}

fn generated_configuration_validates(host: Host) {
    let mut tf = fixture(host);
    let import = "provider \"fx\" {}\nimport {\nto = fx_zone.it\nid = \"a.test\"\n}";
    tf.configure(import)
        .run(&["plan", "-json", "-generate-config-out=generated.tf"])
        .assert_success();
    let generated = read(&tf, "generated.tf").replace(' ', "");
    ["name=\"a.test\"", "parent=\"root\"", "refresh=60"]
        .iter()
        .for_each(|part| assert_contains(&generated, part));
    ["ttl=300", "ttl_text=\"", "comment=\""]
        .iter()
        .for_each(|part| assert_lacks(&generated, part));
    tf.try_validate(import).assert_success();
}

/// Both CLIs take functions from the schema, so only a direct call reaches this.
#[tokio::test]
async fn functions_are_listed_on_their_own() {
    let process = Process::start(&mut command(FIXTURE));
    let client = process.connect().await;
    let functions = call!(client, "GetFunctions", get_functions {})
        .await
        .functions;
    assert_eq!(
        functions.keys().collect::<Vec<_>>(),
        ["echo", "greet", "sum"]
    );
    assert_eq!(
        functions["sum"].parameters[0].description,
        "The first term."
    );
    assert_eq!(
        functions["sum"].variadic_parameter.as_ref().unwrap().name,
        "rest"
    );
    assert_eq!(functions["greet"].deprecation_message, "Wave instead.");
}

#[tokio::test]
async fn every_rpc_of_both_protocols_is_served() {
    for protocol in ["5", "6"] {
        let process = Process::start(command(FIXTURE).env("TFSDK_PROTOCOL", protocol));
        let client = process.connect().await;
        let service = std::fs::read_to_string(
            tfsdk_tests::checkout().join(format!("proto/proto/tfplugin{protocol}.proto")),
        )
        .unwrap();
        let methods: Vec<_> = service
            .lines()
            .filter_map(|line| line.trim().strip_prefix("rpc ")?.split('(').next())
            .collect();
        assert_eq!(methods.len(), 28);
        for method in methods {
            assert_eq!(
                client
                    .send(method, tfsdk_tests::client::framed(&[]))
                    .await
                    .unwrap()
                    .len(),
                1,
                "{method}"
            );
        }
        assert!(
            client
                .send("LockState", tfsdk_tests::client::framed(&[]))
                .await
                .is_err()
        );
    }
}

run_under!(both_clis_and_protocols:
    data_sources_wait_for_their_arguments_and_see_provider_meta,
    functions_take_and_return_plain_types,
    ephemeral_resources_are_opened_renewed_and_closed,
);
run_under!(terraform_only("OpenTofu 1.11 has no actions"): actions_stream_their_progress);
run_under!(terraform_only("OpenTofu 1.11 has no query"): lists_stop_at_the_limit);
run_under!(terraform_only("OpenTofu 1.11 does not call GenerateResourceConfig"): generated_configuration_validates);
