//! What Git itself holds of a repository.

use tfsdk::prelude::*;

/// A file on the default branch. Each change is a commit.
#[resource("gitea_file", subcategory = "Code")]
#[rest(
    path = "/repos/{owner}/{repository}/contents/{+path}",
    create(path = "/repos/{owner}/{repository}/contents/{+path}", envelope = "content"),
    update(merge, method = PUT, body(sha = sha), envelope = "content"),
    delete(body(sha = sha))
)]
pub(crate) struct File {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// Where it is, such as `docs/index.md`.
    path: String,
    /// What it holds, as `base64encode` gives it.
    #[rest(name = "content")]
    content_base64: String,
    /// Git's name for that content.
    sha: Computed<String>,
}

/// A branch. **Destroying it loses the commits that no other branch has.**
#[resource("gitea_branch", subcategory = "Code", never_updated)]
#[rest(path = "/repos/{owner}/{repository}/branches/{+name}", list)]
pub(crate) struct Branch {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// Such as `release/1.0`.
    #[rest(name = "new_branch_name", read = "name")]
    name: String,
    /// The branch, tag or commit that it starts from, if not the default branch.
    #[tf(unreadable)]
    #[rest(name = "old_ref_name")]
    start: Option<String>,
}

/// A script that the server runs at each push. The server must have `DISABLE_GIT_HOOKS = false`.
#[resource("gitea_git_hook", subcategory = "Code")]
#[rest(
    path = "/repos/{owner}/{repository}/hooks/git/{name}",
    create(method = PATCH, path = "/repos/{owner}/{repository}/hooks/git/{name}"),
    gone(at = "is_active", is(false))
)]
pub(crate) struct GitHook {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// When it runs.
    #[tf(one_of("pre-receive", "update", "post-receive"))]
    name: String,
    /// The script.
    #[tf(length(min = 1))]
    content: String,
}
