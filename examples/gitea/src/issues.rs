//! What a repository's issues are sorted by.

use tfsdk::prelude::*;
use tfsdk_rest::Json;

/// A label for the issues of a repository.
#[resource("gitea_label", subcategory = "Issues")]
#[rest(path = "/repos/{owner}/{repository}/labels/{id}", batch, list)]
pub(crate) struct Label {
    /// The repository's owner.
    owner: String,
    /// The repository's name.
    repository: String,
    /// What it says.
    name: String,
    /// Its background.
    color: Color,
    /// When to use it.
    description: Option<String>,
    /// Gitea's number for it.
    id: Computed<u64>,
}

#[derive(FieldType)]
#[tf(pattern = "^#?[0-9a-fA-F]{6}$", equal = Self::is_same)]
struct Color(String);

impl Color {
    fn is_same(&self, other: &Self) -> bool {
        self.0
            .trim_start_matches('#')
            .eq_ignore_ascii_case(other.0.trim_start_matches('#'))
    }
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
