//! A crate that has a provider already, to which the generated types are only added.

use crate::output::{self, Files, Folder};
use crate::project::{self, Item};
use anyhow::Result;
use std::fs;
use std::path::Path;

/// Apart from the record of any other command that has written there.
const RECORD: &str = ".tfsdk/generated-openapi";
const DEEPEST_MODULE: usize = 4;

pub(super) struct Host {
    /// Such as `crate::provider`.
    pub(super) module: String,
    pub(super) provider_struct: String,
}

impl Host {
    /// `None` if the crate is ours, or has no provider.
    pub(super) fn find(root: &Path) -> Result<Option<Self>> {
        let is_ours = Folder::any(root)?
            .generated()
            .any(|it| it.starts_with(super::files::TESTS));
        if is_ours {
            return Ok(None);
        }
        Ok(search(&root.join("src"), &["crate".to_owned()]))
    }

    pub(super) fn folder(root: &Path) -> Result<Folder> {
        Folder::with_record(root, RECORD)
    }

    pub(super) fn files(&self, items: Vec<Item>) -> Files {
        let registry = project::registry(&self.provider_struct, &items)
            .replace("crate::provider::", &format!("{}::", self.module))
            .replace(" in `provider.rs`", " elsewhere");
        let place = |item: &Item| {
            project::file(item.kind, &item.module).replacen("src/types/", "src/generated/", 1)
        };
        let types = items.into_iter().map(|it| (place(&it), it.code));
        types
            .chain([("src/generated/mod.rs".into(), registry)])
            .collect()
    }

    /// What only the crate's author can do.
    pub(super) fn advice(&self) -> String {
        format!(
            "The types are in src/generated. To serve them, once:\n  \
             add `mod generated;` to the crate's root, and `register = crate::generated::register` to `#[provider]`\n  \
             depend on `tfsdk-rest`, and on `tfsdk-test` for the tests\n  \
             give `{}` a `Client` that is a `tfsdk_rest::Client`, or has `AsRef` for one\n\
             Then `cargo run -- docs` writes their pages.\n",
            self.provider_struct
        )
    }
}

/// In the files of the `module` that has this folder.
fn search(folder: &Path, module: &[String]) -> Option<Host> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).ok()?.flatten().map(|it| it.path()));
    paths.sort();
    paths.iter().find_map(|path| {
        let stem = path
            .file_stem()?
            .to_str()
            .filter(|it| syn::parse_str::<syn::Ident>(it).is_ok() || *it == "mod")?;
        let inner = [module, &[stem.to_owned()]].concat();
        if path.is_dir() {
            return search(path, Some(&inner).filter(|it| it.len() <= DEEPEST_MODULE)?);
        }
        let provider_struct = provider_in(&output::read(path).ok()?)?;
        let own = if matches!(stem, "main" | "lib" | "mod") {
            module
        } else {
            &inner
        };
        Some(Host {
            module: own.join("::"),
            provider_struct,
        })
    })
}

fn provider_in(code: &str) -> Option<String> {
    let is_provider = |it: &syn::Attribute| {
        it.path()
            .segments
            .last()
            .is_some_and(|it| it.ident == "provider")
    };
    syn::parse_file(code)
        .ok()?
        .items
        .into_iter()
        .find_map(|item| match item {
            syn::Item::Struct(it) if it.attrs.iter().any(is_provider) => Some(it.ident.to_string()),
            _ => None,
        })
}
