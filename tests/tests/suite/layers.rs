//! The folders of `sdk/src` use each other in one direction only.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The path of a call. Each layer may use only those after it.
const ORDER: [&str; 14] = [
    "tooling",
    "plugin",
    "fallback",
    "rpc",
    "tls",
    "engine",
    "registry",
    "run",
    "api",
    "field",
    "schema",
    "diagnostic",
    "value",
    "sync",
];

/// These may use any layer and each other. No layer on the path uses them.
const BESIDE: [&str; 3] = ["entry", "debug", "macros"];

const PROTOCOL_CRATES: [&str; 3] = ["tfsdk_proto", "prost", "tonic"];
const PROTOCOL_LAYERS: [&str; 3] = ["rpc", "fallback", "tooling"];

/// The text of each file, by its path under `src`.
type Sources = BTreeMap<String, String>;

/// The segments of a path in Rust.
type Segments = Vec<String>;

fn may_use(user: &str, used: &str) -> bool {
    let rank = |layer| ORDER.iter().position(|it| *it == layer);
    if user == "run" && matches!(used, "schema" | "field") {
        return false;
    }
    match (rank(user), rank(used)) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(user), Some(used)) => user <= used,
    }
}

fn violations(sources: &Sources) -> BTreeSet<String> {
    let exports = exports(&sources["lib.rs"]);
    let test_modules = test_modules(sources);
    let mut found = BTreeSet::new();
    for (file, text) in sources {
        let module = module_of(file);
        let is_test = test_modules.iter().any(|it| module.starts_with(it));
        let Some(layer) = module.first().filter(|_| !is_test) else {
            continue;
        };
        let layer = layer.as_str();
        if !ORDER.contains(&layer) && !BESIDE.contains(&layer) {
            found.insert(format!("{layer} has no place in the order"));
            continue;
        }
        for path in paths_in(text.parse().unwrap(), &module) {
            let first = path[0].as_str();
            if PROTOCOL_CRATES.contains(&first) && !PROTOCOL_LAYERS.contains(&layer) {
                found.insert(format!("{file} names {first}"));
            }
            if let Some(used) = layer_of(&path, &exports)
                && !may_use(layer, used)
            {
                found.insert(format!("{file} uses {used}"));
            }
        }
    }
    found
}

/// `None` for a path into another crate. A name that cannot be traced, such as `prelude`, a glob or
/// a macro, stands for itself, and so is refused like a layer beside the path.
fn layer_of<'a>(path: &'a [String], exports: &'a BTreeMap<String, String>) -> Option<&'a str> {
    match path {
        [root, name, ..] if root == "crate" => Some(exports.get(name).unwrap_or(name)),
        _ => None,
    }
}

/// The layer of each name that the crate's root re-exports.
fn exports(root: &str) -> BTreeMap<String, String> {
    fn add(tree: &syn::UseTree, layer: &str, exports: &mut BTreeMap<String, String>) {
        let name = match tree {
            syn::UseTree::Name(name) => &name.ident,
            syn::UseTree::Rename(rename) => &rename.rename,
            syn::UseTree::Path(path) => return add(&path.tree, layer, exports),
            syn::UseTree::Group(group) => {
                for tree in &group.items {
                    add(tree, layer, exports);
                }
                return;
            }
            syn::UseTree::Glob(_) => return,
        };
        exports.insert(name.to_string(), layer.to_owned());
    }

    let mut exports = BTreeMap::new();
    for item in syn::parse_file(root).unwrap().items {
        if let syn::Item::Use(import) = item
            && let syn::UseTree::Path(path) = import.tree
        {
            add(&path.tree, &path.ident.to_string(), &mut exports);
        }
    }
    exports
}

/// The modules that are declared under `#[cfg(test)]`.
fn test_modules(sources: &Sources) -> Vec<Segments> {
    let is_cfg_test = |attribute: &syn::Attribute| match &attribute.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        _ => false,
    };
    let mut modules = Vec::new();
    for (file, text) in sources {
        for item in syn::parse_file(text).unwrap().items {
            if let syn::Item::Mod(declared) = item
                && declared.attrs.iter().any(is_cfg_test)
            {
                modules.push([module_of(file), vec![declared.ident.to_string()]].concat());
            }
        }
    }
    modules
}

fn module_of(file: &str) -> Segments {
    if file == "lib.rs" {
        return Vec::new();
    }
    let segments = file.trim_end_matches(".rs").split('/');
    segments.filter(|it| *it != "mod").map(Into::into).collect()
}

