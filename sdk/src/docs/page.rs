//! Whole pages, in the registry's layout.

use super::files::MARKER;
use super::markdown::{code_block, prose, yaml_string};
use super::{Pages, SECTIONS, Section, example, reference};
use crate::registry::provider::ProviderType;
use crate::registry::resource::ResourceType;
use crate::schema::{Role, Schema, Text};
use crate::value::Value;
use crate::{Function, Result};
use std::path::Path;

struct Page(Vec<String>);

impl Page {
    fn new(title: &str, heading: &str, description: &str, deprecation: &Option<Text>) -> Self {
        let summary = yaml_string(description.split("\n\n").next().unwrap_or_default());
        let front_matter = format!(
            "---\n{MARKER} from the provider's doc comments and examples. Do not edit.\n\
             page_title: {}\nsubcategory: \"\"\ndescription: {summary}\n---",
            yaml_string(title)
        );
        let warning = deprecation
            .as_ref()
            .map(|advice| format!("~> **Deprecated:** {}", prose(advice)));
        Self(
            [front_matter, format!("# {heading}")]
                .into_iter()
                .chain(warning)
                .chain([prose(description)])
                .collect(),
        )
    }

    fn example(
        &mut self,
        folder: &Path,
        prefix: &str,
        generate: impl FnOnce() -> String,
    ) -> Result<()> {
        let shown = example::written(folder, prefix)?
            .unwrap_or_else(|| code_block("terraform", &generate()));
        self.0.extend(["## Example Usage".into(), shown]);
        Ok(())
    }

    fn schema(&mut self, schema: &Schema) {
        let described = reference::describe(schema.object(), "", schema.role, false);
        self.0.extend(
            (!described.is_empty())
                .then(|| "## Schema".into())
                .into_iter()
                .chain(described),
        );
    }

    fn finish(mut self) -> String {
        self.0.retain(|paragraph| !paragraph.is_empty());
        self.0.join("\n\n") + "\n"
    }
}

pub(crate) fn render(provider: &ProviderType, source: &str, examples: &Path) -> Result<Pages> {
    provider.check()?;
    let mut pages = Pages::from([("index.md".into(), index(provider, source, examples)?)]);
    for section in &SECTIONS {
        let schemas: Vec<_> = match section.role {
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
        };
        let folder = |name: &str| examples.join(section.folder).join(name);
        for (name, schema) in schemas {
            let short_name = name
                .strip_prefix(&format!("{}_", provider.name))
                .unwrap_or(name);
            pages.insert(
                format!("{}/{short_name}.md", section.folder),
                kind(provider, section, name, schema, &folder(name))?,
            );
        }
        for (name, it) in provider
            .functions
            .iter()
            .filter(|_| section.role == Role::Function)
        {
            pages.insert(
                format!("{}/{name}.md", section.folder),
                function(provider.name, section, it, &folder(name))?,
            );
        }
    }
    Ok(pages)
}

fn index(provider: &ProviderType, source: &str, examples: &Path) -> Result<String> {
    let (name, schema) = (provider.name, &provider.config.get()?.schema);
    let (title, object) = (format!("{name} Provider"), schema.object());
    let mut page = Page::new(&title, &title, &object.description, &object.deprecation);
    page.example(&examples.join("provider"), "provider", || {
        let required = example::block(
            "required_providers",
            &[format!(
                "{name} = {{ source = {} }}",
                example::literal(&source.into())
            )],
        );
        let settings = example::block(&format!("provider \"{name}\""), &example::least(object));
        format!("{}\n\n{settings}", example::block("terraform", &[required]))
    })?;
    page.schema(schema);
    Ok(page.finish())
}

fn heading(provider: &str, section: &Section, name: &str) -> [String; 2] {
    [
        format!("{name} {} - terraform-provider-{provider}", section.title),
        format!("{name} ({})", section.title),
    ]
}

