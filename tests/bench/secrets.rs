//! What it costs to strike secrets from the log.

use crate::direct::{fixture, start};
use serde_json::json;
use std::fs::{self, File};
use tfsdk_tests::client::text;

/// CPU milliseconds for a create that has `count` secrets, and logs a line with each.
pub(crate) async fn log_secrets(count: usize) -> f64 {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut provider = fixture("process");
    provider.env("TF_LOG", "info");
    provider.stderr(File::create(&log).unwrap());
    let (process, resource) = start(&mut provider, "fx_unruly").await;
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
