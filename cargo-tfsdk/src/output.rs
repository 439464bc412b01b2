//! Puts generated files in the crate's folder, and never over one that the author has edited.

use crate::names;
use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Has a line `DIGEST  PATH` for each file as it was generated.
const RECORD: &str = ".tfsdk/generated";

/// The provider's own `docs` command writes here too, and knows better.
pub(crate) const PAGES: &str = "docs/";

/// Text by its path in the crate. A path is made only of our own words and of module names.
pub(crate) type Files = BTreeMap<String, String>;

pub(crate) struct Folder {
    root: PathBuf,
    record: &'static str,
    digests: BTreeMap<String, String>,
}

impl Folder {
    /// Refuses a crate that we have not started, whose files would not fit ours.
    pub(crate) fn open(root: &Path) -> Result<Self> {
        if root.join("Cargo.toml").exists() && !root.join(RECORD).exists() {
            bail!(
                "{} has a crate that this command did not write; choose another `--out`",
                root.display()
            );
        }
        Self::any(root)
    }

    /// Whatever it has, all of which counts as the author's unless it is on record.
    pub(crate) fn any(root: &Path) -> Result<Self> {
        Self::with_record(root, RECORD)
    }

    pub(crate) fn with_record(root: &Path, record: &'static str) -> Result<Self> {
        let mut folder = Self {
            root: root.to_owned(),
            record,
            digests: BTreeMap::new(),
        };
        let record = folder.read(record)?.unwrap_or_default();
        for (digest, path) in String::from_utf8_lossy(&record)
            .lines()
            .filter_map(|line| line.split_once("  "))
        {
            folder.digests.insert(path.to_owned(), digest.to_owned());
        }
        Ok(folder)
    }

    /// The paths that the last run wrote.
    pub(crate) fn generated(&self) -> impl Iterator<Item = &str> {
        self.digests.keys().map(String::as_str)
    }

    /// Whether an earlier run wrote the file, and it is still there.
    pub(crate) fn has_generated(&self, path: &str) -> bool {
        self.digests.contains_key(path) && self.root.join(path).exists()
    }

    pub(crate) fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let file = self.root.join(path);
        match fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read
                .map(Some)
                .with_context(|| format!("cannot read {}", file.display())),
        }
    }

    /// Writes `files`, and removes the unedited ones that are no longer generated. A file that has a
    /// `former_place` is moved from there first.
    pub(crate) fn update(
        &mut self,
        files: Files,
        former_place: fn(&str) -> Option<&str>,
    ) -> Result<()> {
        let files = formatted(files)?;
        for path in files.keys() {
            if let Some(former) = former_place(path) {
                self.relocate(former, path)?;
            }
        }
        for (path, recorded) in &self.digests {
            if !files.contains_key(path) {
                self.retire(path, recorded)?;
            }
        }
        for (path, text) in &files {
            self.place(path, text)?;
        }
        self.digests = files
            .into_iter()
            .map(|(path, text)| (path, digest(text.as_bytes())))
            .collect();
        let record = self
            .digests
            .iter()
            .map(|(path, digest)| format!("{digest}  {path}\n"));
        write(&self.root, self.record, &String::from_iter(record))
    }

    /// With whatever its author has changed in it.
    fn relocate(&mut self, former: &str, path: &str) -> Result<()> {
        let (from, to) = (self.root.join(former), self.root.join(path));
        if !self.has_generated(former) || to.exists() {
            return Ok(());
        }
        fs::create_dir_all(to.parent().unwrap_or(&self.root))
            .and_then(|()| fs::rename(&from, &to))
            .with_context(|| format!("cannot move {} to {}", from.display(), to.display()))?;
        let recorded = self.digests.remove(former);
        self.digests
            .extend(recorded.map(|it| (path.to_owned(), it)));
        let mut emptied = from.ancestors().skip(1);
        // This ends at the first folder that has anything in it.
        let _ = emptied.try_for_each(fs::remove_dir);
        Ok(())
    }

    fn place(&self, path: &str, text: &str) -> Result<()> {
        let (recorded, wanted) = (self.digests.get(path), digest(text.as_bytes()));
        match self.read(path)?.map(|present| digest(&present)) {
            Some(present) if present == wanted => Ok(()),
            Some(present) if Some(&present) != recorded => {
                if recorded == Some(&wanted) {
                    return Ok(());
                }
                if path.starts_with(PAGES) {
                    say(&format!(
                        "Kept {path}. `cargo run -- docs` brings it up to date.\n"
                    ));
                    return Ok(());
                }
                let beside = (1..).map(|count| format!("{path}{}", ".new".repeat(count)));
                let beside = beside
                    .into_iter()
                    .find(|it| !self.root.join(it).exists())
                    .expect("the names never end");
                say(&format!(
                    "Kept your {path}. Take over what has changed from {beside}, and delete that.\n"
                ));
                write(&self.root, &beside, text)
            }
            _ => write(&self.root, path, text),
        }
    }

    fn retire(&self, path: &str, recorded: &str) -> Result<()> {
        let is_inside = Path::new(path)
            .components()
            .all(|it| matches!(it, std::path::Component::Normal(_)));
        match self.read(path)?.filter(|_| is_inside) {
            Some(present) if digest(&present) == recorded => fs::remove_file(self.root.join(path))?,
            Some(_) => say(&format!(
                "Kept your {path}, which is no longer generated.\n"
            )),
            None => {}
        }
        Ok(())
    }
}

