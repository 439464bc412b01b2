//! How a generated provider's code is divided into crates.

mod groups;

use crate::names::Source;
use crate::output::{Files, Folder, say};
use crate::project::{self, Basis, Item, fill};
use crate::sdk::Sdk;
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;
use tfsdk_model::Kind;

/// With more, a rebuild after an edit is slow enough to be worth several crates.
const MOST_TYPES_IN_ONE_CRATE: usize = 150;

const PROVIDER_MODULE: &str = "src/provider.rs";
const PROVIDER_CRATE: &str = "provider/src/lib.rs";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    OneCrate,
    /// The binary depends on crates of types, and they on the crate of the provider block.
    Split,
}

/// A provider's code, which has no place yet.
pub(crate) struct Code<'a> {
    pub(crate) source: &'a Source,
    pub(crate) sdk: &'a Sdk,
    pub(crate) basis: Basis,
    /// For the README.
    pub(crate) guide: &'a str,
    pub(crate) provider_struct: &'a str,
    pub(crate) provider: String,
    pub(crate) items: Vec<Item>,
}

impl Layout {
    /// A provider that exists keeps its layout, unless it is asked to split.
    pub(crate) fn choose(asked: Option<Self>, folder: &Folder, types: usize) -> Self {
        if folder.generated().any(|it| it == PROVIDER_CRATE) {
            return Self::Split;
        }
        match asked {
            Some(layout) => layout,
            None if types <= MOST_TYPES_IN_ONE_CRATE => Self::OneCrate,
            None if folder.generated().next().is_none() => Self::Split,
            None => {
                say(&format!(
                    "With {types} types, rebuilds are faster in several crates: add `--split`.\n"
                ));
                Self::OneCrate
            }
        }
    }

    /// The option of `#[provider]` that names its types, where it can see them.
    pub(crate) fn registration(self) -> Option<TokenStream> {
        (self == Self::OneCrate).then(|| quote!(register = crate::types::register))
    }

    /// A file of the top folder, as the crate with the provider block reaches it.
    pub(crate) fn seen_by_provider(self, file: &str) -> String {
        match self {
            Self::OneCrate => file.to_owned(),
            Self::Split => format!("../{file}"),
        }
    }

    pub(crate) fn files(self, code: Code<'_>, folder: &Folder) -> Files {
        let mut files = project::scaffold(code.source, code.sdk, code.basis, code.guide);
        files.extend(match self {
            Self::OneCrate => one_crate(code),
            Self::Split => split(code, folder),
        });
        files
    }
}

/// Whether an earlier run wrote this type, in either layout, and it is still there.
pub(crate) fn has_type(folder: &Folder, kind: Kind, module: &str) -> bool {
    let file = project::file(kind, module);
    let mut generated = folder.generated();
    generated.any(|it| it.ends_with(&file) && folder.has_generated(it))
}

/// Where a file of a split provider was before the split.
pub(crate) fn former_place(path: &str) -> Option<&str> {
    if path == PROVIDER_CRATE {
        return Some(PROVIDER_MODULE);
    }
    group_and_type_file(path).map(|(_, file)| file)
}

fn group_and_type_file(path: &str) -> Option<(&str, &str)> {
    let (group, file) = path.strip_prefix("types/")?.split_once('/')?;
    let is_ours = tfsdk_model::names::is_valid(group) && file.starts_with("src/types/");
    is_ours.then_some((group, file))
}

fn one_crate(code: Code<'_>) -> Files {
    let main = fill(
        include_str!("../../templates/main.rs.in"),
        &[("PROVIDER", code.provider_struct)],
    );
    let mut files = types(code.provider_struct, code.items);
    files.insert("src/main.rs".into(), main);
    files.insert(PROVIDER_MODULE.into(), code.provider);
    files
}

fn types(provider_struct: &str, items: Vec<Item>) -> Files {
    let registry = project::registry(provider_struct, &items);
    let mut files = Files::from([("src/types.rs".into(), registry)]);
    files.extend(
        items
            .into_iter()
            .map(|it| (project::file(it.kind, &it.module), it.code)),
    );
    files
}

fn split(code: Code<'_>, folder: &Folder) -> Files {
    let (name, provider_struct) = (&*code.source.name, code.provider_struct);
    let prefix = name.replace('-', "_");
    let inherited = inherited_dependencies(code.basis);
    let member = |package: &str, dependencies: &str| {
        fill(
            include_str!("../../templates/split/member.toml.in"),
            &[("PACKAGE", package), ("DEPENDENCIES", dependencies)],
        )
    };
    let mut files = Files::from([
        (PROVIDER_CRATE.into(), code.provider),
        (
            "provider/Cargo.toml".into(),
            member(&format!("{name}-provider"), inherited),
        ),
    ]);
    let (mut type_crates, mut calls) = (String::new(), String::new());
    for (group, items) in grouped(code.items, folder) {
        let package = format!("{name}-types-{group}");
        let dependencies = format!("{name}-provider.workspace = true\n{inherited}");
        let root = fill(
            include_str!("../../templates/split/lib.rs.in"),
            &[("PREFIX", &prefix)],
        );
        let mut own = types(provider_struct, items);
        own.insert("Cargo.toml".into(), member(&package, &dependencies));
        own.insert("src/lib.rs".into(), root);
        files.extend(
            own.into_iter()
                .map(|(path, text)| (format!("types/{group}/{path}"), text)),
        );
        type_crates += &format!("{package} = {{ path = \"types/{group}\" }}\n");
        calls += &format!("{prefix}_types_{group}::register(registry);\n");
    }
    let values = [
        ("NAME", name),
        ("PREFIX", &prefix),
        ("PROVIDER", provider_struct),
        ("DEPENDENCIES", &project::dependencies(code.sdk, code.basis)),
        ("INHERITED", inherited),
        ("TEST", &project::test_dependency(code.sdk, code.basis)),
        ("TYPES", &type_crates),
        ("REGISTRY", if calls.is_empty() { "_" } else { "registry" }),
        ("CALLS", &calls),
    ];
    let manifest = fill(include_str!("../../templates/split/Cargo.toml.in"), &values);
    let main = fill(include_str!("../../templates/split/main.rs.in"), &values);
    files.insert("Cargo.toml".into(), manifest);
    files.insert("src/main.rs".into(), main);
    files
}

fn inherited_dependencies(basis: Basis) -> &'static str {
    match basis {
        Basis::JsonApi => "tfsdk.workspace = true\ntfsdk-rest.workspace = true",
        Basis::GoProvider => "tfsdk.workspace = true\ntfsdk-test.workspace = true",
        Basis::Nothing => "tfsdk.workspace = true",
    }
}

fn grouped(items: Vec<Item>, folder: &Folder) -> BTreeMap<String, Vec<Item>> {
    let earlier = folder.generated().filter_map(|path| {
        let (group, file) = group_and_type_file(path)?;
        Some((file.rsplit('/').next()?.strip_suffix(".rs")?, group))
    });
    let modules = Vec::from_iter(items.iter().map(|it| &*it.module));
    let groups = groups::assign(&modules, &earlier.collect());
    let mut grouped = BTreeMap::<String, Vec<Item>>::new();
    for (group, item) in groups.into_iter().zip(items) {
        grouped.entry(group).or_default().push(item);
    }
    grouped
}
