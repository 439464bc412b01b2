//! Reading a file: two data sources and an ephemeral resource.

use crate::Local;
use crate::digests::Digests;
use crate::disk::paths::during;
use crate::local_path::LocalPath;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::path::Path;
use tfsdk::prelude::*;

#[derive(Object)]
struct Contents {
    /// The file as text. Bytes that are not UTF-8 do not survive in it.
    content: Computed<ByteString>,
    /// The file's exact bytes, in base64.
    content_base64: Computed<String>,
}

struct Snapshot {
    contents: Contents,
    digests: Digests,
}

fn read(path: &Path, cx: &Context<Local>) -> Result<Snapshot> {
    let bytes = std::fs::read(path).map_err(during("read", path))?;
    if str::from_utf8(&bytes).is_err() {
        let detail = format!(
            "`content` will not hold {} exactly. Use `content_base64` instead.",
            path.display()
        );
        cx.warn(Error::new("The file is not UTF-8 text").detail(detail));
    }
    let digests = Digests::of(&mut bytes.as_slice())?;
    let contents = Contents {
        content_base64: BASE64_STANDARD.encode(&bytes).into(),
        content: ByteString(bytes).into(),
    };
    Ok(Snapshot { contents, digests })
}

/// Reads a file. Its content is stored in state.
#[data_source("local_file")]
pub(crate) struct FileData {
    /// The file to read, which must exist.
    filename: LocalPath,
    #[tf(flatten)]
    contents: Contents,
    #[tf(flatten)]
    digests: Digests,
}

impl Lookup for FileData {
    type Provider = Local;

    async fn lookup(&mut self, cx: &Context<Local>) -> Result<()> {
        let snapshot = read(&self.filename, cx).summary("Read local file data source error")?;
        self.contents = snapshot.contents;
        self.digests = snapshot.digests;
        Ok(())
    }
}

/// Reads a file, and hides its content in plans. It is still stored in state.
#[data_source("local_sensitive_file")]
pub(crate) struct SensitiveFileData {
    /// The file to read, which must exist.
    filename: LocalPath,
    #[tf(flatten, sensitive)]
    contents: Contents,
    #[tf(flatten)]
    digests: Digests,
}

impl Lookup for SensitiveFileData {
    type Provider = Local;

    async fn lookup(&mut self, cx: &Context<Local>) -> Result<()> {
        let snapshot = read(&self.filename, cx).summary("Read local file data source error")?;
        self.contents = snapshot.contents;
        self.digests = snapshot.digests;
        Ok(())
    }
}

/// Reads a file without storing it in the plan or the state.
#[ephemeral("local_file")]
pub(crate) struct EphemeralFile {
    /// The file to read, which must exist.
    filename: LocalPath,
    #[tf(flatten, sensitive)]
    contents: Contents,
    #[tf(flatten)]
    digests: Digests,
}

impl Open for EphemeralFile {
    type Provider = Local;

    async fn open(&mut self, cx: &Context<Local>) -> Result<()> {
        let snapshot = read(&self.filename, cx).summary("Read local file error")?;
        self.contents = snapshot.contents;
        self.digests = snapshot.digests;
        Ok(())
    }
}
