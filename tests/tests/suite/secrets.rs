//! No secret in a message or a log line. Values come from variables, so that Terraform's own
//! quoting of the source does not show them.

use crate::{fixture, resource};
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

const SECRET: &str =
    "variable \"secret\" { sensitive = true }\nvariable \"passing\" { ephemeral = true }\n";

fn nothing_the_sdk_says_holds_a_secret(host: Host) {
    let rules = |body: &str| resource("fx_rules", &format!("host = \"h\"\nlow = 1\n{body}"));
    let leak = "script = \"id issue leak\"\nsecret = var.secret\npassword = var.passing";
    for (hcl, token, expected) in [
        (rules("secret = \"${var.secret}!\""), "", "must match"),
        (
            rules("secret = \"key-${var.secret}!\""),
            "",
            "\"(sensitive)\" is too loud",
        ),
        (
            rules("secret_address = jsonencode([var.secret])"),
            "",
            "expected u8",
        ),
        (
            resource(
                "fx_types",
                "text = \"t\"\ndemanded = \"d\"\nwait = var.secret\naddress = var.secret\njson = jsonencode(var.secret)\naccess = var.secret",
            ),
            "",
            "not a valid IpAddr",
        ),
        (
            resource("fx_faulty", leak),
            "hunter2-token",
            "password: (write-only)",
        ),
        (
            resource("fx_echo", ""),
            "bad-hunter2",
            "logging in: (sensitive) is refused",
        ),
    ] {
        let mut tf = fixture(host);
        tf.env("TF_VAR_secret", "hunter2 \"quoted\"")
            .env("TF_VAR_passing", "hunter2-ephemeral")
            .env("FX_TOKEN", token);
        let failed = tf
            .env("TF_LOG", "trace")
            .env("TF_LOG_PATH", "log")
            .try_apply(&format!("{SECRET}{hcl}"));
        let log = read(&tf, "log");
        assert_contains(&log, "answered");
        for said in [failed.assert_error(expected).stdout(), log] {
            ["hunter2", "issued-secret"]
                .iter()
                .for_each(|secret| assert_lacks(&said, secret));
        }
    }
}

fn a_secret_that_a_failing_handler_has_just_made_is_struck(host: Host) {
    let (mut tf, failing) = (
        fixture(host),
        resource("fx_faulty", "script = \"issue fail-issued\""),
    );
    tf.try_apply(&failing)
        .assert_error("Some(\"(sensitive)\") is refused");
    tf.apply(&resource("fx_faulty", ""));
    tf.try_apply(&failing)
        .assert_error("Cannot update the resource: Some(\"(sensitive)\") is refused");
}

run_under!(both_clis: nothing_the_sdk_says_holds_a_secret, a_secret_that_a_failing_handler_has_just_made_is_struck);
