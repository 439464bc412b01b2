//! Whole pages, in the registry's layout.

use super::front_matter::FrontMatter;
use super::markdown::{code_block, prose, summary};
use super::section::Section;
use super::template::{Fields, Templates};
use super::{example, fields, import, reference};
use crate::{Result, hcl};
use serde_json::json;
use std::path::Path;
use tfsdk_model::written::expression;
use tfsdk_model::{Field, Function, Json, Kind, Object, Provider, Resource, samples};

/// Of a page's own heading.
const TITLE_LEVEL: usize = 1;

pub(super) struct Page {
    /// Inside the docs folder.
    pub(super) path: String,
    front_matter: FrontMatter,
    paragraphs: Vec<String>,
    /// The same parts one by one, for a template.
    fields: Fields,
}

impl Page {
    fn new(provider: &str, path: String, title: String) -> Self {
        let full_name = format!("terraform-provider-{provider}");
        Self {
            path,
            front_matter: FrontMatter {
                title,
                subcategory: String::new(),
                description: String::new(),
            },
            paragraphs: Vec::new(),
            fields: Fields::from([
                ("ProviderName", full_name.clone().into()),
                ("RenderedProviderName", full_name.into()),
                ("ProviderShortName", provider.into()),
            ]),
        }
    }

    fn in_section(provider: &str, section: &Section, name: &str) -> Self {
        let path = section.path_of(provider, name);
        let title = format!("{name} {} - terraform-provider-{provider}", section.title);
        let mut page = Self::new(provider, path, title);
        page.paragraphs
            .push(format!("# {name} ({})", section.title));
        page.set("Name", name);
        page.set("Type", section.title);
        page
    }

    /// It has nothing but what its template says.
    pub(super) fn guide(provider: &str, path: String) -> Self {
        let name = Path::new(&path).file_stem().unwrap_or_default();
        let title = name.display().to_string();
        Self::new(provider, path, title)
    }

    fn set(&mut self, field: &'static str, value: impl Into<serde_json::Value>) {
        self.fields.insert(field, value.into());
    }

    fn set_subcategory(&mut self, subcategory: Option<&String>) {
        self.front_matter.subcategory = subcategory.cloned().unwrap_or_default();
    }

    fn add_description(&mut self, description: &str, deprecation: Option<&String>) {
        let notice =
            deprecation.map(|advice| format!("~> **Deprecated:** {}", prose(advice, TITLE_LEVEL)));
        let notice = notice.unwrap_or_default();
        let text = prose(description, TITLE_LEVEL);
        self.set("DeprecationMarkdown", notice.clone());
        self.set("Description", text.clone());
        self.set("Summary", prose(&summary(description), TITLE_LEVEL));
        self.paragraphs.extend([notice, text]);
        self.front_matter.description = description.to_owned();
    }

    /// Returns the part, with its heading. One with nothing in it is left out.
    fn add(&mut self, heading: &str, paragraphs: &[String]) -> String {
        if paragraphs.is_empty() {
            return String::new();
        }
        let part = format!("## {heading}\n\n{}", paragraphs.join("\n\n"));
        self.paragraphs.push(part.clone());
        part
    }

    fn add_example(
        &mut self,
        folder: &Path,
        prefix: &str,
        generate: impl FnOnce() -> String,
    ) -> Result<()> {
        let written = example::written(folder, prefix)?;
        let shown = written.unwrap_or_else(|| code_block("terraform", &generate()));
        let part = self.add("Example Usage", &[shown]);
        self.set("ExampleMarkdown", part);
        self.fields.extend(fields::of_examples(folder, prefix));
        Ok(())
    }

    fn add_schema(&mut self, object: &Object, kind: Option<Kind>) {
        let part = self.add(
            "Schema",
            &reference::describe(object, kind == Some(Kind::Resource)),
        );
        self.set("SchemaMarkdown", part);
    }

    pub(super) fn finish(mut self, templates: &mut Templates) -> Result<String> {
        self.paragraphs.retain(|paragraph| !paragraph.is_empty());
        let body = self.paragraphs.join("\n\n");
        self.set("Page", body.clone());
        self.set("Subcategory", self.front_matter.subcategory.clone());
        Ok(match templates.fill(&self.path, &self.fields)? {
            Some(text) => self.front_matter.above_templated(&text),
            None => self.front_matter.above_generated(&body),
        })
    }
}

pub(super) fn all_in(section: &Section, provider: &Provider, examples: &Path) -> Result<Vec<Page>> {
    if section.kind == Kind::Function {
        let page =
            |it: &Function| function_page(&provider.name, section, it, &examples.join(&it.name));
        return provider.functions.iter().map(page).collect();
    }
    let page = |it: &Resource| type_page(provider, section, it, &examples.join(&it.name));
    provider.all(section.kind).map(page).collect()
}

pub(super) fn index(provider: &Provider, examples: &Path) -> Result<Page> {
    let title = format!("{} Provider", provider.name);
    let mut page = Page::new(&provider.name, "index.md".into(), title.clone());
    page.paragraphs.push(format!("# {title}"));
    page.add_description(&provider.config.doc, provider.config.deprecated.as_ref());
    page.add_example(&examples.join("provider"), "provider", || {
        provider_example(provider)
    })?;
    page.add_schema(&provider.config, None);
    Ok(page)
}

