//! Whole pages, in the registry's layout.

use super::files::MARKER;
use super::markdown::{code_block, prose, yaml_string};
use super::{Pages, SECTIONS, Section, example, import, reference};
use crate::api::function::Declared;
use crate::registry::provider::ProviderType;
use crate::schema::{ObjectSchema, Role, Schema, Text};
use crate::{Function, Result};
use std::path::Path;

/// What a page is called.
struct Title {
    in_front_matter: String,
    heading: String,
}

impl Title {
    fn of_provider(provider: &str) -> Self {
        Self {
            in_front_matter: format!("{provider} Provider"),
            heading: format!("{provider} Provider"),
        }
    }

    fn in_section(provider: &str, section: &Section, name: &str) -> Self {
        Self {
            in_front_matter: format!("{name} {} - terraform-provider-{provider}", section.title),
            heading: format!("{name} ({})", section.title),
        }
    }
}

struct Page {
    paragraphs: Vec<String>,
}

impl Page {
    fn new(title: Title, description: &str, deprecation: &Option<Text>) -> Self {
        let mut paragraphs = vec![
            front_matter(&title.in_front_matter, description),
            format!("# {}", title.heading),
        ];
        if let Some(advice) = deprecation {
            paragraphs.push(format!("~> **Deprecated:** {}", prose(advice)));
        }
        paragraphs.push(prose(description));
        Self { paragraphs }
    }

    /// A part with nothing in it is left out.
    fn add(&mut self, heading: &str, paragraphs: Vec<String>) {
        if !paragraphs.is_empty() {
            self.paragraphs.push(format!("## {heading}"));
            self.paragraphs.extend(paragraphs);
        }
    }

    fn add_example(
        &mut self,
        folder: &Path,
        prefix: &str,
        generate: impl FnOnce() -> String,
    ) -> Result<()> {
        let written = example::written(folder, prefix)?;
        let shown = written.unwrap_or_else(|| code_block("terraform", &generate()));
        self.add("Example Usage", vec![shown]);
        Ok(())
    }

    fn finish(mut self) -> String {
        self.paragraphs.retain(|paragraph| !paragraph.is_empty());
        self.paragraphs.join("\n\n") + "\n"
    }
}

fn front_matter(title: &str, description: &str) -> String {
    let title = yaml_string(title);
    let summary = yaml_string(description.split("\n\n").next().unwrap_or_default());
    format!(
        "---\n{MARKER} from the provider's doc comments and examples. Do not edit.\n\
         page_title: {title}\nsubcategory: \"\"\ndescription: {summary}\n---"
    )
}

pub(crate) fn render(provider: &ProviderType, source: &str, examples: &Path) -> Result<Pages> {
    provider.check()?;
    let mut pages = Pages::new();
    pages.insert("index.md".into(), index_page(provider, source, examples)?);
    let prefix = format!("{}_", provider.name);
    for section in &SECTIONS {
        let examples = examples.join(section.folder);
        for (name, schema) in schemas(provider, section.role) {
            let page = type_page(provider, section, name, schema, &examples.join(name))?;
            let short_name = name.strip_prefix(&prefix).unwrap_or(name);
            pages.insert(format!("{}/{short_name}.md", section.folder), page);
        }
        if section.role == Role::Function {
            for (name, function) in provider.functions.iter() {
                let page = function_page(provider.name, section, function, &examples.join(name))?;
                pages.insert(format!("{}/{name}.md", section.folder), page);
            }
        }
    }
    Ok(pages)
}

fn schemas(provider: &ProviderType, role: Role) -> Vec<(&str, &Schema)> {
    match role {
        Role::Resource => provider
            .resources
            .iter()
            .map(|(name, it)| (name, it.schema()))
            .collect(),
        Role::DataSource => provider.data_sources.schemas().collect(),
        Role::Ephemeral => provider.ephemerals.schemas().collect(),
        Role::Action => provider.actions.schemas().collect(),
        Role::List => provider.lists.schemas().collect(),
        _ => Vec::new(),
    }
}

fn index_page(provider: &ProviderType, source: &str, examples: &Path) -> Result<String> {
    let schema = &provider.config.get()?.schema;
    let object = schema.object();
    let title = Title::of_provider(provider.name);
    let mut page = Page::new(title, &object.description, &object.deprecation);
    page.add_example(&examples.join("provider"), "provider", || {
        provider_example(provider.name, source, object)
    })?;
    page.add("Schema", reference::describe(schema));
    Ok(page.finish())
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
    name: &str,
    schema: &Schema,
    examples: &Path,
) -> Result<String> {
    let object = schema.object();
    let title = Title::in_section(provider.name, section, name);
    let mut page = Page::new(title, &object.description, &object.deprecation);
    page.add_example(examples, section.example, || {
        type_example(provider.name, section, name, object)
    })?;
    page.add("Schema", reference::describe(schema));
    if section.role == Role::Resource {
        let resource = provider.resources.get(name)?;
        page.add("Import", import::describe(name, resource, examples)?);
    }
    Ok(page.finish())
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
) -> Result<String> {
    let title = Title::in_section(provider, section, &function.name);
    let mut page = Page::new(title, &function.description, &function.deprecation);
    page.add_example(examples, section.example, || {
        function_example(provider, section, function)
    })?;
    page.add("Signature", vec![code_block("text", &signature(function))]);
    if !function.parameters.is_empty() {
        let items: Vec<_> = function.parameters.iter().map(parameter_item).collect();
        page.add("Arguments", vec![items.join("\n")]);
    }
    Ok(page.finish())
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
