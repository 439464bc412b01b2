//! What it costs to strike secrets from the log.

use crate::built;
use serde_json::json;
use std::fs::{self, File};
use tfsdk_tests::client::text;
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::values::Resource;

/// CPU milliseconds for a create that has `count` secrets, and logs a line with each.
pub(crate) async fn log_secrets(count: usize) -> f64 {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = command(built("terraform-provider-fx"));
    command.env("FX_RELEASE", "process").env("TF_LOG", "info");
    let process = Process::start(command.stderr(File::create(&log).unwrap()));
    let resource = Resource::of(&process.connect().await.configured().await, "fx_unruly").await;
    let keys: Vec<_> = (0..count).map(|it| format!("secret-{it:06}")).collect();
    let config = resource.encode(&json!({"action": "log-keys", "keys": keys, "timeouts": null}));

    let before = process.cpu_seconds();
    let applied = resource.apply(&None, &config).await;
    let spent = process.cpu_seconds() - before;

    assert_eq!(text(&applied.diagnostics), "");
    let log = fs::read_to_string(log).unwrap();
    assert_eq!(log.matches("sending (sensitive) to").count(), count);
    spent * 1e3
}
