//! Whole pages, in the registry's layout.

use super::front_matter::FrontMatter;
use super::markdown::{code_block, prose, summary};
use super::template::{Fields, Templates};
use super::{Section, example, fields, import, reference};
use crate::api::function::Declared;
use crate::registry::catalog::{Catalog, Registered};
use crate::registry::provider::ProviderType;
use crate::schema::{ObjectSchema, Role, Schema, Text};
use crate::{Function, Result};
use std::path::Path;
use std::sync::Arc;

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

    fn set_subcategory(&mut self, subcategory: Option<&Text>) {
        self.front_matter.subcategory = subcategory.map(Text::to_string).unwrap_or_default();
    }

    fn add_description(&mut self, description: &str, deprecation: Option<&Text>) {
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

    fn add_schema(&mut self, schema: &Schema) {
        let part = self.add("Schema", &reference::describe(schema));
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

/// A type that has a schema.
struct Listed<'a> {
    name: &'a str,
    schema: &'a Schema,
    subcategory: Option<&'a Text>,
}

pub(super) fn all_in(
    section: &Section,
    provider: &ProviderType,
    examples: &Path,
) -> Result<Vec<Page>> {
    let types = match section.role {
        Role::Resource => resources(provider),
        Role::DataSource => listed(&provider.data_sources),
        Role::Ephemeral => listed(&provider.ephemerals),
        Role::Action => listed(&provider.actions),
        Role::List => lists(provider)?,
        _ => {
            let page = |(name, function): (&str, &Arc<Function>)| {
                function_page(provider.name, section, function, &examples.join(name))
            };
            return provider.functions.iter().map(page).collect();
        }
    };
    let page = |it: &Listed<'_>| type_page(provider, section, it, &examples.join(it.name));
    types.iter().map(page).collect()
}

fn resources(provider: &ProviderType) -> Vec<Listed<'_>> {
    let all = provider.resources.iter().map(|(name, it)| Listed {
        name,
        schema: it.schema(),
        subcategory: it.options.subcategory.as_ref(),
    });
    all.collect()
}

fn listed<H: 'static>(catalog: &Catalog<Registered<H>>) -> Vec<Listed<'_>> {
    let all = catalog.iter().map(|(name, it)| Listed {
        name,
        schema: it.schema(),
        subcategory: it.subcategory.as_ref(),
    });
    all.collect()
}

/// One that names no subcategory has its resource's.
fn lists(provider: &ProviderType) -> Result<Vec<Listed<'_>>> {
    let mut lists = listed(&provider.lists);
    for list in &mut lists {
        let resource = provider.resources.get(list.name)?;
        list.subcategory = list.subcategory.or(resource.options.subcategory.as_ref());
    }
    Ok(lists)
}

pub(super) fn index(provider: &ProviderType, source: &str, examples: &Path) -> Result<Page> {
    let schema = &provider.config.get()?.schema;
    let object = schema.object();
    let title = format!("{} Provider", provider.name);
    let mut page = Page::new(provider.name, "index.md".into(), title.clone());
    page.paragraphs.push(format!("# {title}"));
    page.add_description(&object.description, object.deprecation.as_ref());
    page.add_example(&examples.join("provider"), "provider", || {
        provider_example(provider.name, source, object)
    })?;
    page.add_schema(schema);
    Ok(page)
}

fn provider_example(name: &str, source: &str, object: &ObjectSchema) -> String {
    let source = example::literal(&source.into());
    let requirement = format!("{name} = {{ source = {source} }}");
    let required = example::block("required_providers", &[requirement]);
    let terraform = example::block("terraform", &[required]);
    let settings = example::block(&format!("provider \"{name}\""), &example::least(object));
    format!("{terraform}\n\n{settings}")
}

fn type_page(
    provider: &ProviderType,
    section: &Section,
    listed: &Listed<'_>,
    examples: &Path,
) -> Result<Page> {
    let Listed {
        name,
        schema,
        subcategory,
    } = *listed;
    let object = schema.object();
    let mut page = Page::in_section(provider.name, section, name);
    page.set_subcategory(subcategory);
    page.add_description(&object.description, object.deprecation.as_ref());
    page.add_example(examples, section.example, || {
        type_example(provider.name, section, name, object)
    })?;
    page.add_schema(schema);
    // Every kind has these fields, so that one template can serve resources and data sources.
    page.fields.extend(fields::of_import_examples(examples));
    page.set("ImportMarkdown", "");
    page.set("IdentitySchemaMarkdown", "");
    if section.role == Role::Resource {
        let resource = provider.resources.get(name)?;
        let part = page.add("Import", &import::describe(name, resource, examples)?);
        page.set("ImportMarkdown", part);
        page.set(
            "IdentitySchemaMarkdown",
            import::identity_schema(resource).unwrap_or_default(),
        );
    }
    Ok(page)
}

fn type_example(provider: &str, section: &Section, name: &str, object: &ObjectSchema) -> String {
    let arguments = example::least(object);
    let lines = match section.role {
        Role::Action => vec![example::block("config", &arguments)],
        Role::List => vec![
            format!("provider = {provider}\n\n"),
            example::block("config", &arguments),
        ],
        _ => arguments,
    };
    let header = format!("{} \"{name}\" \"example\"", section.keyword);
    example::block(&header, &lines)
}

fn function_page(
    provider: &str,
    section: &Section,
    function: &Function,
    examples: &Path,
) -> Result<Page> {
    let mut page = Page::in_section(provider, section, &function.name);
    page.set_subcategory(function.subcategory.as_ref());
    page.add_description(&function.description, function.deprecation.as_ref());
    page.add_example(examples, section.example, || {
        function_example(provider, section, function)
    })?;
    let signature = code_block("text", &signature(function));
    page.set("FunctionSignatureMarkdown", signature.clone());
    page.add("Signature", &[signature]);

    let items: Vec<_> = function.parameters.iter().map(parameter_item).collect();
    if !items.is_empty() {
        page.add("Arguments", &[items.join("\n")]);
    }
    let has_variadic = function.parameters.last().is_some_and(|it| it.is_variadic);
    let (fixed, variadic) = items.split_at(items.len() - usize::from(has_variadic));
    page.set("HasVariadic", has_variadic);
    page.set("FunctionArgumentsMarkdown", fixed.join("\n"));
    page.set("FunctionVariadicArgumentMarkdown", variadic.concat());
    Ok(page)
}

fn function_example(provider: &str, section: &Section, function: &Function) -> String {
    let sample = |parameter: &Declared| example::sample(&parameter.shape);
    let arguments: Vec<_> = function.parameters.iter().map(sample).collect();
    let name = &function.name;
    let call = format!(
        "value = provider::{provider}::{name}({})",
        arguments.join(", ")
    );
    example::block(&format!("{} \"example\"", section.keyword), &[call])
}

fn signature(function: &Function) -> String {
    let declare = |parameter: &Declared| {
        let dots = if parameter.is_variadic { "..." } else { "" };
        format!("{} {dots}{}", parameter.name, parameter.shape.ty())
    };
    let parameters: Vec<_> = function.parameters.iter().map(declare).collect();
    let result = function.returns.ty();
    format!("{}({}) {result}", function.name, parameters.join(", "))
}

fn parameter_item(parameter: &Declared) -> String {
    let mut labels = reference::type_name(&parameter.shape);
    if parameter.is_variadic {
        labels += ", Variadic";
    }
    if parameter.allows_null() {
        labels += ", Nullable";
    }
    let head = format!("`{}` ({labels})", parameter.name);
    let demands = reference::demands(&parameter.shape);
    reference::item(&head, &parameter.description, &demands)
}
