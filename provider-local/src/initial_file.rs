//! The `local_initial_file` resource.

use crate::disk::paths::{self, during, is_absent};
use crate::disk::permissions::{self, SPECIAL};
use crate::file::content::Content;
use crate::local_path::LocalPath;
use crate::mode::Mode;
use crate::{Local, platform};
use std::io::{self, ErrorKind};
use std::path::Path;
use tfsdk::prelude::*;

/// A file that is written once, and is then yours to edit.
///
/// It is written only while nothing is at its path, so a file that exists needs no import. Neither
/// an edit on disk nor a change of the arguments writes it again, and destroying it leaves the file.
/// If it is removed, the next apply writes it anew.
#[resource("local_initial_file")]
pub(crate) struct InitialFile {
    /// Where to write. Missing parents are made.
    #[tf(replace, length(min = 1))]
    filename: LocalPath,
    #[tf(flatten)]
    content: InitialContent,
    /// The mode of a new file, less the umask.
    #[tf(default = "0666")]
    file_permission: Mode,
    /// The mode of the parents that have to be made, less the umask.
    #[tf(default = "0777")]
    directory_permission: Mode,
}

#[derive(Clone, Object)]
enum InitialContent {
    /// The text to start with, exactly as given.
    #[tf(rename = "content")]
    Text(ByteString),
    /// The bytes to start with, in standard base64 with padding.
    #[tf(rename = "content_base64")]
    Base64(String),
    /// A file whose bytes are copied. Its mode is not.
    Source(LocalPath),
}

impl From<InitialContent> for Content {
    fn from(content: InitialContent) -> Self {
        match content {
            InitialContent::Text(text) => Self::Text(text),
            InitialContent::Base64(encoded) => Self::Base64(encoded),
            InitialContent::Source(path) => Self::Source(path),
        }
    }
}

impl Lifecycle for InitialFile {
    type Provider = Local;

    async fn create(&mut self, cx: &Context<Local>) -> Result<()> {
        let ledger = &cx.client().ledger;
        Ok(ledger.claim(&self.filename, || self.write_if_missing())?)
    }

    async fn read(self, _: &Context<Local>) -> Result<Option<Self>> {
        Ok(self.exists()?.then_some(self))
    }

    /// The new arguments are for the next time that the file is missing.
    async fn update(&mut self, _prior: &Self, _: &Context<Local>) -> Result<()> {
        Ok(())
    }

    async fn delete(&self, _: &Context<Local>) -> Result<()> {
        Ok(())
    }
}

impl InitialFile {
    /// A link counts even if it dangles, since it is the user's too.
    fn exists(&self) -> io::Result<bool> {
        match self.filename.symlink_metadata() {
            Ok(_) => Ok(!self.filename.is_dir()),
            Err(error) if is_absent(&error) => Ok(false),
            Err(error) => Err(during("stat", &self.filename)(error)),
        }
    }

    fn write_if_missing(&self) -> io::Result<()> {
        if self.exists()? {
            return Ok(());
        }
        let path = &self.filename;
        let content = Content::from(self.content.clone());
        let mut bytes = content.open()?;
        let parent = paths::lexical_parent(path);
        permissions::make_directories(&parent, self.directory_permission.bits)?;
        if path.is_dir() {
            return Err(during("write", path)(ErrorKind::IsADirectory.into()));
        }
        match self.write_whole(&mut bytes, &parent) {
            // Something else has just written it.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
            written => written.map_err(during("write", path)),
        }
    }

    /// The file appears whole or not at all, since a part would be kept for ever.
    fn write_whole(&self, bytes: &mut dyn io::Read, parent: &Path) -> io::Result<()> {
        let bits = self.file_permission.bits;
        let mut options = platform::file_options(bits & !SPECIAL);
        options.write(true).create_new(true);
        let mut staged = tempfile::Builder::new().make_in(parent, |path| options.open(path))?;
        io::copy(bytes, staged.as_file_mut())?;
        permissions::tighten(staged.path(), bits)?;
        staged.persist_noclobber(&*self.filename)?;
        Ok(())
    }
}
