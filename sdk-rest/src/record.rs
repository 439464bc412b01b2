//! Recording an API once, and replaying it offline.
//!
//! httpmock does both, in the test's process. It gives a request the same answer every time, where an
//! API gives another after a change. So the provider marks each request with how often it has been made,
//! which it counts in files, since the CLI starts it many times.

use crate::document::Document;
use httpmock::{MockServer, Recording};
use reqwest::Url;
use reqwest::header::HeaderValue;
use serde::Deserialize;
use serde_yaml::Value as Yaml;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use tfsdk::{Result, Secrets};

type Request = http::Request<Vec<u8>>;

/// Names the folder through which a recorder and its providers talk.
const VARIABLE: &str = "TFSDK_REST_RECORDER";
const ADDRESS: &str = "address";
const SECRETS: &str = "secrets";
const REPLAYING: &str = "replaying";
const MASK: &str = "REDACTED";
const MARK: &str = "x-tfsdk-request";
/// Any other header of a reply may be a credential, as a cookie is.
const KEPT_HEADERS: [&str; 8] = [
    "azure-asyncoperation",
    "etag",
    "content-type",
    "link",
    "location",
    "operation-location",
    "retry-after",
    "x-total-count",
];

/// Stands between a provider and its API in a test.
///
/// ```no_run
/// # let mut tf = std::process::Command::new("");
/// let recorder = tfsdk_rest::Recorder::start("tests/recordings/label.yaml", "https://api.example.com");
/// let (name, value) = recorder.variable();
/// tf.env(name, value);
/// // The test's steps go here, and then:
/// recorder.finish();
/// ```
///
/// A recording has each request's method and path, and its reply. It has no request headers, queries or
/// bodies. The client's credentials, and the sensitive values that the API issues, are removed from the replies.
pub struct Recorder {
    server: MockServer,
    folder: TempDir,
    file: PathBuf,
    /// httpmock's ID for it, while recording.
    recording: Option<usize>,
}

impl Recorder {
    /// [Records](Self::record) if `TFSDK_RECORD` is set, and otherwise [replays](Self::replay).
    #[track_caller]
    pub fn start(file: impl AsRef<Path>, api: &str) -> Self {
        match std::env::var_os("TFSDK_RECORD").filter(|it| !it.is_empty()) {
            Some(_) => Self::record(file, api),
            None => Self::replay(file),
        }
    }

    /// Passes requests on to the origin of the URL `api`, until [`finish`](Self::finish) saves them.
    #[track_caller]
    pub fn record(file: impl AsRef<Path>, api: &str) -> Self {
        let mut recorder = Self::new(file.as_ref());
        let origin = Url::parse(api)
            .expect("the API's address is no URL")
            .origin();
        recorder
            .server
            .forward_to(origin.ascii_serialization(), |_| {});
        let recording = recorder.server.record(|rule| {
            rule.record_request_header(MARK);
        });
        recorder.recording = Some(recording.id);
        recorder
    }

    /// Answers from the file. The provider must make the same requests, and its credentials may be any.
    #[track_caller]
    pub fn replay(file: impl AsRef<Path>) -> Self {
        let file = file.as_ref();
        assert!(
            file.is_file(),
            "there is no recording {}; run the test once with TFSDK_RECORD=1",
            file.display()
        );
        let recorder = Self::new(file);
        recorder.server.playback(file);
        fs::write(recorder.folder.path().join(REPLAYING), "")
            .expect("cannot write in the scratch folder");
        recorder
    }

    fn new(file: &Path) -> Self {
        let server = MockServer::start();
        let folder = TempDir::new().expect("cannot make a scratch folder");
        let address = format!("http://{}", server.address());
        fs::write(folder.path().join(ADDRESS), address)
            .expect("cannot write in the scratch folder");
        Self {
            server,
            folder,
            file: file.to_owned(),
            recording: None,
        }
    }

    /// The environment variable to give the provider, and its value.
    pub fn variable(&self) -> (&'static str, &Path) {
        (VARIABLE, self.folder.path())
    }

    /// Removes this text from the recording too, such as a key that the API hands out.
    #[track_caller]
    pub fn hide(&self, secret: &str) {
        note_secret(self.folder.path(), secret, Source::Api)
            .expect("cannot write in the scratch folder");
    }

    /// Saves the recording, if one is being made. Destroy what the test has made first.
    #[track_caller]
    pub fn finish(self) {
        if let Some(id) = self.recording {
            self.save(&Recording::new(id, &self.server))
                .expect("cannot save the recording");
        }
    }

    fn save(&self, recording: &Recording<'_>) -> Result<()> {
        let exported = recording
            .export()
            .map_err(|error| error.to_string())?
            .unwrap_or_default();
        let secrets = hidden_secrets(self.folder.path());
        let mut exchanges = Vec::new();
        for document in serde_yaml::Deserializer::from_slice(&exported) {
            let mut exchange = Yaml::deserialize(document)?;
            keep_only_what_is_needed(&mut exchange);
            strike(&mut exchange, &secrets);
            exchanges.push(serde_yaml::to_string(&exchange)?);
        }
        fs::create_dir_all(self.file.parent().unwrap_or(Path::new("")))?;
        Ok(fs::write(&self.file, exchanges.join("---\n"))?)
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder")
            .field("file", &self.file)
            .finish_non_exhaustive()
    }
}

