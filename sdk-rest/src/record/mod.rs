//! Recording an API once, and replaying it offline.
//!
//! The CLI starts a provider many times in one test, so they and the recorder talk through a folder.

mod first_format;
mod folder;
mod recording;
mod tap;

pub(crate) use tap::{is_replaying, tapped};

use folder::{Folder, Source};
use recording::Recording;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use tfsdk::Result;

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
#[derive(Debug)]
pub struct Recorder {
    scratch: TempDir,
    file: PathBuf,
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
        let api = url::Url::parse(api).expect("the API's address is no URL");
        let recorder = Self::new(file.as_ref());
        let origin = api.origin().ascii_serialization();
        recorder.folder().forward_to(&origin).expect(UNWRITABLE);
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
        let recording = match Recording::read(file) {
            Ok(recording) => recording,
            Err(error) => panic!("cannot read the recording {}: {error}", file.display()),
        };
        let recorder = Self::new(file);
        recorder.folder().replay(&recording).expect(UNWRITABLE);
        recorder
    }

    fn new(file: &Path) -> Self {
        Self {
            scratch: TempDir::new().expect("cannot make a scratch folder"),
            file: file.to_owned(),
        }
    }

    fn folder(&self) -> Folder {
        Folder(self.scratch.path().to_owned())
    }

    /// The environment variable to give the provider, and its value.
    pub fn variable(&self) -> (&'static str, &Path) {
        (folder::VARIABLE, self.scratch.path())
    }

    /// Removes this text from the recording too, such as a key that the API hands out.
    #[track_caller]
    pub fn hide(&self, secret: &str) {
        self.folder()
            .note_secrets(&[secret], Source::Api)
            .expect(UNWRITABLE);
    }

    /// Saves the recording, if one is being made. Destroy what the test has made first.
    #[track_caller]
    pub fn finish(self) {
        if !self.folder().is_replaying() {
            self.save().expect("cannot save the recording");
        }
    }

    fn save(&self) -> Result<()> {
        let folder = self.folder();
        let recording = Recording::without(folder.exchanges()?, &folder.hidden_secrets()?);
        fs::create_dir_all(self.file.parent().unwrap_or(Path::new("")))?;
        Ok(fs::write(&self.file, serde_saphyr::to_string(&recording)?)?)
    }
}

const UNWRITABLE: &str = "cannot write in the recorder's folder";
