use tfsdk::prelude::*;
use tfsdk_rest::Json;

/// Has Gitea call a URL when something happens in a repository.
#[resource("gitea_webhook", subcategory = "Repositories")]
#[rest(
    path = "/repos/{owner}/{repository}/hooks/{id}",
    create(body(type = "gitea")),
    list
)]
pub(crate) struct Webhook {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// What to call.
    #[rest(name = "config.url")]
    url: String,
    /// How the event is encoded.
    #[tf(default = "json")]
    #[rest(name = "config.content_type")]
    content_type: ContentType,
    /// The key that signs each call.
    #[tf(unreadable)]
    #[rest(name = "config.secret", create_only)]
    secret: Option<Sensitive<String>>,
    /// The `Authorization` header of each call.
    authorization_header: Option<Sensitive<String>>,
    /// What to call it for. `issues` and `pull_request` are opening, editing and closing; comments,
    /// labels and the like are events of their own.
    #[tf(length(min = 1))]
    #[rest(to_wire = without_expansion)]
    events: Set<Event>,
    /// A glob for the branches whose pushes count. By default all do.
    branch_filter: Option<String>,
    /// Whether it is switched on.
    #[tf(default = true)]
    active: bool,
    /// Gitea's number for it.
    id: Computed<u64>,
}

#[derive(FieldType)]
enum ContentType {
    Json,
    Form,
}

#[derive(FieldType)]
enum Event {
    Push,
    Issues,
    PullRequest,
    Create,
    Delete,
    Fork,
    IssueAssign,
    IssueLabel,
    IssueMilestone,
    IssueComment,
    PullRequestAssign,
    PullRequestLabel,
    PullRequestMilestone,
    PullRequestComment,
    PullRequestReview,
    PullRequestReviewRequest,
    PullRequestSync,
    Wiki,
    Repository,
    Release,
    Package,
    Status,
    WorkflowRun,
    WorkflowJob,
}

/// Gitea takes these two for whole families of events, and would return all the members.
fn without_expansion(events: Json) -> Json {
    let alone = |event: &Json| match event.as_str() {
        Some(family @ ("issues" | "pull_request")) => format!("{family}_only").into(),
        _ => event.clone(),
    };
    events.as_array().into_iter().flatten().map(alone).collect()
}
