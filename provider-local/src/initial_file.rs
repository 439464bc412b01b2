//! The `local_initial_file` resource.

use crate::Local;
use crate::content::Content;
use crate::disk::{Modes, inspect};
use crate::local_path::LocalPath;
use crate::mode::Mode;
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
        let content = Content::from(self.content.clone());
        let modes = Modes {
            file: self.file_permission.bits,
            parents: self.directory_permission.bits,
        };
        let disk = &cx.client().disk;
        Ok(disk.write_file_if_missing(&self.filename, &content, modes)?)
    }

    async fn read(self, _: &Context<Local>) -> Result<Option<Self>> {
        Ok(inspect::has_file_or_link(&self.filename)?.then_some(self))
    }

    /// The new arguments are for the next time that the file is missing.
    async fn update(&mut self, _prior: &Self, _: &Context<Local>) -> Result<()> {
        Ok(())
    }

    async fn delete(&self, _: &Context<Local>) -> Result<()> {
        Ok(())
    }
}
