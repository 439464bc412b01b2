use tfsdk::prelude::*;

/// A Git repository. **Destroying it deletes its history, issues and pull requests.**
#[resource("gitea_repository", subcategory = "Repositories", identity(mutable))]
#[rest(
    path = "/repos/{owner}/{name}",
    create(path = "/admin/users/{owner}/repos"),
    update = merge,
    list(path = "/users/{owner}/repos"),
    data_source
)]
pub(crate) struct Repository {
    /// The user or organization that it belongs to.
    #[tf(replace)]
    #[rest(read = "owner.login")]
    owner: String,
    /// Changing it renames the repository.
    name: String,
    /// What it is for.
    description: Option<String>,
    /// Whether only those who are given access can see it.
    #[tf(default)]
    private: bool,
    /// Whether new repositories can start as a copy of it.
    #[tf(default)]
    template: bool,
    /// The project's home page.
    #[rest(update_only)]
    website: Option<String>,
    /// Whether it has issues.
    #[tf(default = true)]
    #[rest(update_only)]
    has_issues: bool,
    /// Whether it has a wiki.
    #[tf(default = true)]
    #[rest(update_only)]
    has_wiki: bool,
    /// The branch that a clone starts on. By default it is the server's choice.
    #[tf(optional, stable)]
    default_branch: Computed<String>,
    /// The words that people find it by. If this is left out, they stay as they are.
    #[tf(optional, stable)]
    #[rest(at = "/repos/{owner}/{name}/topics/{topics}", envelope = "topics")]
    topics: Computed<Set<String>>,
    /// Gitea's number for it.
    id: Computed<u64>,
    /// Where to clone it from over HTTP.
    clone_url: Computed<String>,
    /// Where to clone it from over SSH.
    ssh_url: Computed<String>,
}

/// A copy of a repository in an organization. **Destroying it deletes the copy.**
#[resource("gitea_fork", subcategory = "Repositories", never_updated)]
#[rest(
    path = "/repos/{organization}/{name}",
    create(path = "/repos/{source_owner}/{source_name}/forks")
)]
pub(crate) struct Fork {
    /// The original's owner.
    #[rest(read = "parent.owner.login")]
    source_owner: String,
    /// The original's name.
    #[rest(read = "parent.name")]
    source_name: String,
    /// The copy's owner.
    organization: String,
    /// The copy's name.
    name: String,
    /// Gitea's number for it.
    id: Computed<u64>,
}
