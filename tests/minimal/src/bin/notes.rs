use std::{fs, io::ErrorKind, path::PathBuf};
use tfsdk::prelude::*;

/// Keeps notes on disk.
#[provider("notes", source = "example/notes", resources(Note))]
struct Notes;

impl Configure for Notes {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

/// A text file.
#[resource("notes_note")]
struct Note {
    /// Where to write it.
    #[tf(replace)]
    path: PathBuf,
    /// What it says.
    text: String,
}

impl Lifecycle for Note {
    type Provider = Notes;

    async fn create(&mut self, _: &Context<Notes>) -> Result<()> {
        Ok(fs::write(&self.path, &self.text)?)
    }

    async fn read(self, _: &Context<Notes>) -> Result<Option<Self>> {
        if !fs::exists(&self.path)? {
            return Ok(None);
        }
        Ok(Some(Self {
            text: fs::read_to_string(&self.path)?,
            ..self
        }))
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Notes>) -> Result<()> {
        self.create(cx).await
    }

    async fn delete(&self, _: &Context<Notes>) -> Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => Ok(removed?),
        }
    }
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Notes>()
}
