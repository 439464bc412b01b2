//! The registry's layout.

use tfsdk_model::Kind;

/// The folder of pages that belong to no type.
pub(super) const GUIDES: &str = "guides";

/// How the registry's layout names a kind.
pub(super) struct Section {
    pub(super) kind: Kind,
    pub(super) title: &'static str,
    pub(super) folder: &'static str,
    /// What the names of its examples start with.
    pub(super) example: &'static str,
}

impl Section {
    /// Where the page of a type or function is, inside the docs folder.
    pub(super) fn path_of(&self, provider: &str, name: &str) -> String {
        let short_name = match self.kind {
            Kind::Function => name,
            _ => name.strip_prefix(&format!("{provider}_")).unwrap_or(name),
        };
        format!("{}/{short_name}.md", self.folder)
    }
}

pub(super) const SECTIONS: [Section; 6] = [
    Section {
        kind: Kind::Resource,
        title: "Resource",
        folder: "resources",
        example: "resource",
    },
    Section {
        kind: Kind::DataSource,
        title: "Data Source",
        folder: "data-sources",
        example: "data-source",
    },
    Section {
        kind: Kind::Ephemeral,
        title: "Ephemeral Resource",
        folder: "ephemeral-resources",
        example: "ephemeral-resource",
    },
    Section {
        kind: Kind::Action,
        title: "Action",
        folder: "actions",
        example: "action",
    },
    Section {
        kind: Kind::List,
        title: "List Resource",
        folder: "list-resources",
        example: "list-resource",
    },
    Section {
        kind: Kind::Function,
        title: "Function",
        folder: "functions",
        example: "function",
    },
];