/// Every path of several segments, with `super` spelt out from `crate`. This reads tokens rather than
/// syntax, so that it also sees into macros.
fn paths_in(tokens: TokenStream, module: &[String]) -> Vec<Segments> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    let mut paths = Vec::new();
    loop {
        match rest {
            [] => return paths,
            [
                TokenTree::Ident(keyword),
                TokenTree::Ident(name),
                TokenTree::Group(body),
                tail @ ..,
            ] if keyword == "mod" => {
                let inner = [module, &[name.to_string()]].concat();
                paths.extend(paths_in(body.stream(), &inner));
                rest = tail;
            }
            [TokenTree::Group(group), tail @ ..] => {
                paths.extend(paths_in(group.stream(), module));
                rest = tail;
            }
            [TokenTree::Ident(_), tail @ ..] if after_separator(tail).is_some() => {
                let written = take_paths(&mut rest).into_iter();
                paths.extend(written.map(|path| absolute(path, module)));
            }
            [TokenTree::Ident(keyword), TokenTree::Ident(name), ..] if keyword == "use" => {
                paths.push(vec![name.to_string()]);
                rest = &rest[1..];
            }
            [_, tail @ ..] => rest = tail,
        }
    }
}

/// Takes one path from the front, or several where it branches as `a::{b, c}`.
fn take_paths(tokens: &mut &[TokenTree]) -> Vec<Segments> {
    let segment = match tokens.first() {
        Some(TokenTree::Ident(name)) => name.to_string(),
        Some(TokenTree::Punct(glob)) if glob.as_char() == '*' => "*".to_owned(),
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            *tokens = &tokens[1..];
            let inner: Vec<_> = group.stream().into_iter().collect();
            let branches = inner.split(|token| token.to_string() == ",");
            return branches.flat_map(|mut it| take_paths(&mut it)).collect();
        }
        _ => return vec![Vec::new()],
    };
    *tokens = &tokens[1..];
    let Some(rest) = after_separator(tokens) else {
        return vec![vec![segment]];
    };
    *tokens = rest;
    let mut paths = take_paths(tokens);
    for path in &mut paths {
        path.insert(0, segment.clone());
    }
    paths
}

/// What follows a leading `::`.
fn after_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let [TokenTree::Punct(first), TokenTree::Punct(second), rest @ ..] = tokens else {
        return None;
    };
    let is_joined = first.spacing() == Spacing::Joint;
    (is_joined && first.as_char() == ':' && second.as_char() == ':').then_some(rest)
}

fn absolute(path: Segments, module: &[String]) -> Segments {
    let ups = path.iter().take_while(|it| *it == "super").count();
    if ups == 0 {
        return path;
    }
    let parent = &module[..module.len() - ups];
    [&["crate".to_owned()], parent, &path[ups..]].concat()
}

fn read_sources(directory: &Path, prefix: &str, sources: &mut Sources) {
    for entry in fs::read_dir(directory).unwrap() {
        let entry = entry.unwrap();
        let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            read_sources(&entry.path(), &format!("{name}/"), sources);
        } else if name.ends_with(".rs") {
            sources.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
}

fn sdk() -> Sources {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sdk/src");
    let mut sources = Sources::new();
    read_sources(&directory, "", &mut sources);
    sources
}

/// The violations in a crate of the SDK's own root and these files.
fn planted(files: &[(&str, &str)]) -> Vec<String> {
    let mut sources = sdk();
    sources.retain(|file, _| file == "lib.rs");
    for (file, text) in files {
        sources.insert(file.to_string(), text.to_string());
    }
    violations(&sources).into_iter().collect()
}

#[test]
fn the_sdk_keeps_to_the_order() {
    let found = violations(&sdk());
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_use_against_the_order_is_caught_however_it_is_written() {
    for text in [
        "use crate::api::plan::Draft;",
        "use crate::{value::Value, api::{plan::Draft, scope}};",
        "use super::super::api::scope;",
        "use super::{Shape, super::api::scope};",
        "use crate::{Error, Plan as Renamed};",
        "fn f(_: Option<crate::Context<()>>) {}",
        "fn f() { assert!(crate::api::is_so()); }",
        "macro_rules! m { () => { $crate::Backoff::new() }; }",
        "mod inner { use super::super::super::Lifecycle; }",
    ] {
        let found = planted(&[("schema/walk.rs", text)]);
        assert_eq!(found, ["schema/walk.rs uses api"], "{text}");
    }
}

#[test]
fn each_other_rule_is_enforced() {
    let found = planted(&[
        ("api/a.rs", "use crate::prelude::*;"),
        ("engine/a.rs", "use prost::Message; use tonic as grpc;"),
        ("extra/mod.rs", ""),
        ("plugin/mod.rs", "use super::cli;"),
        ("run/a.rs", "use crate::{Attributes, schema::Shape};"),
    ]);
    let expected = [
        "api/a.rs uses prelude",
        "engine/a.rs names prost",
        "engine/a.rs names tonic",
        "extra has no place in the order",
        "plugin/mod.rs uses cli",
        "run/a.rs uses field",
        "run/a.rs uses schema",
    ];
    assert_eq!(found, expected);
}

#[test]
fn comments_strings_tests_and_uses_with_the_order_pass() {
    let found = planted(&[
        ("value/mod.rs", "#[cfg(test)] mod tests;"),
        ("value/tests/a.rs", "use crate::api::scope;"),
        (
            "value/a.rs",
            "/// [`crate::Plan`]\nconst A: &str = \"crate::api\";",
        ),
        (
            "rpc/a.rs",
            "use {crate::Error, prost::Message, super::wire};",
        ),
    ]);
    assert!(found.is_empty(), "{found:#?}");
}
