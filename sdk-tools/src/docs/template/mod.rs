//! An author's templates, laid out and written as for tfplugindocs.

mod fill;
mod functions;
mod syntax;
mod tokens;

use crate::text_file;
use crate::{Error, Result, ResultExt};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// What a template can name, without the leading dot.
pub(super) type Fields = BTreeMap<&'static str, serde_json::Value>;

/// A file without this ending is taken as it is.
const SUFFIX: &str = ".tmpl";

struct Mistake {
    line: usize,
    message: String,
}

impl Mistake {
    fn new(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }
}

pub(super) struct Templates {
    folder: PathBuf,
    /// The files in the folder and its subfolders, as `resources/zone.md.tmpl`.
    names: BTreeSet<String>,
    used: BTreeSet<String>,
}

impl Templates {
    /// A folder that is not there has none.
    pub(super) fn find(folder: &Path) -> Result<Self> {
        let mut names = BTreeSet::new();
        for name in entries(folder)? {
            let inside = entries(&folder.join(&name))?;
            names.extend(inside.iter().map(|inner| format!("{name}/{inner}")));
            names.insert(name);
        }
        names.retain(|name| looks_like_a_template(name));
        Ok(Self {
            folder: folder.to_owned(),
            names,
            used: BTreeSet::new(),
        })
    }

    /// The pages in `folder` that have a template of their own.
    pub(super) fn pages_in(&self, folder: &str) -> BTreeSet<String> {
        let pages = self
            .names
            .iter()
            .map(|name| name.strip_suffix(SUFFIX).unwrap_or(name));
        pages
            .filter(|page| page.ends_with(".md") && Path::new(page).starts_with(folder))
            .map(str::to_owned)
            .collect()
    }

    /// The text of a page such as `resources/zone.md`, if it or its folder has a template.
    pub(super) fn fill(&mut self, page: &str, fields: &Fields) -> Result<Option<String>> {
        let Some(name) = self.choose(page)? else {
            return Ok(None);
        };
        let path = self.folder.join(&name);
        let text = text_file::read(&path)?;
        if text.trim().is_empty() {
            let advice = "write `{{ .Page }}` in it to keep the generated page, or delete it";
            return Err(format!("{} is empty; {advice}", path.display()).into());
        }
        if !name.ends_with(SUFFIX) {
            return Ok(Some(text));
        }
        let filled = syntax::parse(&text).and_then(|nodes| fill::fill(&nodes, fields));
        filled.map(Some).map_err(|Mistake { line, message }| {
            Error::from(format!("{}:{line}: {message} (for {page})", path.display()))
        })
    }

    fn choose(&mut self, page: &str) -> Result<Option<String>> {
        let own = format!("{page}{SUFFIX}");
        if self.names.contains(&own) && self.names.contains(page) {
            let path = self.folder.join(page);
            let path = path.display();
            return Err(
                format!("{path} and {path}{SUFFIX} are for the same page; remove one").into(),
            );
        }
        let mut candidates = candidates(page);
        candidates.retain(|name| self.names.contains(name));
        self.used.extend(candidates.iter().cloned());
        Ok(candidates.into_iter().next())
    }

    /// The templates of these pages are another program's to fill.
    pub(super) fn excuse(&mut self, pages: &BTreeSet<String>) {
        self.used.extend(pages.iter().flat_map(|it| candidates(it)));
    }

    /// One for each template that no page has asked for.
    pub(super) fn warnings(&self) -> Vec<String> {
        let warning = |name| {
            format!(
                "{} matches no page, and is not used; a template is named like its page, without the \
                 provider's prefix, as in `resources/thing.md{SUFFIX}`",
                self.folder.join(name).display()
            )
        };
        self.names.difference(&self.used).map(warning).collect()
    }
}

/// The names that a page's template may have, best first.
fn candidates(page: &str) -> Vec<String> {
    let mut candidates = vec![format!("{page}{SUFFIX}"), page.to_owned()];
    if let Some((folder, _)) = page.split_once('/') {
        candidates.push(format!("{folder}.md{SUFFIX}"));
    }
    candidates
}

/// Leaves out hidden files, such as an editor's.
fn entries(folder: &Path) -> Result<Vec<String>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let listed = listed.summary(format!("cannot list {}", folder.display()))?;
    let names = listed
        .iter()
        .map(|entry| entry.file_name().display().to_string());
    Ok(names.filter(|name| !name.starts_with('.')).collect())
}

/// Wider than what is used, so that a near miss such as `zone.MD.tmpl.txt` is reported.
fn looks_like_a_template(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut endings = name.split('.').skip(1);
    endings.any(|ending| matches!(ending, "md" | "markdown" | "tmpl"))
}
