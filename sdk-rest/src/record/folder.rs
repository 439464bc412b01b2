//! The files through which a recorder and its providers talk.

use super::recording::{Asked, Exchange, Recording, Reply};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::PathBuf;
use tfsdk::{Result, Secrets};

/// Names the folder.
pub(super) const VARIABLE: &str = "TFSDK_REST_RECORDER";
const ORIGIN: &str = "origin";
const SECRETS: &str = "secrets";
const REPLAYING: &str = "replaying";
const FIRST_FORMAT: &str = "first-format";
const EXCHANGES: &str = "exchanges";

/// Who has had a secret first. One that the test has made up must be in the replies that repeat it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Source {
    Api,
    Test,
}

#[derive(Clone)]
pub(super) struct Folder(pub(super) PathBuf);

impl Folder {
    pub(super) fn of_this_process() -> Option<Self> {
        std::env::var_os(VARIABLE).map(|it| Self(it.into()))
    }

    pub(super) fn forward_to(&self, origin: &str) -> Result<()> {
        Ok(fs::write(self.0.join(ORIGIN), origin)?)
    }

    pub(super) fn origin(&self) -> Result<String> {
        Ok(fs::read_to_string(self.0.join(ORIGIN))?)
    }

    /// Each reply gets a file, so that a request need not read the others.
    pub(super) fn replay(&self, recording: &Recording) -> Result<()> {
        self.open(REPLAYING)?;
        if recording.is_of_first_format() {
            return self.append(FIRST_FORMAT, &recording.exchanges);
        }
        for Exchange { request, reply } in &recording.exchanges {
            self.append(&name_of_reply(request), reply)?;
        }
        Ok(())
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.0.join(REPLAYING).exists()
    }

    pub(super) fn reply_to(&self, asked: &Asked) -> Result<Option<Reply>> {
        Ok(self.lines(&name_of_reply(asked))?.into_iter().next())
    }

    /// The whole recording, if it is of format 1, where a reply depends on the requests before it.
    pub(super) fn of_first_format(&self) -> Result<Option<Vec<Exchange>>> {
        Ok(self.lines(FIRST_FORMAT)?.pop())
    }

    pub(super) fn note_exchange(&self, exchange: &Exchange) -> Result<()> {
        self.append(EXCHANGES, exchange)
    }

    /// Those that have been recorded, or replayed from format 1, so far.
    pub(super) fn exchanges(&self) -> Result<Vec<Exchange>> {
        self.lines(EXCHANGES)
    }

    /// Each once, though every request brings its secrets again.
    pub(super) fn note_secrets(&self, secrets: &[impl AsRef<str>], source: Source) -> Result<()> {
        let noted = self.first_sources()?;
        let secrets = secrets.iter().map(AsRef::as_ref);
        for secret in secrets.filter(|it| !noted.contains_key(*it)) {
            self.append(SECRETS, &(secret, source))?;
        }
        Ok(())
    }

    /// Each secret that has been noted, and who had it first.
    fn first_sources(&self) -> Result<BTreeMap<String, Source>> {
        let noted = self.lines::<(String, Source)>(SECRETS)?;
        Ok(BTreeMap::from_iter(noted.into_iter().rev()))
    }

    pub(super) fn hidden_secrets(&self) -> Result<Secrets> {
        let mut first_sources = self.first_sources()?;
        first_sources.retain(|_, source| *source == Source::Api);
        let secrets = Secrets::default();
        secrets.learn(first_sources.keys());
        Ok(secrets)
    }

    /// How often this has been called for the key, from 1.
    pub(super) fn count(&self, key: &str) -> Result<u64> {
        let mut tally = self.open(key)?;
        tally.write_all(b".")?;
        Ok(tally.stream_position()?)
    }

    fn append(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(value)? + "\n";
        Ok(self.open(name)?.write_all(line.as_bytes())?)
    }

    fn lines<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        let text = std::io::read_to_string(self.open(name)?)?;
        Ok(text
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<_, _>>()?)
    }

    /// Locked, since calls run side by side.
    fn open(&self, name: &str) -> std::io::Result<File> {
        let file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(self.0.join(name))?;
        file.lock()?;
        Ok(file)
    }
}

/// Hashed, since a recording's text may be no name of a file.
fn name_of_reply(asked: &Asked) -> String {
    hex::encode(Sha256::digest(format!("{}-{}", asked.digest, asked.count)))
}
