//! The "Import" part of a resource's page.

use super::markdown::code_block;
use super::{example, reference};
use crate::Result;
use crate::registry::resource::ResourceType;
use crate::schema::Attribute;
use std::path::Path;

/// No paragraphs, if the resource cannot be imported.
pub(super) fn describe(
    name: &str,
    resource: &ResourceType,
    examples: &Path,
) -> Result<Vec<String>> {
    let mut paragraphs = match example::written(examples, "import")? {
        Some(written) => vec![written],
        None => generated_examples(name, resource),
    };
    paragraphs.extend(identity_schema(resource));
    Ok(paragraphs)
}

pub(super) fn identity_schema(resource: &ResourceType) -> Option<String> {
    let items: Vec<_> = importable_identity(resource)?
        .iter()
        .map(identity_item)
        .collect();
    Some(format!("### Identity Schema\n\n{}", items.join("\n")))
}

fn importable_identity(resource: &ResourceType) -> Option<&[Attribute]> {
    resource.options.import_by_identity.as_ref()?;
    Some(&resource.identity.as_ref()?.object().attributes)
}

fn generated_examples(name: &str, resource: &ResourceType) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if let Some(id) = resource.options.example_id.as_deref() {
        let argument = format!("id = {}", example::literal(&id.into()));
        paragraphs.push(import_block(name, argument));
        paragraphs.push("Or on the command line:".into());
        paragraphs.push(import_command(name, id));
    }
    if let Some(identity) = importable_identity(resource) {
        let required = identity.iter().filter(|it| it.is_required_for_import());
        let argument = example::block("identity =", &example::arguments(required));
        paragraphs.push("By identity, with Terraform 1.12 or later:".into());
        paragraphs.push(import_block(name, argument));
    }
    paragraphs
}

fn import_block(name: &str, argument: String) -> String {
    let lines = [format!("to = {name}.example"), argument];
    code_block("terraform", &example::block("import", &lines))
}

fn import_command(name: &str, id: &str) -> String {
    let id = id.replace('\'', r"'\''");
    code_block("shell", &format!("terraform import {name}.example '{id}'"))
}

fn identity_item(attribute: &Attribute) -> String {
    let need = if attribute.is_required_for_import() {
        "Required"
    } else {
        "Optional"
    };
    let type_name = reference::type_name(&attribute.shape);
    let head = format!("`{}` ({type_name}, {need})", attribute.name);
    reference::item(&head, &attribute.description, &[])
}
