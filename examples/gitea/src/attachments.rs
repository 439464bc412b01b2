//! Files that are uploaded.

use tfsdk::prelude::*;

/// A file beside an issue.
#[resource("gitea_issue_attachment", subcategory = "Issues")]
#[rest(
    path = "/repos/{owner}/{repository}/issues/{issue}/assets/{id}",
    create(media_type = "multipart/form-data", body("attachment.filename" = name))
)]
pub(crate) struct OfIssue {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// The issue's `number`.
    issue: u64,
    /// The file's name. The server allows only some extensions.
    name: String,
    /// What the file holds, as `filebase64` gives it.
    #[tf(unreadable)]
    #[rest(name = "attachment.content_base64", create_only)]
    content_base64: String,
    /// Gitea's number for it.
    id: Computed<u64>,
}

/// A file beside a comment.
#[resource("gitea_comment_attachment", subcategory = "Issues")]
#[rest(
    path = "/repos/{owner}/{repository}/issues/comments/{comment_id}/assets/{id}",
    create(media_type = "multipart/form-data", body("attachment.filename" = name))
)]
pub(crate) struct OfComment {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// The comment's `id`.
    comment_id: u64,
    /// The file's name. The server allows only some extensions.
    name: String,
    /// What the file holds, as `filebase64` gives it.
    #[tf(unreadable)]
    #[rest(name = "attachment.content_base64", create_only)]
    content_base64: String,
    /// Gitea's number for it.
    id: Computed<u64>,
}
