//! The "Import" part of a resource's page.

use super::markdown::code_block;
use super::{example, reference};
use crate::{Result, hcl};
use std::path::Path;
use tfsdk_model::written::expression;
use tfsdk_model::{Field, Json, Object, Resource, samples};

/// No paragraphs, if the resource cannot be imported.
pub(super) fn describe(resource: &Resource, examples: &Path) -> Result<Vec<String>> {
    let mut paragraphs = match example::written(examples, "import")? {
        Some(written) => vec![written],
        None => generated_examples(resource),
    };
    paragraphs.extend(identity_schema(resource));
    Ok(paragraphs)
}

pub(super) fn identity_schema(resource: &Resource) -> Option<String> {
    let items: Vec<_> = importable_identity(resource)?
        .fields
        .iter()
        .map(identity_item)
        .collect();
    Some(format!("### Identity Schema\n\n{}", items.join("\n")))
}

fn importable_identity(resource: &Resource) -> Option<&Object> {
    resource
        .identity
        .as_ref()
        .filter(|it| it.is_importable)
        .map(|it| &it.object)
}

fn generated_examples(resource: &Resource) -> Vec<String> {
    let (name, mut paragraphs) = (&resource.name, Vec::new());
    if let Some(id) = resource.example_id.as_deref() {
        paragraphs.push(import_block(name, "id", &id.into()));
        paragraphs.push("Or on the command line:".into());
        paragraphs.push(import_command(name, id));
    }
    if let Some(identity) = importable_identity(resource) {
        paragraphs.push("By identity, with Terraform 1.12 or later:".into());
        paragraphs.push(import_block(
            name,
            "identity",
            &samples::least(identity).into(),
        ));
    }
    paragraphs
}

fn import_block(name: &str, argument: &str, value: &Json) -> String {
    let body = [
        hcl::attribute("to", &expression(&format!("{name}.example"))),
        hcl::attribute(argument, value),
    ];
    code_block("terraform", &hcl::text([hcl::block("import", &[], body)]))
}

fn import_command(name: &str, id: &str) -> String {
    let id = id.replace('\'', r"'\''");
    code_block("shell", &format!("terraform import {name}.example '{id}'"))
}

fn identity_item(field: &Field) -> String {
    let need = if field.is_required() {
        "Required"
    } else {
        "Optional"
    };
    let head = format!(
        "`{}` ({}, {need})",
        field.name,
        reference::type_name(&field.ty)
    );
    reference::item(&head, &field.doc, &[])
}
