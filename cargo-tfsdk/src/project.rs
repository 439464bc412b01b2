//! The files that every generated crate has.

use crate::names::Source;
use crate::output::Files;
use crate::sdk::Sdk;
use std::collections::BTreeMap;
use tfsdk_model::Kind;

/// Fills in each `__KEY__` of one of our templates.
pub(crate) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    // In one pass, so that a value is never taken for a template.
    let mut pieces = template.split("__");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    while let Some(key) = pieces.next() {
        let (_, value) = values
            .iter()
            .find(|(name, _)| *name == key)
            .expect("the template's keys are given");
        text += value;
        text += pieces.next().unwrap_or_default();
    }
    text
}

/// What a provider is built on, besides tfsdk itself.
#[derive(Clone, Copy)]
pub(crate) enum Basis {
    Nothing,
    JsonApi,
    GoProvider,
}

/// As lines of a manifest.
pub(crate) fn dependencies(sdk: &Sdk, basis: Basis) -> String {
    let tfsdk = sdk.keys("sdk");
    match basis {
        Basis::Nothing => format!("tfsdk = {{ {tfsdk} }}"),
        Basis::JsonApi => format!(
            "tfsdk = {{ {tfsdk} }}\ntfsdk-rest = {{ {} }}",
            sdk.keys("sdk-rest")
        ),
        Basis::GoProvider => format!(
            "tfsdk = {{ {tfsdk}, features = [\"fallback\"] }}\n\
             # Only tests use it. As a dev-dependency, its features would make `cargo test` build every type again.\n\
             tfsdk-test = {{ {}, features = [\"proxy\"] }}",
            sdk.keys("sdk-test")
        ),
    }
}

/// The line for `tfsdk-test`, unless it is among the other dependencies.
pub(crate) fn test_dependency(sdk: &Sdk, basis: Basis) -> String {
    match basis {
        Basis::GoProvider => String::new(),
        Basis::Nothing | Basis::JsonApi => format!("tfsdk-test = {{ {} }}\n", sdk.keys("sdk-test")),
    }
}

/// `guide` is the part of the README that depends on the command.
pub(crate) fn scaffold(source: &Source, sdk: &Sdk, basis: Basis, guide: &str) -> Files {
    let readme = fill(
        include_str!("../templates/README.md.in"),
        &[
            ("NAME", &source.name),
            ("SOURCE", &source.address),
            ("GUIDE", guide),
        ],
    );
    let manifest = fill(
        include_str!("../templates/Cargo.toml.in"),
        &[
            ("NAME", &source.name),
            ("DEPENDENCIES", &dependencies(sdk, basis)),
            ("TEST", &test_dependency(sdk, basis)),
        ],
    );
    let mut files = Files::from([
        ("Cargo.toml".into(), manifest),
        ("README.md".into(), readme),
        (
            ".gitignore".into(),
            include_str!("../templates/gitignore").into(),
        ),
    ]);
    files.extend(crate::workflows::files(source, basis));
    files
}

fn folder(kind: Kind) -> &'static str {
    match kind {
        Kind::Resource => "resources",
        Kind::DataSource => "data_sources",
        Kind::Ephemeral => "ephemerals",
        Kind::Action => "actions",
        Kind::List => "lists",
        Kind::Function => "functions",
    }
}

/// Of a kind's attribute macro, and of the method that registers it.
pub(crate) fn word(kind: Kind) -> &'static str {
    folder(kind).trim_end_matches('s')
}

pub(crate) fn file(kind: Kind, module: &str) -> String {
    format!("src/types/{}/{module}.rs", folder(kind))
}

/// A struct or function, in a module of its own.
pub(crate) struct Item {
    pub(crate) kind: Kind,
    pub(crate) module: String,
    pub(crate) name: String,
    pub(crate) code: String,
}

impl Item {
    pub(crate) fn path(&self) -> String {
        format!("{}::{}::{}", folder(self.kind), self.module, self.name)
    }
}

/// `src/types.rs`, which declares and registers the items.
pub(crate) fn registry(provider: &str, items: &[Item]) -> String {
    let mut modules = BTreeMap::<Kind, String>::new();
    let mut calls = String::new();
    for item in items {
        *modules.entry(item.kind).or_default() += &format!("pub mod {};\n", item.module);
        calls += &match item.kind {
            Kind::Function => format!("registry.function(tfsdk::function_of!({}));\n", item.path()),
            kind => format!("registry.{}::<{}>();\n", word(kind), item.path()),
        };
    }
    let modules = modules
        .iter()
        .map(|(kind, lines)| format!("pub mod {} {{\n{lines}}}\n\n", folder(*kind)));
    let registry = if items.is_empty() { "_" } else { "registry" };
    fill(
        include_str!("../templates/types.rs.in"),
        &[
            ("PROVIDER", provider),
            ("MODULES", &String::from_iter(modules)),
            ("REGISTRY", registry),
            ("CALLS", &calls),
        ],
    )
}
