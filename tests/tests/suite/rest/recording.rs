use super::{TOKEN, notes, workspace};
use crate::resource;
use tfsdk_rest::Recorder;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks};

fn edit_a_note(recorder: Recorder, url: &str, token: &str) {
    let (name, value) = recorder.variable();
    let mut tf = workspace(Host::TERRAFORM, url);
    tf.env(name, value).env("FX_TOKEN", token);
    tf.apply(&resource("fx_note", r#"title = "first""#));
    tf.apply(&resource("fx_note", r#"title = "second""#))
        .assert_value("fx_note.it", "id", 7);
    tf.destroy();
    recorder.finish();
}

#[test]
fn a_recording_has_no_credentials_and_replays_with_no_api() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("recordings/note.yaml");
    let api = notes();
    edit_a_note(Recorder::record(&file, &api.url), &api.url, TOKEN);
    assert_eq!(api.writes().len(), 3);

    let recording = std::fs::read_to_string(&file).unwrap();
    assert_contains(&recording, "Bearer REDACTED");
    assert_lacks(&recording, TOKEN);
    assert_lacks(&recording, "c00kie");

    edit_a_note(Recorder::replay(&file), &api.url, "another-token");
    assert_eq!(api.asked().len(), 0);
}

#[test]
fn a_recording_lacks_the_secrets_that_the_api_issued() {
    let api = super::store::Store::start(|asked, objects| {
        let key =
            serde_json::json!({"id": 4, "name": "a", "secret": "issu\u{e9}d/secret", "uses": 0});
        (asked.method == "POST").then(|| objects.0.insert("/keys/4".into(), key.clone()))?;
        let escaped = key.to_string().replace('\u{e9}', "\\u00e9");
        Some(tfsdk_tests::mock::Answer::text(
            201,
            "application/json",
            escaped,
        ))
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("key.yaml");
    for _ in ["record", "replay"] {
        let recorder = if file.exists() {
            Recorder::replay(&file)
        } else {
            Recorder::record(&file, &api.mock.url)
        };
        let (name, value) = recorder.variable();
        let mut tf = api.workspace();
        tf.env(name, value)
            .apply(&resource("fx_key", "name = \"a\""));
        tf.destroy();
        recorder.finish();
        assert_lacks(std::fs::read_to_string(&file).unwrap(), "issu");
    }
}

fn of_format_1(name: &str) -> Recorder {
    let release = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("release");
    Recorder::replay(release.join(format!("recording-1-{name}.yaml")))
}

#[test]
fn recordings_of_format_1_replay() {
    let api = notes();
    edit_a_note(of_format_1("note"), &api.url, TOKEN);

    let recorder = of_format_1("wikis");
    let (name, value) = recorder.variable();
    let mut tf = workspace(Host::TERRAFORM, &api.url);
    tf.env(name, value).env("FX_TOKEN", TOKEN);
    for text in ["first", "second"] {
        let wikis = format!("count = 2\nname = \"w${{count.index}}\"\ntext = \"{text}\"");
        tf.apply(&resource("fx_wiki", &wikis))
            .assert_value("fx_wiki.it[1]", "text", text);
    }
    tf.destroy();
    assert_eq!(api.asked().len(), 0);
}
