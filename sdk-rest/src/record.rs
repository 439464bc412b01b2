//! Recording an API once, and replaying it offline.
//!
//! httpmock does both, in the test's process. It gives a request the same answer every time, where an
//! API gives another after a change. So the provider marks each request with how often it has been made,
//! which it counts in files, since the CLI starts it many times.

use httpmock::{MockServer, Recording};
use reqwest::header::HeaderValue;
use reqwest::{Request, Url};
use serde::Deserialize;
use serde_yaml::Value as Yaml;
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use tfsdk::Result;

/// Names the folder through which a recorder and its providers talk.
const VARIABLE: &str = "TFSDK_REST_RECORDER";
const ADDRESS: &str = "address";
const SECRETS: &str = "secrets";
const REPLAYING: &str = "replaying";
const MARK: &str = "x-tfsdk-request";
/// Any other header of a reply may be a credential, as a cookie is.
const KEPT_HEADERS: [&str; 6] = [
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
/// bodies, and the client's credentials are removed from the replies.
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
        note_secrets(self.folder.path(), &[secret.to_owned()])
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
        let secrets = fs::read_to_string(self.folder.path().join(SECRETS)).unwrap_or_default();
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

fn strike(value: &mut Yaml, secrets: &str) {
    match value {
        Yaml::String(text) => {
            for secret in secrets.lines().filter(|it| !it.is_empty()) {
                *text = text.replace(secret, "REDACTED");
            }
        }
        Yaml::Sequence(items) => items.iter_mut().for_each(|it| strike(it, secrets)),
        Yaml::Mapping(entries) => entries.values_mut().for_each(|it| strike(it, secrets)),
        _ => {}
    }
}

fn folder() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).map(PathBuf::from)
}

pub(crate) fn is_replaying() -> bool {
    folder().is_some_and(|it| it.join(REPLAYING).exists())
}

/// Sends the request to the recorder instead, if there is one.
pub(crate) fn divert(mut request: Request, secrets: &[String]) -> Result<Request> {
    let Some(folder) = folder() else {
        return Ok(request);
    };
    note_secrets(&folder, secrets)?;
    let mut url = Url::parse(&fs::read_to_string(folder.join(ADDRESS))?)?;
    url.set_path(request.url().path());
    url.set_query(request.url().query());
    let mark = mark(&folder, &request)?;
    request
        .headers_mut()
        .insert(MARK, HeaderValue::from_str(&mark)?);
    *request.url_mut() = url;
    Ok(request)
}

/// Which request it is, and how often that has been made.
fn mark(folder: &Path, request: &Request) -> Result<String> {
    let url = request.url();
    let head = format!(
        "{} {}?{}\n",
        request.method(),
        url.path(),
        url.query().unwrap_or_default()
    );
    let body = request
        .body()
        .and_then(|it| it.as_bytes())
        .unwrap_or_default();
    let digest = Sha256::new()
        .chain_update(head)
        .chain_update(body)
        .finalize();
    let key: String = digest[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let mut tally = append_to(&folder.join(&key))?;
    tally.write_all(b".")?;
    Ok(format!("{key}-{}", tally.stream_position()?))
}

/// Each as it is, and as JSON quotes it.
fn note_secrets(folder: &Path, secrets: &[String]) -> Result<()> {
    let quoted = |secret: &String| serde_json::Value::from(&**secret).to_string();
    let lines = |secret| format!("{secret}\n{}\n", quoted(secret).trim_matches('"'));
    Ok(append_to(&folder.join(SECRETS))?
        .write_all(String::from_iter(secrets.iter().map(lines)).as_bytes())?)
}

fn append_to(file: &Path) -> std::io::Result<File> {
    File::options().create(true).append(true).open(file)
}
