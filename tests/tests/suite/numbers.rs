//! Numbers and spellings, as the CLIs judge them.

use crate::{fixture, resource};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, checkout, run_under};

/// A gauge, and a resource that any respelling in it would replace.
fn gauge(big_number: &str, seed: &str) -> String {
    let body = format!(
        r#"
        name     = "a"
        ratio    = 1 / 11
        interval = "+.5h"
        since    = "2030-01-31T12:00:00+02:00"
        peers    = ["::0:1", "0::2"]
        doc      = jsonencode([0.9998999999999999, 1 / 11, {big_number}])
        exact    = 1 / 11
        extra    = tolist([1 / 11])
        bytes    = "text"
        tier     = "free_tier"
        sampling = {{ rate = 1 / 11, seed = {seed} }}
        timeouts {{
          create = ".5h"
          read   = "+5m"
        }}
        "#
    );
    let dependent = resource(
        "terraform_data",
        "triggers_replace = jsonencode(fx_gauge.it)",
    );
    resource("fx_gauge", &body) + &dependent
}

fn digits_and_spellings_survive_a_create_and_an_upgrade(host: Host) {
    let mut tf = fixture(host);
    let (long, edited) = ("100000000000000000001", "100000000000000000002");
    let config = gauge(long, long);
    tf.env("FX_RELEASE", "numbers").apply(&config);

    // As text, since parsing the state would round its numbers.
    let old_state = read(&tf, "terraform.tfstate")
        .replacen(r#""schema_version": 1"#, r#""schema_version": 0"#, 1)
        .replacen(r#""schema_version":1"#, r#""schema_version":0"#, 1)
        .replacen(r#""name": "a""#, r#""label": "a""#, 1)
        .replacen(r#""name":"a""#, r#""label":"a""#, 1)
        .replacen(r#""interval":"#, r#""period":"#, 1);
    assert!(old_state.contains(r#""label":"#));
    tf.write("terraform.tfstate", old_state);
    tf.plan(&config).assert_no_changes();

    tf.plan(&gauge(long, edited))
        .assert_change("fx_gauge.it", Change::Update);
    tf.apply(&gauge(edited, long))
        .assert_change("fx_gauge.it", Change::Update);
}

/// The manual says that this is the host's limit, and how to get round it.
fn a_long_binary_fraction_needs_rounding(host: Host) {
    let mut tf = fixture(host);
    let fraction = "123456789 / 1073741824";
    let rounded = format!("name = \"a\"\nratio = tonumber(format(\"%.17g\", {fraction}))");
    let config = resource("fx_gauge", &rounded);
    tf.env("FX_RELEASE", "numbers").apply(&config);
    tf.plan(&config).assert_no_changes();
    tf.try_apply(&resource("terraform_data", &format!("input = {fraction}")))
        .assert_error("inconsistent final plan");
}

run_under!(both_clis:
    digits_and_spellings_survive_a_create_and_an_upgrade,
    a_long_binary_fraction_needs_rounding,
);

/// Our own test dependencies turn this feature on too, so no other test would miss it.
#[test]
fn the_sdk_alone_has_serde_json_parse_floats_exactly() {
    let arguments = "tree --offline -p tfsdk --no-default-features -e normal --depth 1 -f {p}:{f}";
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let tree = crate::succeed(cargo.args(arguments.split(' ')).current_dir(checkout()));
    let features = tree.lines().find(|line| line.contains("serde_json"));
    assert_contains(features.unwrap(), "float_roundtrip");
}
