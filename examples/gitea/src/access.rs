//! Who may do what to a repository.

use crate::Gitea;
use tfsdk::prelude::*;
use tfsdk_rest::{Json, Method, Paging, Rest};

/// One user's access to a repository, apart from that of their teams.
#[resource("gitea_collaborator", subcategory = "Repositories")]
#[rest(
    path = "/repos/{owner}/{repository}/collaborators/{username}",
    create(method = PUT),
    read(with = Self::read_with_permission),
    update(method = PUT)
)]
pub(crate) struct Collaborator {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// The user's name.
    username: String,
    /// What they may do. Gitea reports the most that they may do, so a team must not give them more.
    #[tf(default = "write")]
    permission: Permission,
}

#[derive(FieldType)]
#[tf(from_str)]
enum Permission {
    Read,
    Write,
    Admin,
}

impl Collaborator {
    /// One request says whether the user is a collaborator, and another what they may do.
    async fn read_with_permission(self, cx: &Context<Gitea>) -> Result<Option<Self>> {
        let Some(mut found) = self.rest_read(cx).await? else {
            return Ok(None);
        };
        let path = "/repos/{}/{}/collaborators/{}/permission";
        let request = cx.client().request(
            Method::GET,
            path,
            &[&found.owner, &found.repository, &found.username],
        )?;
        let reply: Json = request.send(cx).await?.json()?;
        found.permission = match reply["permission"].as_str().unwrap_or_default() {
            "owner" => Permission::Admin,
            other => other.parse()?,
        };
        Ok(Some(found))
    }
}

/// Rules for the branches whose names match a pattern.
#[resource("gitea_branch_protection", subcategory = "Repositories")]
#[rest(
    path = "/repos/{owner}/{repository}/branch_protections/{pattern}",
    list(paging = Paging::none())
)]
pub(crate) struct BranchProtection {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// A branch's name, or a glob such as `release/*`.
    #[rest(name = "rule_name")]
    pattern: String,
    /// Whether those who can write may push, and need no pull request.
    #[tf(default)]
    enable_push: bool,
    /// How many approvals a pull request needs.
    #[tf(default)]
    required_approvals: u32,
    /// Whether a new commit withdraws the approvals so far.
    #[tf(default)]
    dismiss_stale_approvals: bool,
    /// Whether a request for changes blocks merging.
    #[tf(default)]
    block_on_rejected_reviews: bool,
    /// Whether every commit must be signed.
    #[tf(default)]
    require_signed_commits: bool,
    /// Whether `status_check_contexts` must pass before merging.
    #[tf(default)]
    enable_status_check: bool,
    /// The names of those checks, which may be globs.
    status_check_contexts: Option<Vec<String>>,
    /// Files that nobody may change directly, as globs with `;` between them.
    protected_file_patterns: Option<String>,
}

/// An SSH key that gives access to one repository.
#[resource("gitea_deploy_key", subcategory = "Repositories", never_updated)]
#[rest(path = "/repos/{owner}/{repository}/keys/{id}", list)]
pub(crate) struct DeployKey {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    #[rest(read = "repository.name")]
    repository: String,
    /// Says who holds it.
    title: String,
    /// The public key, as in `authorized_keys`.
    #[tf(ignore(whitespace))]
    key: String,
    /// Whether it is refused pushes.
    #[tf(default = true)]
    read_only: bool,
    /// Gitea's number for it.
    id: Computed<u64>,
    /// Its SHA-256 fingerprint.
    fingerprint: Computed<String>,
}
