//! That the harness fails on what is misspelt or garbled, and not on what is only respelt.

use crate::harness::failure;
use crate::{fixture, resource};
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, run_under};

const JOB: &str = "fx_job.it";

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "tooling");
    tf
}

/// An import spells each of its durations another way.
fn job() -> String {
    let body = r#"
        every   = "60s"
        enabled = true
        step { pause = "120s" }
        step { pause = "0.05h" }
        timeouts { create = "5m" }"#;
    resource("fx_job", body)
}

fn only_an_address_that_exists_has_no_change(host: Host) {
    let mut tf = workspace(host);
    tf.write(
        "m/main.tf",
        "resource \"terraform_data\" \"it\" {\nfor_each = toset([\"a\"])\n}",
    );
    let hcl = job() + "data \"fx_info\" \"it\" {}\nmodule \"m\" { source = \"./m\" }";
    tf.configure(&hcl).run(&["get"]).assert_success();
    let applied = tf.try_apply(&hcl);
    let planned = tf.plan(&hcl);
    let unrefreshed = tf.run(&["plan", "-json", "-refresh=false"]);
    applied.assert_change("data.fx_info.it", Change::None);
    for outcome in [&planned, &unrefreshed] {
        for address in [JOB, "data.fx_info.it", "module.m.terraform_data.it[\"a\"]"] {
            outcome.assert_change(address, Change::None);
        }
    }
    for outcome in [&applied, &planned, &unrefreshed] {
        for address in ["fx_job.ti", "fx_info.it", "module.m.terraform_data.it"] {
            let said = failure(|| outcome.assert_change(address, Change::None));
            assert_contains(said, &format!("there is no {address}"));
            assert_eq!(outcome.change(address), Change::None);
        }
    }
    tf.abandon();
}

#[test]
fn a_path_that_goes_on_past_a_value_fails() {
    let planned = workspace(Host::TERRAFORM).plan(&job());
    planned.assert_unknown(JOB, "limits.0");
    let said = failure(|| planned.assert_value(JOB, "enabled.typo", true));
    assert_contains(said, "`enabled.typo` of fx_job.it is missing");
    for path in ["serial.typo", "limits.first", "limits.0.typo"] {
        let said = failure(|| planned.assert_unknown(JOB, path));
        assert_contains(said, &format!("fx_job has no `{path}`"));
    }
}

fn an_import_is_compared_by_meaning(host: Host) {
    let mut tf = workspace(host);
    tf.try_apply(&job()).assert_success();
    tf.assert_import(JOB, "faithful", &[]);
    for garbled in ["every", "serial", "step"] {
        let said = failure(|| tf.assert_import(JOB, garbled, &[]));
        let mut differences = said.lines().skip(1).peekable();
        assert!(differences.peek().is_some(), "{said}");
        for line in differences {
            assert_contains(line, &format!("{JOB}.{garbled}"));
        }
    }
    tf.assert_import(JOB, "step", &["step"]);
    let said = failure(|| tf.assert_import(JOB, "faithful", &["evrey"]));
    assert_contains(said, "fx_job.it has no `evrey`");
    let said = failure(|| tf.assert_import("fx_job.ti", "faithful", &[]));
    assert_contains(said, "there is no fx_job.ti");
    tf.abandon();
}

run_under!(both_clis: only_an_address_that_exists_has_no_change, an_import_is_compared_by_meaning);
