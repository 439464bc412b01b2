//! The crate's files.

use super::provider::Provider;
use super::resource::{Advice, Resource, Trial};
use super::{Request, example, outline};
use crate::layout::{Code, Layout};
use crate::model::Setting;
use crate::names::{self, Scope};
use crate::output::{self, Files, Folder};
use crate::project::{Basis, Item, Kind, fill};
use crate::rust::{self, Module, string};
use anyhow::Result;
use serde_json::Value as Json;

const HEADER: &str =
    "//! `cargo tfsdk openapi` rewrites this file. Make corrections in `mapping.toml`.\n\n";

pub(super) fn of(
    provider: &Provider,
    resources: &[Resource],
    request: &Request,
    folder: &Folder,
) -> Result<Files> {
    let source = &provider.source;
    let provider_struct = names::provider_struct(&source.name);
    let mut files = Files::new();
    let (mut modules, mut items, mut test_modules) = (Scope::default(), Vec::new(), String::new());
    for resource in resources {
        let module = modules.module(&resource.name);
        let (name, code) = definition(resource, &provider_struct);
        let example = format!("examples/resources/{}/resource.tf", resource.type_name);
        let (configuration, own_names) = example::configuration(resource, resources);
        files.insert(example, configuration);
        files.insert(
            format!("tests/acceptance/{}.rs", names::test_module(&module)),
            test(resource, &own_names),
        );
        test_modules += &format!("mod {};\n", names::test_module(&module));
        items.push(Item {
            kind: Kind::Resource,
            module,
            name,
            code,
        });
    }
    let values = [
        ("MODULES", &*test_modules),
        ("NAME", &source.name),
        ("SOURCE", &source.address),
        ("ENDPOINT", &provider.variable("endpoint")),
    ];
    files.insert(
        "tests/acceptance/main.rs".into(),
        fill(include_str!("../../templates/openapi/tests.rs.in"), &values),
    );
    let layout = Layout::choose(request.layout, folder, items.len());
    let code = Code {
        name: &source.name,
        sdk: &request.sdk,
        basis: Basis::JsonApi,
        provider_struct: &provider_struct,
        provider: provider.file(&provider_struct, layout),
        items,
    };
    files.extend(layout.files(code, folder));
    add_pages(&mut files, provider, resources)?;
    Ok(files)
}

/// The struct's name, and its file.
fn definition(resource: &Resource, provider: &str) -> (String, String) {
    let mut module = Module::with_public_fields();
    module.import(&format!("crate::provider::{provider}"));
    if resource.rest.members("list").has("paging") {
        module.import("tfsdk_rest::Paging");
    }
    let name = module.type_name(&[&resource.name, &format!("{}_resource", resource.name)]);
    let attribute = |name, first: Setting, others: &[Setting]| {
        rust::attribute(
            name,
            &Vec::from_iter([first].into_iter().chain(others.iter().map(shortened))),
        )
    };
    let macros = attribute(
        "resource",
        Setting::literal("", &*resource.type_name),
        &resource.options,
    ) + &attribute("rest", Setting::code("provider", provider), &resource.rest);
    let definition = module.definition(&name, &macros, &resource.object);
    (name, module.finish(HEADER, &definition))
}

/// `update = merge`, for `update(merge)`.
fn shortened(setting: &Setting) -> Setting {
    match &setting.members()[..] {
        [only] if only.is_flag() && ["read", "update", "delete"].contains(&&*setting.name) => {
            Setting::code(&setting.name, &only.name)
        }
        _ => setting.clone(),
    }
}

fn test(resource: &Resource, own_names: &[String]) -> String {
    let names = Vec::from_iter(own_names.iter().map(|it| string(it))).join(", ");
    let keys = Vec::from_iter(
        resource
            .keys()
            .into_iter()
            .map(|it| format!("${{self.{it}}}")),
    );
    let id = if keys.is_empty() {
        "any".to_owned()
    } else {
        keys.join("/")
    };
    let mut calls = format!(".import_id({})", string(&id));
    calls.extend(resource.trials.iter().map(call));
    if resource.outlives_delete() {
        calls += ".outlives_delete()";
    }
    fill(
        include_str!("../../templates/openapi/resource_test.rs.in"),
        &[
            ("TYPE", &resource.type_name),
            ("NAMES", &names),
            ("CALLS", &calls),
        ],
    )
}

fn call(Trial { attribute, advice }: &Trial) -> String {
    let attribute = string(attribute);
    match advice {
        Advice::Skip => format!(".skip({attribute})"),
        Advice::SkipImport => format!(".skip_import({attribute})"),
        Advice::Values(values) => {
            let values = Vec::from_iter(
                values
                    .iter()
                    .map(|it| format!("tfsdk_rest::json!({})", json(it))),
            );
            format!(".values({attribute}, [{}])", values.join(", "))
        }
    }
}

/// As `json!` takes it, whose strings are Rust's.
fn json(value: &Json) -> String {
    match value {
        Json::String(text) => string(text),
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(json)).join(", ")),
        Json::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, it)| format!("{}: {}", string(key), json(it)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        _ => value.to_string(),
    }
}

/// The pages show the examples, which the SDK reads from a folder.
fn add_pages(files: &mut Files, provider: &Provider, resources: &[Resource]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    for (path, text) in files
        .iter()
        .filter(|(path, _)| path.starts_with("examples/"))
    {
        output::write(scratch.path(), path, text)?;
    }
    let pages = outline::pages(
        &provider.source,
        &provider.config,
        resources,
        &scratch.path().join("examples"),
    )?;
    files.extend(
        pages
            .into_iter()
            .map(|(path, text)| (format!("{}{path}", output::PAGES), text)),
    );
    Ok(())
}
