//! A repository's issues, and what they are sorted by.

use tfsdk::prelude::*;
use tfsdk_rest::Json;

/// A label for the issues of a repository.
#[resource("gitea_label", subcategory = "Issues")]
#[rest(
    path = "/repos/{owner}/{repository}/labels/{id}",
    batch,
    list,
    data_source,
    find_by("name"),
    plural = "gitea_labels"
)]
pub(crate) struct Label {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// What it says.
    name: String,
    /// Its background.
    #[tf(pattern = "^#?[0-9a-fA-F]{6}$", ignore(case, prefix = "#"))]
    color: String,
    /// When to use it.
    description: Option<String>,
    /// Gitea's number for it.
    id: Computed<u64>,
}

/// A task, a question or a fault.
#[resource("gitea_issue", subcategory = "Issues")]
#[rest(path = "/repos/{owner}/{repository}/issues/{number}", update = merge)]
pub(crate) struct Issue {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    #[rest(read = "repository.name")]
    repository: String,
    /// One line that says what it is about.
    title: String,
    /// The rest, in Markdown.
    body: Option<String>,
    /// Its number in the repository.
    number: Computed<u64>,
}

/// A comment on an issue.
#[resource("gitea_issue_comment", subcategory = "Issues")]
#[rest(
    path = "/repos/{owner}/{repository}/issues/comments/{id}",
    create(path = "/repos/{owner}/{repository}/issues/{issue}/comments")
)]
pub(crate) struct Comment {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// The issue's `number`.
    #[tf(unreadable)]
    issue: u64,
    /// Its text, in Markdown.
    body: String,
    /// Gitea's number for it.
    id: Computed<u64>,
}

/// A goal that issues count towards.
#[resource("gitea_milestone", subcategory = "Issues")]
#[rest(
    path = "/repos/{owner}/{repository}/milestones/{id}",
    list(path = "/repos/{owner}/{repository}/milestones?state=all")
)]
pub(crate) struct Milestone {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// Its name.
    title: String,
    /// What is to be done.
    description: Option<String>,
    /// The day when it is due, such as `2030-01-31`.
    #[tf(pattern = r"^\d{4}-\d\d-\d\d$")]
    #[rest(to_wire = at_noon, from_wire = day_of, clear = null)]
    due_on: Option<String>,
    /// Whether it is still being worked on.
    #[tf(default = "open")]
    state: State,
    /// Gitea's number for it.
    id: Computed<u64>,
}

#[derive(FieldType)]
enum State {
    Open,
    Closed,
}

/// Gitea takes a time and keeps its day, in the server's time zone. Noon is that day in most zones.
fn at_noon(day: Json) -> Json {
    format!("{}T12:00:00Z", day.as_str().unwrap_or_default()).into()
}

fn day_of(time: Json) -> Json {
    time.as_str().and_then(|time| time.split('T').next()).into()
}
