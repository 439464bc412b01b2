//! Which of a provider's types to write in Rust.

use crate::layout;
use crate::names::Scope;
use crate::output::Folder;
use crate::project;
use anyhow::{Result, bail};
use std::fmt;
use tfsdk_model::{Kind, Provider};

const MOST_SUGGESTIONS: usize = 8;

pub(super) struct Entry<'a> {
    pub(super) kind: Kind,
    pub(super) type_name: &'a str,
    /// Without the provider's prefix.
    pub(super) short_name: &'a str,
    /// The same whichever types are chosen, and for a list the same as its resource's.
    pub(super) module: String,
    /// Whether its name alone means it, since no type of an earlier kind has that name.
    owns_name: bool,
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Resource => f.write_str(self.type_name),
            Kind::DataSource => write!(f, "data.{}", self.type_name),
            kind => write!(f, "{}.{}", project::word(kind), self.type_name),
        }
    }
}

impl Entry<'_> {
    pub(super) fn is_named_in(&self, wishes: &[String]) -> bool {
        wishes.iter().any(|wish| self.is_named(wish.trim()))
    }

    fn is_named(&self, wish: &str) -> bool {
        wish.ends_with(self.type_name)
            && (wish == self.to_string() || (self.owns_name && wish == self.type_name))
    }
}

pub(super) fn all<'a>(schema: &'a Provider, provider: &str) -> Vec<Entry<'a>> {
    let functions = schema.functions.iter().map(|it| (Kind::Function, &it.name));
    let types = schema
        .resources
        .iter()
        .map(|it| (it.kind, &it.name))
        .chain(functions);
    // `google-beta` has `google_…`.
    let prefix = format!("{}_", provider.split('-').next().unwrap_or(provider));
    let mut entries = Vec::<Entry<'a>>::new();
    let mut modules = Scope::default();
    for (kind, type_name) in types {
        let short_name = type_name.strip_prefix(&prefix).unwrap_or(type_name);
        let namesake = entries.iter().find(|it| it.type_name == type_name);
        let module = namesake.map_or_else(|| modules.module(short_name), |it| it.module.clone());
        entries.push(Entry {
            kind,
            type_name,
            short_name,
            module,
            owns_name: namesake.is_none(),
        });
    }
    entries
}

/// Those that are wished for, and those that an earlier run has written.
pub(super) fn choose<'e, 'a>(
    entries: &'e [Entry<'a>],
    wishes: &[String],
    folder: &Folder,
) -> Result<Vec<&'e Entry<'a>>> {
    for wish in wishes
        .iter()
        .map(|it| it.trim())
        .filter(|it| !matches!(*it, "" | "all"))
    {
        if !entries.iter().any(|it| it.is_named(wish)) {
            bail!(
                "the provider has no type `{wish}`; it has {}",
                likeliest(entries, wish)
            );
        }
    }
    let wants_all = wishes.iter().any(|it| it.trim() == "all");
    let is_chosen = |it: &&Entry<'_>| {
        wants_all || it.is_named_in(wishes) || layout::has_type(folder, it.kind, &it.module)
    };
    Ok(entries.iter().filter(is_chosen).collect())
}

fn likeliest(entries: &[Entry<'_>], wish: &str) -> String {
    let shared_start = |name: &str| {
        name.chars()
            .zip(wish.chars())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let mut names = Vec::from_iter(entries.iter().map(ToString::to_string));
    names.sort_by_key(|name| std::cmp::Reverse((name.contains(wish), shared_start(name))));
    let more = if names.len() > MOST_SUGGESTIONS {
        ", and more"
    } else {
        ""
    };
    names.truncate(MOST_SUGGESTIONS);
    names.join(", ") + more
}
