//! What a repository's workflows are given.

use tfsdk::prelude::*;

/// Gitea would store any other name in capitals.
#[derive(FieldType)]
#[tf(pattern = "^[A-Z_][A-Z0-9_]*$")]
struct Name(String);

/// A value that workflows read as `secrets.NAME`.
#[resource("gitea_actions_secret", subcategory = "Actions")]
#[rest(
    path = "/repos/{owner}/{repository}/actions/secrets/{name}",
    create(method = PUT),
    read = from_list,
    update = replace,
    list
)]
pub(crate) struct Secret {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// Its name in workflows.
    name: Name,
    /// Gitea never shows it again, so an edit made there goes unnoticed.
    #[tf(unreadable)]
    #[rest(name = "data")]
    value: Sensitive<String>,
    /// What it is for.
    description: Option<String>,
}

/// A value that workflows read as `vars.NAME`.
#[resource("gitea_actions_variable", subcategory = "Actions")]
#[rest(
    path = "/repos/{owner}/{repository}/actions/variables/{name}",
    create(path = "/repos/{owner}/{repository}/actions/variables/{name}"),
    update = replace,
    data_source,
    list
)]
pub(crate) struct Variable {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// Its name in workflows.
    name: Name,
    /// What it holds.
    #[rest(read = "data")]
    value: String,
    /// What it is for.
    description: Option<String>,
}
