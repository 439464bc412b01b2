//! Terraform Registry pages, from the schema and the author's examples and templates.

mod example;
mod fields;
mod files;
mod front_matter;
mod import;
mod markdown;
mod outline;
mod page;
mod reference;
mod site;
mod template;

pub(crate) use files::{check, spare_guides, write};
pub(crate) use site::{Folders, render};

/// Each page's text, by its path inside the docs folder.
pub(crate) type Pages = std::collections::BTreeMap<String, String>;

use crate::schema::Role;

/// The folder of pages that belong to no type.
const GUIDES: &str = "guides";

/// How the registry's layout names a kind.
struct Section {
    role: Role,
    title: &'static str,
    folder: &'static str,
    /// What the names of its examples start with.
    example: &'static str,
    keyword: &'static str,
}

impl Section {
    /// Where the page of a type or function is, inside the docs folder.
    fn path_of(&self, provider: &str, name: &str) -> String {
        let short_name = match self.role {
            Role::Function => name,
            _ => name.strip_prefix(&format!("{provider}_")).unwrap_or(name),
        };
        format!("{}/{short_name}.md", self.folder)
    }
}

const SECTIONS: [Section; 6] = [
    Section {
        role: Role::Resource,
        title: "Resource",
        folder: "resources",
        example: "resource",
        keyword: "resource",
    },
    Section {
        role: Role::DataSource,
        title: "Data Source",
        folder: "data-sources",
        example: "data-source",
        keyword: "data",
    },
    Section {
        role: Role::Ephemeral,
        title: "Ephemeral Resource",
        folder: "ephemeral-resources",
        example: "ephemeral-resource",
        keyword: "ephemeral",
    },
    Section {
        role: Role::Action,
        title: "Action",
        folder: "actions",
        example: "action",
        keyword: "action",
    },
    Section {
        role: Role::List,
        title: "List Resource",
        folder: "list-resources",
        example: "list-resource",
        keyword: "list",
    },
    Section {
        role: Role::Function,
        title: "Function",
        folder: "functions",
        example: "function",
        keyword: "output",
    },
];