fn provider_example(
    Provider {
        name,
        source,
        config,
        ..
    }: &Provider,
) -> String {
    let requirement = hcl::attribute(name, &json!({"source": source}));
    let terraform = hcl::block(
        "terraform",
        &[],
        [hcl::block("required_providers", &[], [requirement])],
    );
    let settings = hcl::block(
        "provider",
        &[name],
        hcl::arguments(config, &samples::least(config).into()),
    );
    format!("{}\n{}", hcl::text([terraform]), hcl::text([settings]))
}

/// A list that names none has its resource's.
fn subcategory<'a>(provider: &'a Provider, resource: &'a Resource) -> Option<&'a String> {
    let listed = provider
        .get(Kind::Resource, &resource.name)
        .filter(|_| resource.kind == Kind::List);
    resource
        .options
        .subcategory
        .as_ref()
        .or(listed.and_then(|it| it.options.subcategory.as_ref()))
}

fn type_page(
    provider: &Provider,
    section: &Section,
    resource: &Resource,
    examples: &Path,
) -> Result<Page> {
    let mut page = Page::in_section(&provider.name, section, &resource.name);
    page.set_subcategory(subcategory(provider, resource));
    page.add_description(&resource.object.doc, resource.object.deprecated.as_ref());
    page.add_example(examples, section.example, || {
        type_example(&provider.name, resource)
    })?;
    page.add_schema(&resource.object, Some(resource.kind));
    // Every kind has these fields, so that one template can serve resources and data sources.
    page.fields.extend(fields::of_import_examples(examples));
    page.set("ImportMarkdown", "");
    page.set("IdentitySchemaMarkdown", "");
    if section.kind == Kind::Resource {
        let part = page.add("Import", &import::describe(resource, examples)?);
        page.set("ImportMarkdown", part);
        page.set(
            "IdentitySchemaMarkdown",
            import::identity_schema(resource).unwrap_or_default(),
        );
    }
    Ok(page)
}

fn type_example(
    provider: &str,
    Resource {
        kind, name, object, ..
    }: &Resource,
) -> String {
    let arguments = hcl::arguments(object, &samples::least(object).into());
    let body = match kind {
        Kind::Action => vec![hcl::block("config", &[], arguments)],
        Kind::List => vec![
            hcl::attribute("provider", &expression(provider)),
            hcl::block("config", &[], arguments),
        ],
        _ => arguments,
    };
    hcl::text([hcl::block(kind.keyword(), &[name, "example"], body)])
}

fn function_page(
    provider: &str,
    section: &Section,
    function: &Function,
    examples: &Path,
) -> Result<Page> {
    let mut page = Page::in_section(provider, section, &function.name);
    page.set_subcategory(function.subcategory.as_ref());
    page.add_description(&function.doc, function.deprecated.as_ref());
    page.add_example(examples, section.example, || {
        function_example(provider, function)
    })?;
    let signature = code_block("text", &signature(function));
    page.set("FunctionSignatureMarkdown", signature.clone());
    page.add("Signature", &[signature]);

    let variadic = function
        .variadic
        .iter()
        .map(|it| parameter_item(it, ", Variadic"));
    let items = Vec::from_iter(
        function
            .parameters
            .iter()
            .map(|it| parameter_item(it, ""))
            .chain(variadic),
    );
    if !items.is_empty() {
        page.add("Arguments", &[items.join("\n")]);
    }
    let has_variadic = function.variadic.is_some();
    let (fixed, variadic) = items.split_at(items.len() - usize::from(has_variadic));
    page.set("HasVariadic", has_variadic);
    page.set("FunctionArgumentsMarkdown", fixed.join("\n"));
    page.set("FunctionVariadicArgumentMarkdown", variadic.concat());
    Ok(page)
}

fn function_example(provider: &str, function: &Function) -> String {
    let arguments = Vec::from_iter(
        function
            .parameters
            .iter()
            .chain(&function.variadic)
            .map(|it| hcl::literal(&samples::example(it))),
    );
    let call: Json = expression(&format!(
        "provider::{provider}::{}({})",
        function.name,
        arguments.join(", ")
    ));
    hcl::text([hcl::block(
        "output",
        &["example"],
        [hcl::attribute("value", &call)],
    )])
}

fn signature(function: &Function) -> String {
    let fixed = function
        .parameters
        .iter()
        .map(|it| format!("{} {}", it.name, it.ty));
    let variadic = function
        .variadic
        .iter()
        .map(|it| format!("{} ...{}", it.name, it.ty));
    format!(
        "{}({}) {}",
        function.name,
        Vec::from_iter(fixed.chain(variadic)).join(", "),
        function.returns
    )
}

fn parameter_item(parameter: &Field, label: &str) -> String {
    let nullable = if parameter.nullable { ", Nullable" } else { "" };
    let head = format!(
        "`{}` ({}{label}{nullable})",
        parameter.name,
        reference::type_name(&parameter.ty)
    );
    reference::item(&head, &parameter.doc, &parameter.demands)
}
