//! The objects that experiments have made and not yet deleted, on disk, for the run after a crash.

use crate::output;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const FILE: &str = ".tfsdk/made.json";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Made {
    /// Of the server.
    pub(super) sandbox: String,
    /// As text, since the file is written again at each create and delete.
    pub(super) model: Box<serde_json::value::RawValue>,
    /// The configuration that was sent, or is about to be.
    pub(super) sent: serde_json::Value,
    /// Its own path; until that is known, the one to which its create goes.
    pub(super) path: String,
    /// To import it by, once the API has shown that it is ours.
    pub(super) id: Option<String>,
    /// Of a singleton, which is put back and not deleted: its arguments before any experiment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) original: Option<serde_json::Value>,
}

pub(super) struct Journal {
    root: PathBuf,
    /// Oldest first. An object's number is its index, so one that is gone leaves a hole.
    made: RefCell<Vec<Option<Made>>>,
    /// Of all that this run has made, deleted or not.
    ids: RefCell<BTreeSet<String>>,
}

impl Journal {
    pub(super) fn open(root: &Path) -> Result<Self> {
        let file = root.join(FILE);
        let text = if file.exists() {
            output::read(&file)?
        } else {
            "[]".into()
        };
        let made = serde_json::from_str(&text)
            .with_context(|| format!("{} is damaged", file.display()))?;
        Ok(Self {
            root: root.to_owned(),
            made: RefCell::new(made),
            ids: RefCell::default(),
        })
    }

    /// Returns its number.
    pub(super) fn add(&self, made: Made) -> Result<usize> {
        self.made.borrow_mut().push(Some(made));
        self.save()?;
        Ok(self.made.borrow().len() - 1)
    }

    pub(super) fn identify(&self, number: usize, id: String, path: String) -> Result<()> {
        self.ids.borrow_mut().insert(id.clone());
        if let Some(made) = &mut self.made.borrow_mut()[number] {
            (made.id, made.path) = (Some(id), path);
        }
        self.save()
    }

    pub(super) fn ids(&self) -> BTreeSet<String> {
        self.ids.borrow().clone()
    }

    pub(super) fn strike(&self, number: usize) -> Result<()> {
        self.made.borrow_mut()[number] = None;
        self.save()
    }

    pub(super) fn get(&self, number: usize) -> Option<Made> {
        self.made.borrow()[number].clone()
    }

    /// What is below an object goes with it.
    pub(super) fn strike_below(&self, sandbox: &str, path: &str) {
        let above = format!("{}/", path.trim_end_matches('/'));
        for entry in self.made.borrow_mut().iter_mut() {
            entry.take_if(|it| it.sandbox == sandbox && it.path.starts_with(&above));
        }
    }

    /// Newest first, so that children go before their parents.
    pub(super) fn left(&self) -> Vec<(usize, Made)> {
        let made = self.made.borrow();
        made.iter()
            .enumerate()
            .rev()
            .filter_map(|(number, it)| Some((number, it.clone()?)))
            .collect()
    }

    fn save(&self) -> Result<()> {
        let (made, file) = (self.made.borrow(), self.root.join(FILE));
        let left = Vec::from_iter(made.iter().flatten());
        if left.is_empty() {
            if file.exists() {
                std::fs::remove_file(file)?;
            }
            return Ok(());
        }
        // A crash must not leave half a file.
        let draft = format!("{FILE}.new");
        output::write(&self.root, &draft, &serde_json::to_string(&left)?)?;
        Ok(std::fs::rename(self.root.join(draft), file)?)
    }
}
