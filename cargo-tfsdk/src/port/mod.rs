//! `cargo tfsdk port`.

mod asking;
mod kinds;
mod provider_block;
mod report;
mod resource;
mod schema;
mod selection;

use crate::layout::{Code, Layout};
use crate::names::{self, Source, test_module};
use crate::output::{Files, Folder, say};
use crate::project::{Basis, Item, fill};
use crate::sdk::Sdk;
use crate::workflows::{GET_FALLBACK, get_fallback};
use anyhow::{Context, Result, anyhow, bail};
use asking::{AllAnswers, Answers, Launcher};
use kinds::Target;
use selection::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use tfsdk_model::{Kind, Provider, Resource, samples, terraform};
use tfsdk_tools::hcl;

pub(crate) struct Request {
    pub(crate) binary: PathBuf,
    pub(crate) source: Source,
    pub(crate) out: PathBuf,
    pub(crate) types: Vec<String>,
    pub(crate) knowledge: Knowledge,
    /// Of a test account.
    pub(crate) provider_block: Option<PathBuf>,
    pub(crate) layout: Option<Layout>,
    pub(crate) sdk: Sdk,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Knowledge {
    SchemaOnly,
    /// The binary also validates and plans.
    Asked,
}

/// The crate that is being put together.
struct Port<'a> {
    schema: &'a Provider,
    answers: &'a AllAnswers,
    /// The provider's struct.
    provider: String,
    files: Files,
    items: Vec<Item>,
}

pub(crate) fn run(request: &Request) -> Result<()> {
    let Request { source, out, .. } = request;
    let mut folder = Folder::open(out)?;
    let schema = tfsdk::fallback::schema_of(&request.binary).map_err(|error| anyhow!("{error}"))?;
    let schema = terraform::provider(&schema).context("the provider's schema is invalid")?;
    let entries = selection::all(&schema, &source.name);
    let chosen = selection::choose(&entries, &request.types, &folder)?;

    let launcher = Launcher::new(
        &request.binary,
        &schema.config,
        request.provider_block.as_deref(),
    )?;
    let to_ask = chosen
        .iter()
        .filter(|it| it.kind == Kind::Resource && request.knowledge == Knowledge::Asked);
    let resources = Vec::from_iter(to_ask.filter_map(|it| schema.get(it.kind, it.type_name)));
    let answers = asking::ask_about(&resources, &launcher)?;

    let mut port = Port {
        schema: &schema,
        answers: &answers,
        provider: names::provider_struct(&source.name),
        files: Files::new(),
        items: Vec::new(),
    };
    for entry in chosen {
        match port.add(entry) {
            Err(cause) if entry.is_named_in(&request.types) => {
                bail!("{entry} cannot be ported: {cause}")
            }
            Err(cause) => say(&format!("{entry} stays in Go: {cause}\n")),
            Ok(()) => {}
        }
    }
    let go = format!(
        "go/terraform-provider-{}{}",
        source.name,
        std::env::consts::EXE_SUFFIX
    );
    let ported = port.items.len();
    let files = port.finish(request, &go, &folder)?;
    folder.update(files, crate::layout::former_place)?;
    copy_binary(&request.binary, &out.join(&go))?;
    say(&report::text(&answers));
    let forwarded = entries.len() - ported;
    println!("Types in Rust: {ported}. Forwarded to {go}: {forwarded}.");
    let next = if ported == 0 {
        "`cargo run -- run -- plan` tries it"
    } else {
        "with TF_ACC=1, their plans too"
    };
    println!(
        "In `{}`, `cargo test` compares the two schemas, and {next}.",
        out.display()
    );
    Ok(())
}

