//! The SDK, tested through the fixture provider. One binary, since each costs a link.

mod authoring;
mod cli_settings;
mod commands;
mod compile;
mod computed_blocks;
mod configuration;
mod defaults;
mod docs;
mod docs_templates;
mod exercise;
mod fallback;
mod faults;
mod field_option_misuse;
mod harness;
mod harness_strictness;
mod history;
mod hooks;
mod hooks_alone;
mod hostile;
mod kind_options;
mod kinds;
mod layers;
mod manual;
mod nesting;
mod numbers;
mod packaging;
mod planning;
mod planning_property;
mod plugin;
mod process;
mod provider_wide;
mod random_schemas;
mod release;
mod renames;
mod rest;
mod schema_command;
mod schema_replacement;
mod scripts;
mod sdkv2;
mod secrets;
mod self_check;
mod spellings;
mod test_suites;
mod types;
mod unreadable;
mod validation;
mod values;

use tfsdk_test::Workspace;
use tfsdk_tests::host::Host;

const FIXTURE: &str = env!("CARGO_BIN_EXE_terraform-provider-fx");

fn fixture(host: Host) -> Workspace {
    host.workspace(FIXTURE, "tests/fx")
}

/// One resource, named `it`.
fn resource(type_name: &str, body: &str) -> String {
    format!("resource \"{type_name}\" \"it\" {{\n{body}\n}}\n")
}

/// Makes `terraform_data.late.output` this value, but only at apply.
fn late(value: &str) -> String {
    format!("resource \"terraform_data\" \"late\" {{\n input = {value}\n}}\n")
}

/// Takes the handler calls recorded so far.
fn take_calls(tf: &Workspace) -> Vec<String> {
    let calls = std::fs::read_to_string(tf.path("calls.log")).unwrap_or_default();
    tf.write("calls.log", "");
    calls.lines().map(str::to_owned).collect()
}

/// A count or seed from the environment, for longer runs.
fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Runs a command, and returns its exit code and all that it printed.
fn finish(command: &mut std::process::Command) -> (i32, String) {
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
fn succeed(command: &mut std::process::Command) -> String {
    let (code, said) = finish(command);
    assert_eq!(code, 0, "{said}");
    said
}

/// The fixture, run by hand in the workspace.
fn by_hand(tf: &Workspace, arguments: &[&str]) -> std::process::Command {
    let mut command = std::process::Command::new(FIXTURE);
    command
        .args(arguments)
        .current_dir(tf.path(""))
        .env("CHECKPOINT_DISABLE", "1")
        .env("HOME", tf.path("../my höme"));
    command
        .env_remove("TF_CLI_CONFIG_FILE")
        .env_remove("XDG_CONFIG_HOME")
        .env_remove("XDG_DATA_HOME");
    command
}