fn kind(
    provider: &ProviderType,
    section: &Section,
    name: &str,
    schema: &Schema,
    examples: &Path,
) -> Result<String> {
    let ([title, heading], object) = (heading(provider.name, section, name), schema.object());
    let mut page = Page::new(&title, &heading, &object.description, &object.deprecation);
    page.example(examples, section.example, || {
        let mut lines = example::least(object);
        if matches!(section.role, Role::Action | Role::List) {
            let owner =
                (section.role == Role::List).then(|| format!("provider = {}\n\n", provider.name));
            lines = owner
                .into_iter()
                .chain([example::block("config", &lines)])
                .collect();
        }
        example::block(
            &format!("{} \"{name}\" \"example\"", section.keyword),
            &lines,
        )
    })?;
    page.schema(schema);
    if section.role == Role::Resource {
        page.0
            .extend(import(name, provider.resources.get(name)?, examples)?);
    }
    Ok(page.finish())
}

fn import(name: &str, resource: &ResourceType, examples: &Path) -> Result<Vec<String>> {
    let import_block =
        |lines: [String; 2]| code_block("terraform", &example::block("import", &lines));
    let (mut ways, to) = (Vec::new(), format!("to = {name}.example"));
    if let Some(id) = resource.options.example_id {
        ways.push(import_block([
            to.clone(),
            format!("id = {}", example::literal(&Value::from(id))),
        ]));
        let command = format!(
            "terraform import {name}.example '{}'",
            id.replace('\'', r"'\''")
        );
        ways.extend([
            "Or on the command line:".into(),
            code_block("shell", &command),
        ]);
    }
    let identity = resource
        .identity
        .as_ref()
        .filter(|_| resource.options.import_by_identity.is_some());
    if let Some(attributes) = identity.map(|identity| &identity.object().attributes) {
        let identity = example::arguments(
            attributes
                .iter()
                .filter(|attribute| attribute.is_required_for_import()),
        );
        ways.extend([
            "By identity, with Terraform 1.12 or later:".into(),
            import_block([to, example::block("identity =", &identity)]),
        ]);
    }
    let mut ways = example::written(examples, "import")?.map_or(ways, |written| vec![written]);
    if let Some(attributes) = identity.map(|identity| &identity.object().attributes) {
        let entries = attributes.iter().map(|it| {
            let need = if it.is_required_for_import() {
                "Required"
            } else {
                "Optional"
            };
            reference::item(
                &format!(
                    "`{}` ({}, {need})",
                    it.name,
                    reference::type_name(&it.shape)
                ),
                &it.description,
                &[],
            )
        });
        ways.extend([
            "### Identity Schema".into(),
            entries.collect::<Vec<_>>().join("\n"),
        ]);
    }
    Ok((!ways.is_empty())
        .then(|| "## Import".into())
        .into_iter()
        .chain(ways)
        .collect())
}

fn function(
    provider: &str,
    section: &Section,
    function: &Function,
    examples: &Path,
) -> Result<String> {
    let (name, [title, heading]) = (&function.name, heading(provider, section, &function.name));
    let mut page = Page::new(
        &title,
        &heading,
        &function.description,
        &function.deprecation,
    );
    page.example(examples, section.example, || {
        let arguments: Vec<_> = function
            .parameters
            .iter()
            .map(|parameter| example::sample(&parameter.shape))
            .collect();
        let call = format!(
            "value = provider::{provider}::{name}({})",
            arguments.join(", ")
        );
        example::block(&format!("{} \"example\"", section.keyword), &[call])
    })?;
    let declared = function.parameters.iter().map(|it| {
        format!(
            "{} {}{}",
            it.name,
            if it.is_variadic { "..." } else { "" },
            it.shape.ty()
        )
    });
    let signature = format!(
        "{name}({}) {}",
        declared.collect::<Vec<_>>().join(", "),
        function.returns.ty()
    );
    page.0
        .extend(["## Signature".into(), code_block("text", &signature)]);
    let arguments = function.parameters.iter().map(|it| {
        let marks = [
            (it.is_variadic, ", Variadic"),
            (it.allows_null(), ", Nullable"),
        ]
        .map(|(applies, mark)| if applies { mark } else { "" });
        let head = format!(
            "`{}` ({}{})",
            it.name,
            reference::type_name(&it.shape),
            marks.concat()
        );
        reference::item(&head, &it.description, &reference::demands(&it.shape))
    });
    if !function.parameters.is_empty() {
        page.0.extend([
            "## Arguments".into(),
            arguments.collect::<Vec<_>>().join("\n"),
        ]);
    }
    Ok(page.finish())
}
