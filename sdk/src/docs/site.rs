//! All the pages of a provider, each through its template if it has one.

use super::page::{self, Page};
use super::template::Templates;
use super::{GUIDES, Pages, SECTIONS};
use crate::Result;
use crate::registry::provider::ProviderType;
use crate::schema::Role;
use std::collections::BTreeSet;
use std::path::Path;

/// The registry cuts a page off here.
const MAX_PAGE_BYTES: usize = 500_000;

/// The author's own files.
pub(crate) struct Folders<'a> {
    pub(crate) examples: &'a Path,
    pub(crate) templates: &'a Path,
}

pub(crate) struct Site {
    pub(crate) pages: Pages,
    /// The paths of the pages of forwarded types, which are left as they are.
    pub(super) forwarded: BTreeSet<String>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn render(
    provider: &ProviderType,
    source: &str,
    folders: &Folders<'_>,
    forwarded: &[(Role, String)],
) -> Result<Site> {
    provider.check()?;
    let mut templates = Templates::find(folders.templates)?;
    let mut drafts = vec![page::index(provider, source, folders.examples)?];
    for section in &SECTIONS {
        let examples = folders.examples.join(section.folder);
        drafts.extend(page::all_in(section, provider, &examples)?);
    }
    let guides = templates.pages_in(GUIDES).into_iter();
    drafts.extend(guides.map(|path| Page::guide(provider.name, path)));

    let mut pages = Pages::new();
    for draft in drafts {
        pages.insert(draft.path.clone(), draft.finish(&mut templates)?);
    }
    let forwarded = paths_of(forwarded, provider.name);
    templates.excuse(&forwarded);
    let mut warnings = templates.warnings();
    warnings.extend(size_warnings(&pages));
    Ok(Site {
        pages,
        forwarded,
        warnings,
    })
}

fn paths_of(types: &[(Role, String)], provider: &str) -> BTreeSet<String> {
    let path = |(role, name): &(Role, String)| {
        let section = SECTIONS.iter().find(|it| it.role == *role)?;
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
