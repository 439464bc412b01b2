//! The resource type under test, as its provider describes it.

use crate::Workspace;
use crate::questions::ask;
use crate::runner::Runner;
use serde_json::Value;
use tfsdk_model::questions::{Ask, Compare, Describe, Description};
use tfsdk_model::{Field, Object, Protocol, names};
use tfsdk_tools::hcl;

use std::path::PathBuf;
pub(super) use tfsdk_model::questions::{Comparison, Difference};

pub(super) struct Subject {
    runner: Runner,
    binary: PathBuf,
    pub(super) type_name: String,
    /// At any depth, each before those inside it.
    pub(super) attributes: Vec<Attribute>,
    pub(super) has_private_fields: bool,
    pub(super) imports_by_id: bool,
    /// The template of the ID to import by, unless the test gives one.
    pub(super) import_id: String,
    pub(super) imports_by_identity: bool,
    object: Object,
    protocol: Protocol,
}

#[derive(Clone)]
pub(super) struct Attribute {
    pub(super) name: String,
    /// Its own name, and its aliases.
    pub(super) written_names: Vec<String>,
    pub(super) is_read_only: bool,
    pub(super) is_write_only: bool,
    pub(super) is_identity: bool,
    pub(super) is_unreadable: bool,
    /// Whether generated configuration leaves some of it to the user.
    pub(super) cannot_be_generated: bool,
}

impl Attribute {
    /// Adds each field, and then those inside it.
    fn collect(object: &Object, outer: Option<&Self>, all: &mut Vec<Self>) {
        for field in &object.fields {
            let attribute = Self {
                name: names::nested(outer.map_or("", |it| &it.name), &field.name),
                written_names: [std::slice::from_ref(&field.name), &field.tf.alias].concat(),
                is_read_only: !field.is_argument() || outer.is_some_and(|it| it.is_read_only),
                is_write_only: field.write_only || outer.is_some_and(|it| it.is_write_only),
                is_identity: field.tf.identity,
                is_unreadable: field.tf.unreadable,
                cannot_be_generated: field.has_secret()
                    || has_unreadable(field)
                    || (field.is_required() && field.nullable),
            };
            all.push(attribute.clone());
            field
                .ty
                .nested()
                .into_iter()
                .for_each(|inner| Self::collect(inner, Some(&attribute), all));
        }
    }
}

/// From an example like `OWNER/NAME`, whose parts all name attributes, as that of `#[rest]` does.
fn import_id_of(resource: &tfsdk_model::Resource) -> Option<String> {
    let reference = |part: &str| {
        let name = part.to_lowercase();
        let is_placeholder = part != name && resource.object.field(&name).is_some();
        is_placeholder.then(|| format!("${{self.{name}}}"))
    };
    let parts = resource.example_id.as_ref()?.split('/').map(reference);
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

fn has_unreadable(field: &Field) -> bool {
    field.tf.unreadable || field.inner_fields().any(has_unreadable)
}

#[track_caller]
fn answer<Q: Ask>(
    runner: &Runner,
    binary: &std::path::Path,
    type_name: &str,
    question: Q,
) -> Q::Answer {
    match ask(runner, binary, type_name, question) {
        Ok(answer) => answer,
        Err(said) => panic!(
            "the provider cannot describe {type_name}. It must be built with tfsdk's `cli` feature, which is a default one.\n{said}"
        ),
    }
}

impl Subject {
    #[track_caller]
    pub(super) fn of(workspace: &Workspace, type_name: &str) -> Self {
        let (runner, binary) = (workspace.runner.clone(), workspace.staged());
        let Description {
            resource,
            protocol,
            imports_by_id,
            has_private_fields,
        } = answer(&runner, &binary, type_name, Describe {});
        let mut attributes = Vec::new();
        Attribute::collect(&resource.object, None, &mut attributes);
        Self {
            runner,
            binary,
            type_name: type_name.to_owned(),
            attributes,
            has_private_fields,
            imports_by_id,
            import_id: import_id_of(&resource).unwrap_or_else(|| "${self.id}".to_owned()),
            imports_by_identity: resource.identity.is_some_and(|it| it.is_importable),
            object: resource.object,
            protocol,
        }
    }

    #[track_caller]
    pub(super) fn ask<Q: Ask>(&self, question: Q) -> Q::Answer {
        answer(&self.runner, &self.binary, &self.type_name, question)
    }

    /// The HCL of each top-level argument that `config` has otherwise than `before`.
    pub(super) fn changed_members(
        &self,
        before: &Value,
        config: &Value,
    ) -> Vec<(&Attribute, String)> {
        let changed = self
            .object
            .fields
            .iter()
            .filter(|it| config[&it.name] != before[&it.name]);
        let source = |it: &Field| {
            let value = &config[&it.name];
            // No block could say that a list is empty.
            let is_empty = value.as_array().is_some_and(Vec::is_empty);
            let field = if is_empty {
                it.clone()
            } else {
                self.object.as_users_write(it)
            };
            hcl::text(hcl::member(&field, value, self.protocol))
        };
        changed
            .filter_map(|it| Some((self.attribute(&it.name)?, source(it))))
            .collect()
    }

    #[cfg(feature = "proxy")]
    pub(super) fn has_secret(&self, name: &str) -> bool {
        self.object.field(name).is_some_and(Field::has_secret)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name == name)
    }

    pub(super) fn differences(
        &self,
        comparison: Comparison,
        found: &Value,
        expected: &Value,
        ignored: &[String],
    ) -> Vec<Difference> {
        self.ask(Compare {
            comparison,
            found: found.clone(),
            expected: expected.clone(),
            ignored: ignored.to_vec(),
        })
    }
}
