//! What it costs to answer from a recording.

use crate::cost::Cost;
use crate::direct::{fixture_on, start};
use serde_json::json;
use tfsdk_rest::Recorder;
use tfsdk_tests::client::text;
use tfsdk_tests::mock::{Answer, Mock};

/// CPU milliseconds to replay that many refreshes, of two requests each.
pub(crate) async fn replay_refreshes(count: usize) -> f64 {
    let api = Mock::start(|asked| match asked.target.ends_with("/members") {
        true => Answer::json(200, json!([])),
        false => Answer::json(200, json!({"name": "a"})),
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("refreshes.yaml");
    refresh(Recorder::record(&file, &api.url), &api.url, count).await;
    let spent = refresh(Recorder::replay(&file), &api.url, count).await;
    assert_eq!(api.asked().len(), 2 * count);
    spent
}

async fn refresh(recorder: Recorder, url: &str, count: usize) -> f64 {
    let (process, roster) = start(fixture_on(url).envs([recorder.variable()]), "fx_roster").await;
    let state = roster.encode(&json!({"name": "a", "seat": []}));
    let refreshes = async {
        for _ in 0..count {
            assert_eq!(text(&roster.read(&state).await.diagnostics), "");
        }
    };
    let (spent, ()) = Cost::CpuMilliseconds.of(&process, refreshes).await;
    recorder.finish();
    spent
}