impl<'a> Port<'a> {
    fn answers(&self, type_name: &str) -> Option<&'a Answers> {
        self.answers.get(type_name)?.as_ref().ok()
    }

    fn add(&mut self, entry: &Entry<'_>) -> Result<()> {
        let Entry {
            kind, type_name, ..
        } = *entry;
        if !tfsdk_model::names::is_valid(type_name) {
            bail!("tfsdk allows only `a-z`, `0-9` and `_` in a name");
        }
        let schema = self.schema;
        let target = Target::new(kind, type_name, entry.short_name, &self.provider);
        let name = target.name.clone();
        let code = match (kind, schema.get(kind, type_name)) {
            (Kind::Resource, Some(resource)) => {
                resource::file(target, resource, self.answers(type_name))?
            }
            (Kind::List, Some(list)) => kinds::list(target, list, self.resource_of(entry)?)?,
            (_, Some(other)) => kinds::stateless(target, other)?,
            (_, None) => {
                let function = schema.functions.iter().find(|it| it.name == type_name);
                kinds::function(target, function.context("it is not in the schema")?)?
            }
        };
        if let Some(resource) = schema
            .get(kind, type_name)
            .filter(|_| kind == Kind::Resource)
        {
            self.add_tests(entry, resource);
        }
        self.items.push(Item {
            kind,
            module: entry.module.clone(),
            name,
            code,
        });
        Ok(())
    }

    fn resource_of(&self, list: &Entry<'_>) -> Result<&Item> {
        let found = self
            .items
            .iter()
            .find(|it| it.kind == Kind::Resource && it.module == list.module);
        found.context("its resource must be ported first")
    }

    fn add_tests(&mut self, entry: &Entry<'_>, resource: &Resource) {
        let type_name = entry.type_name;
        self.files.insert(
            format!("examples/resources/{type_name}/resource.tf"),
            self.answers(type_name)
                .map_or_else(|| example(resource), |it| block(resource, &it.example)),
        );
        let tests = fill(
            include_str!("../../templates/port/resource_tests.rs.in"),
            &[("TYPE", type_name)],
        );
        self.files.insert(
            format!("tests/port/{}.rs", test_module(&entry.module)),
            tests,
        );
    }

    /// Empty once every resource and data source is in Rust.
    fn forwarded_example(&self) -> String {
        let is_ported = |kind, name: &str| {
            self.items
                .iter()
                .any(|it| it.kind == kind && it.code.contains(&format!("\"{name}\"")))
        };
        let mut types = self
            .schema
            .all(Kind::Resource)
            .chain(self.schema.all(Kind::DataSource));
        types
            .find(|it| !is_ported(it.kind, &it.name))
            .map(example)
            .unwrap_or_default()
    }

    fn finish(mut self, request: &Request, go: &str, folder: &Folder) -> Result<Files> {
        let Request { source, sdk, .. } = request;
        let layout = Layout::choose(request.layout, folder, self.items.len());
        let provider = kinds::provider(self.schema, source, &self.provider, go, layout)
            .context("the provider block cannot be ported")?;
        let resources = self.items.iter().filter(|it| it.kind == Kind::Resource);
        let modules =
            String::from_iter(resources.map(|it| format!("mod {};\n", test_module(&it.module))));
        let values = [
            (
                "FORWARDED",
                &*proc_macro2::Literal::string(&self.forwarded_example()).to_string(),
            ),
            ("MODULES", &*modules),
            ("GO", go),
            ("NAME", &source.name),
            ("SOURCE", &source.address),
        ];
        self.files.insert(
            "tests/port/main.rs".into(),
            fill(include_str!("../../templates/port/tests.rs.in"), &values),
        );
        self.files.insert(
            "tests/port/own_settings.rs".into(),
            include_str!("../../templates/port/settings.rs.in").into(),
        );
        let earlier = folder.read(GET_FALLBACK)?.unwrap_or_default();
        let script = get_fallback(source, &request.binary, &String::from_utf8_lossy(&earlier));
        self.files.insert(GET_FALLBACK.into(), script);
        let code = Code {
            source,
            sdk,
            basis: Basis::GoProvider,
            guide: include_str!("../../templates/port/guide.md"),
            provider_struct: &self.provider,
            provider,
            items: self.items,
        };
        self.files.extend(layout.files(code, folder));
        Ok(self.files)
    }
}

fn example(resource: &Resource) -> String {
    block(resource, &samples::least(&resource.object).into())
}

fn block(
    Resource {
        kind, name, object, ..
    }: &Resource,
    config: &serde_json::Value,
) -> String {
    hcl::text([hcl::block(
        kind.keyword(),
        &[name, "example"],
        hcl::arguments(object, config),
    )])
}

/// By way of a rename, since the binary may be running, or be the very file that is copied.
fn copy_binary(binary: &Path, place: &Path) -> Result<()> {
    let partial = place.with_extension("partial");
    let copy = || {
        fs::create_dir_all(place.parent().unwrap_or(place))?;
        fs::copy(binary, &partial)?;
        fs::rename(&partial, place)
    };
    copy().with_context(|| format!("cannot copy the provider to {}", place.display()))
}
