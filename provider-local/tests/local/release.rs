//! State of our own releases keeps opening. `scripts/record-local-state` made each file in `release`.

use crate::{local, sh};
use serde_json::Value;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::run_under;

const HCL: &str = include_str!("release/main.tf");
const STATES: [&str; 1] = [include_str!("release/0.1.0.json")];

/// A workspace with this state, and on disk what it describes.
fn opened(host: Host, state: &str) -> Workspace {
    let tf = local(host);
    tf.write("terraform.tfstate", state);
    sh(
        &tf,
        "for name in imported sealed drifted spared; do printf $name > $name; done
         chmod 700 sealed; chmod 755 imported drifted spared; mkdir plain",
    );
    tf
}

/// Shows that an effect is due to a private field, and to nothing else in the state.
fn without_private_fields(state: &str) -> String {
    let mut state: Value = state.parse().unwrap();
    for resource in state["resources"].as_array_mut().unwrap() {
        resource["instances"][0]["private"] = Value::Null;
    }
    state.to_string()
}

fn it_plans_no_change(host: Host) {
    for state in STATES {
        opened(host, state).plan(HCL).assert_no_changes();
    }
}

fn an_imported_file_is_still_adopted(host: Host) {
    let adopting = HCL.replace("ignore_changes = [content]", "");
    let change = |state: &str| {
        let mut tf = opened(host, state);
        tf.plan(&adopting).change("local_file.imported")
    };
    for state in STATES {
        assert_eq!(change(state), Change::Update);
        assert_eq!(change(&without_private_fields(state)), Change::Replace);
    }
}

fn the_seal_still_tells_whether_a_file_was_edited(host: Host) {
    let change = |state: &str, content: &str| {
        let mut tf = opened(host, state);
        tf.write("sealed", content);
        tf.plan(HCL).change("local_sensitive_file.sealed")
    };
    for state in STATES {
        assert_eq!(change(state, "sealed"), Change::None);
        assert_eq!(change(state, "edited"), Change::Create);
        let unsealed = without_private_fields(state);
        assert_eq!(change(&unsealed, "sealed"), Change::Create);
    }
}

fn recorded_drift_is_still_repaired(host: Host) {
    // A refresh would look at the mode afresh.
    let change = |state: &str| {
        opened(host, state)
            .configure(HCL)
            .run(&["plan", "-json", "-refresh=false"])
            .assert_success()
            .change("local_file.drifted")
    };
    for state in STATES {
        assert_eq!(change(state), Change::Replace);
        assert_eq!(change(&without_private_fields(state)), Change::None);
    }
}

fn a_spared_file_still_outlives_its_delete(host: Host) {
    for state in STATES {
        let mut tf = opened(host, state);
        tf.configure(HCL).destroy();
        assert_eq!(read(&tf, "spared"), "spared");
        assert!(!tf.path("drifted").exists());
    }
}

run_under!(both_clis:
    it_plans_no_change,
    an_imported_file_is_still_adopted,
    the_seal_still_tells_whether_a_file_was_edited,
    recorded_drift_is_still_repaired,
    a_spared_file_still_outlives_its_delete,
);
