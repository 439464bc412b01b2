//! All the pages of a provider, each through its template if it has one.

use super::page::{self, Page};
use super::section::{GUIDES, SECTIONS};
use super::template::Templates;
use crate::Result;
use std::collections::BTreeSet;
use std::path::Path;
use tfsdk_model::{Kind, Provider};

/// The registry cuts a page off here.
const MAX_PAGE_BYTES: usize = 500_000;

/// Each page's text, by its path inside the docs folder.
pub type Pages = std::collections::BTreeMap<String, String>;

/// The author's own files.
#[derive(Debug)]
pub struct Folders<'a> {
    /// It need not exist.
    pub examples: &'a Path,
    /// Nor need this.
    pub templates: &'a Path,
}

/// All the pages of a provider.
#[derive(Debug)]
pub struct Site {
    /// Those of its own types, and its guides.
    pub pages: Pages,
    /// The paths of the pages of forwarded types, which are left as they are.
    pub(super) forwarded: BTreeSet<String>,
    pub(crate) warnings: Vec<String>,
}

/// The pages of a provider that has described itself.
pub fn render(
    provider: &Provider,
    folders: &Folders<'_>,
    forwarded: &[(Kind, String)],
) -> Result<Site> {
    let mut templates = Templates::find(folders.templates)?;
    let mut drafts = vec![page::index(provider, folders.examples)?];
    for section in &SECTIONS {
        let examples = folders.examples.join(section.folder);
        drafts.extend(page::all_in(section, provider, &examples)?);
    }
    let guides = templates.pages_in(GUIDES).into_iter();
    drafts.extend(guides.map(|path| Page::guide(&provider.name, path)));

    let mut pages = Pages::new();
    for draft in drafts {
        pages.insert(draft.path.clone(), draft.finish(&mut templates)?);
    }
    let forwarded = paths_of(forwarded, &provider.name);
    templates.excuse(&forwarded);
    let mut warnings = templates.warnings();
    warnings.extend(size_warnings(&pages));
    Ok(Site {
        pages,
        forwarded,
        warnings,
    })
}

fn paths_of(types: &[(Kind, String)], provider: &str) -> BTreeSet<String> {
    let path = |(kind, name): &(Kind, String)| {
        let section = SECTIONS.iter().find(|it| it.kind == *kind)?;
        Some(section.path_of(provider, name))
    };
    types.iter().filter_map(path).collect()
}

fn size_warnings(pages: &Pages) -> impl Iterator<Item = String> {
    let too_long = pages.iter().filter(|(_, text)| text.len() > MAX_PAGE_BYTES);
    too_long.map(|(path, text)| {
        format!(
            "{path} has {} bytes, and the registry shows only the first 500 kB of a page",
            text.len()
        )
    })
}
