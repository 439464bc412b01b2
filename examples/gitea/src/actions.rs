//! Workflows, and what they are given.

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

/// A secret for all the repositories of an organization.
#[resource("gitea_organization_secret", subcategory = "Actions")]
#[rest(
    path = "/orgs/{organization}/actions/secrets/{name}",
    create(method = PUT),
    read = from_list,
    update = replace,
    list
)]
pub(crate) struct OrganizationSecret {
    /// The organization's name.
    organization: String,
    /// Its name in workflows.
    name: Name,
    /// Gitea never shows it again.
    #[tf(unreadable)]
    #[rest(name = "data")]
    value: Sensitive<String>,
}

/// A variable for all the repositories of an organization.
#[resource("gitea_organization_variable", subcategory = "Actions")]
#[rest(
    path = "/orgs/{organization}/actions/variables/{name}",
    create(path = "/orgs/{organization}/actions/variables/{name}"),
    update = replace,
    list
)]
pub(crate) struct OrganizationVariable {
    /// The organization's name.
    organization: String,
    /// Its name in workflows.
    name: Name,
    /// What it holds.
    #[rest(read = "data")]
    value: String,
}

/// A secret for all the repositories of the provider's own user. Gitea cannot show one, so
/// this overwrites any of its name, and does not notice if it is deleted.
#[resource("gitea_user_secret", subcategory = "Actions")]
#[rest(
    path = "/user/actions/secrets/{name}",
    create(method = PUT, adopt),
    read = never,
    update = replace
)]
pub(crate) struct UserSecret {
    /// Its name in workflows.
    name: Name,
    /// Gitea never shows it again.
    #[tf(unreadable)]
    #[rest(name = "data")]
    value: Sensitive<String>,
}

/// A variable for all the repositories of the provider's own user.
#[resource("gitea_user_variable", subcategory = "Actions")]
#[rest(
    path = "/user/actions/variables/{name}",
    create(path = "/user/actions/variables/{name}"),
    update = replace,
    list
)]
pub(crate) struct UserVariable {
    /// Its name in workflows.
    name: Name,
    /// What it holds.
    #[rest(read = "data")]
    value: String,
}

/// Switches a workflow off, until this is destroyed.
#[resource("gitea_disabled_workflow", subcategory = "Actions", never_updated)]
#[rest(
    path = "/repos/{owner}/{repository}/actions/workflows/{workflow}",
    create(method = PUT, path = "/repos/{owner}/{repository}/actions/workflows/{workflow}/disable"),
    delete(method = PUT, path = "/repos/{owner}/{repository}/actions/workflows/{workflow}/enable"),
    gone(at = "state", is("active"))
)]
pub(crate) struct DisabledWorkflow {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// The name of its file, such as `test.yml`.
    #[rest(name = "id")]
    workflow: String,
}

/// Starts a workflow that has a `workflow_dispatch` trigger.
#[action("gitea_dispatch", subcategory = "Actions")]
#[rest(path = "/repos/{owner}/{repository}/actions/workflows/{workflow}/dispatches")]
pub(crate) struct Dispatch {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// The name of its file, such as `test.yml`.
    workflow: String,
    /// The branch to run it on.
    #[rest(name = "ref")]
    branch: String,
}

/// The token with which a runner joins an organization.
#[ephemeral("gitea_runner_token", subcategory = "Actions")]
#[rest(path = "/orgs/{organization}/actions/runners/registration-token")]
pub(crate) struct RunnerToken {
    /// The organization's name.
    organization: String,
    /// The token.
    token: Computed<Sensitive<String>>,
}
