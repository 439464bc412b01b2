//! The crate's files.

use super::host::Host;
use super::provider::Provider;
use super::resource::{Advice, Resource};
use super::{Request, example};
use crate::layout::{Code, Layout};
use crate::names::{self, Scope};
use crate::output::{self, Files, Folder};
use crate::project::{self, Basis, Item, fill};
use crate::rust::{self, Module};
use anyhow::{Result, anyhow};
use proc_macro2::TokenStream;
use quote::quote;
use tfsdk_model::Kind;
use tfsdk_tools::docs;

/// No other command records files in this folder.
pub(super) const TESTS: &str = "tests/acceptance";

const HEADER: &str =
    "`cargo tfsdk openapi` rewrites this file. Make corrections in `mapping.toml`.";

/// `described` is the provider as it will describe itself.
pub(super) fn of(
    provider: &Provider,
    resources: &[Resource],
    described: &tfsdk_model::Provider,
    request: &Request,
    folder: &Folder,
) -> Result<Files> {
    let name = &provider.model.name;
    let provider_struct = names::provider_struct(name);
    let (mut files, items) = types(
        provider,
        resources,
        ("crate::provider", &provider_struct),
        TESTS,
    );
    let layout = Layout::choose(request.layout, folder, items.len());
    let code = Code {
        source: &described.source.parse()?,
        sdk: &request.sdk,
        basis: Basis::JsonApi,
        guide: include_str!("../../templates/openapi/guide.md"),
        provider_struct: &provider_struct,
        provider: super::provider::code(provider, &provider_struct, layout),
        items,
    };
    files.extend(layout.files(code, folder));
    add_pages(&mut files, described)?;
    Ok(files)
}

/// Only the types, with their examples and tests.
pub(super) fn for_host(provider: &Provider, resources: &[Resource], host: &Host) -> Files {
    let owner = (&*host.module, &*host.provider_struct);
    let (mut files, items) = types(provider, resources, owner, "tests/generated");
    files.extend(host.files(items));
    files
}

/// The module of the provider's struct, and its name.
type Owner<'a> = (&'a str, &'a str);

/// Their examples and tests, and their code.
fn types(
    provider: &Provider,
    resources: &[Resource],
    owner: Owner<'_>,
    tests: &str,
) -> (Files, Vec<Item>) {
    let tfsdk_model::Provider { name, source, .. } = &provider.model;

    let mut files = Files::new();
    let (mut modules, mut items, mut test_modules) = (Scope::default(), Vec::new(), String::new());
    for resource in resources {
        let module = modules.module(&resource.name);
        let (name, code) = definition(resource, owner);
        items.push(Item {
            kind: resource.kind,
            module: module.clone(),
            name,
            code,
        });
        if resource.kind != Kind::Resource {
            continue;
        }
        let (configuration, own_names) = example::configuration(resource, resources);
        files.insert(
            format!("examples/resources/{}/resource.tf", resource.type_name),
            configuration,
        );
        files.insert(
            format!("{tests}/{}.rs", names::test_module(&module)),
            test(resource, &own_names),
        );
        test_modules += &format!("mod {};\n", names::test_module(&module));
    }
    let values = [
        ("MODULES", &*test_modules),
        ("NAME", name),
        ("SOURCE", source),
        ("ENDPOINT", &provider.variable("endpoint")),
    ];
    files.insert(
        format!("{tests}/main.rs"),
        fill(include_str!("../../templates/openapi/tests.rs.in"), &values),
    );
    (files, items)
}

/// The struct's name, and its file.
fn definition(resource: &Resource, (home, provider): Owner<'_>) -> (String, String) {
    let mut module = Module::with_public_fields();
    module.import(&format!("{home}::{provider}"));
    if resource
        .rest
        .list
        .as_ref()
        .is_some_and(|it| it.paging.is_some())
    {
        module.import("tfsdk_rest::Paging");
    }
    let name = module.type_name(&[&resource.name, &format!("{}_resource", resource.name)]);
    let provider = rust::path(provider);
    let mut macros = rust::named_attribute(
        project::word(resource.kind),
        &resource.type_name,
        rust::options(&resource.options),
    );
    macros.extend(rust::attribute(
        "rest",
        [quote!(provider = #provider)]
            .into_iter()
            .chain(rest_options(resource)),
    ));
    let definition = module.definition(&name, &macros, &resource.object);
    (name, module.finish(HEADER, [definition], ""))
}

/// A type that is one request has the options of that among its own.
fn rest_options(resource: &Resource) -> Vec<TokenStream> {
    let mut rest = resource.rest.clone();
    let request =
        (resource.kind != Kind::Resource).then(|| std::mem::take(&mut rest.create.endpoint));
    rust::options(&rest)
        .into_iter()
        .chain(request.iter().flat_map(rust::options))
        .collect()
}

fn test(resource: &Resource, own_names: &[String]) -> String {
    let keys = Vec::from_iter(
        resource
            .rest
            .keys()
            .into_iter()
            .map(|it| format!("${{self.{it}}}")),
    );
    let id = if keys.is_empty() {
        resource.rest.example_id()
    } else {
        keys.join("/")
    };
    let calls = resource
        .advice
        .iter()
        .chain(
            resource
                .unimportable
                .iter()
                .map(|it| (it, &Advice::SkipImport)),
        )
        .map(|(attribute, advice)| call(attribute, advice));
    let outlives = resource
        .rest
        .outlives_delete()
        .then(|| quote!(.outlives_delete()));
    let (file, address) = (
        format!(
            "../../examples/resources/{}/resource.tf",
            resource.type_name
        ),
        format!("{}.example", resource.type_name),
    );
    let unproven = resource.unproven.iter();
    let test = quote! {
        #[test]
        #(#[ignore = #unproven])*
        fn exercise() {
            let Some(mut tf) = crate::workspace() else { return };
            let example = crate::with_unique_names(EXAMPLE, &[#(#own_names),*]);
            tf.exercise(#address, &example).import_id(#id) #(#calls)* #outlives .run();
        }
    };
    rust::text([
        quote!(
            const EXAMPLE: &str = include_str!(#file);
        ),
        test,
    ])
}

fn call(attribute: &str, advice: &Advice) -> TokenStream {
    match advice {
        Advice::Skip => quote!(.skip(#attribute)),
        Advice::SkipImport => quote!(.skip_import(#attribute)),
        Advice::Values(values) => {
            let values = values.iter().map(|value| match value.as_str() {
                // An object that a killed test has left may still have the name.
                Some(name) if super::learn::is_marker(name) => {
                    quote!(tfsdk_test::unique_name_like(#name))
                }
                _ => rust::json(value),
            });
            quote!(.values(#attribute, [#(tfsdk_rest::json!(#values)),*]))
        }
    }
}

/// The pages show the examples, which are read from a folder.
fn add_pages(files: &mut Files, described: &tfsdk_model::Provider) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    for (path, text) in files
        .iter()
        .filter(|(path, _)| path.starts_with("examples/"))
    {
        output::write(scratch.path(), path, text)?;
    }
    let folders = docs::Folders {
        examples: &scratch.path().join("examples"),
        templates: &scratch.path().join("templates"),
    };
    let site = docs::render(described, &folders, &[]).map_err(|error| anyhow!(error))?;
    files.extend(
        site.pages
            .into_iter()
            .map(|(path, text)| (format!("{}{path}", output::PAGES), text)),
    );
    Ok(())
}