/// Reads text as editors and shells save it.
pub(crate) fn read(path: &Path) -> Result<String> {
    Ok(tfsdk_tools::text_file::read(path)?)
}

/// Writes nothing if any of the files exists.
pub(crate) fn create(root: &Path, files: Files) -> Result<()> {
    if let Some(taken) = files
        .keys()
        .map(|it| root.join(it))
        .find(|it| it.symlink_metadata().is_ok())
    {
        bail!("{} exists already; choose another `--out`", taken.display());
    }
    formatted(files)?
        .iter()
        .try_for_each(|(path, text)| write(root, path, text))
}

/// Unlike `print!`, this does not panic when a pager has gone away.
pub(crate) fn say(text: &str) {
    let _ = std::io::stdout().write_all(names::printable(text).as_bytes());
}

/// Git and editors may add a byte order mark or change line ends, which is no edit.
fn digest(content: &[u8]) -> String {
    let text = String::from_utf8_lossy(content).replace("\r\n", "\n");
    hex::encode(&Sha256::digest(text.trim_start_matches('\u{feff}'))[..12])
}

pub(crate) fn write(root: &Path, path: &str, text: &str) -> Result<()> {
    let file = root.join(path);
    let written =
        fs::create_dir_all(file.parent().unwrap_or(root)).and_then(|()| fs::write(&file, text));
    written.with_context(|| format!("cannot write {}", file.display()))
}

fn is_single_test(path: &str) -> bool {
    Path::new(path).parent() == Some(Path::new("tests")) && path.ends_with(".rs")
}

/// In a scratch folder, where rustfmt cannot reach the author's own files.
fn formatted(mut files: Files) -> Result<Files> {
    let scratch = tempfile::tempdir()?;
    write(scratch.path(), "rustfmt.toml", "")?;
    let is_rust = |path: &str| path.ends_with(".rs");
    for (path, text) in files.iter().filter(|(path, _)| is_rust(path)) {
        write(scratch.path(), path, text)?;
    }
    // It finds the others through their `mod` lines.
    let roots = files.keys().filter(|path| {
        ["/main.rs", "/lib.rs", "/mod.rs"]
            .iter()
            .any(|it| path.ends_with(it))
            || is_single_test(path)
    });
    let roots = roots.map(|path| scratch.path().join(path));
    let run = Command::new("rustfmt")
        .args(["--edition", "2024"])
        .args(roots)
        .output();
    match run {
        Ok(run) if run.status.success() => {}
        Ok(run) => bail!(
            "rustfmt fails; if it is not installed, run `rustup component add rustfmt`\n{}",
            String::from_utf8_lossy(&run.stderr)
        ),
        Err(error) => bail!("cannot run rustfmt: {error}; run `rustup component add rustfmt`"),
    }
    for (path, text) in files.iter_mut().filter(|(path, _)| is_rust(path)) {
        *text = fs::read_to_string(scratch.path().join(path))?;
    }
    Ok(files)
}