fn keep_only_what_is_needed(exchange: &mut Yaml) {
    if let Some(request) = exchange["when"].as_mapping_mut() {
        request.retain(|key, _| matches!(key.as_str(), Some("method" | "path" | "header")));
    }
    if let Some(headers) = exchange["then"]["header"].as_sequence_mut() {
        headers.retain(|it| {
            it["name"]
                .as_str()
                .is_some_and(|name| KEPT_HEADERS.contains(&name))
        });
    }
}

fn strike(value: &mut Yaml, secrets: &Secrets) {
    match value {
        Yaml::String(text) => *text = without_secrets(text, secrets),
        Yaml::Sequence(items) => items.iter_mut().for_each(|it| strike(it, secrets)),
        Yaml::Mapping(entries) => entries.values_mut().for_each(|it| strike(it, secrets)),
        _ => {}
    }
}

/// JSON stays JSON.
fn without_secrets(text: &str, secrets: &Secrets) -> String {
    let struck = secrets.replace_in(text, MASK);
    match Document::parse(text.as_bytes()) {
        Ok(document) if struck != text && Document::parse(struck.as_bytes()).is_err() => {
            masked(&document, secrets).to_string()
        }
        _ => struck,
    }
}

fn masked(document: &Document, secrets: &Secrets) -> Document {
    match document {
        Document::String(text) => Document::String(secrets.replace_in(text, MASK)),
        Document::Number(text) => Document::Number(secrets.replace_in(text, "1")),
        Document::Array(items) => {
            Document::Array(items.iter().map(|it| masked(it, secrets)).collect())
        }
        Document::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, it)| (secrets.replace_in(key, MASK), masked(it, secrets)));
            Document::Object(entries.collect())
        }
        other => other.clone(),
    }
}

fn folder() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).map(PathBuf::from)
}

pub(crate) fn is_replaying() -> bool {
    folder().is_some_and(|it| it.join(REPLAYING).exists())
}

/// Sends the request to the recorder instead, if there is one.
pub(crate) fn divert(
    mut request: Request,
    credentials: &Secrets,
    of_call: &Secrets,
) -> Result<Request> {
    let Some(folder) = folder() else {
        return Ok(request);
    };
    for secret in credentials.known() {
        note_secret(&folder, &secret, Source::Api)?;
    }
    for secret in of_call.known() {
        note_secret(&folder, &secret, Source::Test)?;
    }
    // What the call learns after a request, the API has told it.
    let watched = folder.clone();
    of_call.watch(move |secret| {
        note_secret(&watched, secret, Source::Api).expect("cannot write in the recorder's folder")
    });
    let mark = mark(&folder, &request)?;
    request
        .headers_mut()
        .insert(MARK, HeaderValue::from_str(&mark)?);
    let target = request.uri().path_and_query().map_or("/", |it| it.as_str());
    *request.uri_mut() = (fs::read_to_string(folder.join(ADDRESS))? + target).parse()?;
    Ok(request)
}

/// Which request it is, and how often that has been made. In a replay it has masks for the API's secrets.
fn mark(folder: &Path, request: &Request) -> Result<String> {
    let (uri, body) = (request.uri(), String::from_utf8_lossy(request.body()));
    let text = format!(
        "{} {}?{}\n{body}",
        request.method(),
        uri.path(),
        uri.query().unwrap_or_default()
    );
    let digest = Sha256::digest(hidden_secrets(folder).replace_in(&text, MASK));
    let key: String = digest[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let mut tally = append_to(&folder.join(&key))?;
    tally.write_all(b".")?;
    Ok(format!("{key}-{}", tally.stream_position()?))
}

/// Who has had a secret first. One that the test has made up must be in the replies that repeat it.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Api,
    Test,
}

fn note_secret(folder: &Path, secret: &str, source: Source) -> Result<()> {
    let line = format!("{}\n", serde_json::json!([secret, source == Source::Api]));
    Ok(append_to(&folder.join(SECRETS))?.write_all(line.as_bytes())?)
}

fn hidden_secrets(folder: &Path) -> Secrets {
    let lines = fs::read_to_string(folder.join(SECRETS)).unwrap_or_default();
    let noted = lines
        .lines()
        .rev()
        .filter_map(|line| serde_json::from_str(line).ok());
    let is_hidden = BTreeMap::<String, bool>::from_iter(noted);
    let secrets = Secrets::default();
    secrets.learn(
        is_hidden
            .iter()
            .filter(|(_, is_hidden)| **is_hidden)
            .map(|(secret, _)| secret),
    );
    secrets
}

fn append_to(file: &Path) -> std::io::Result<File> {
    File::options().create(true).append(true).open(file)
}
